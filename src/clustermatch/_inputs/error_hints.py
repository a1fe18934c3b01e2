"""Text that several error messages share. Each hint says how to fix an invalid input."""

RGB_HINT = "convert each color to an id with np.asarray(mask)[..., :3] @ [65536, 256, 1]"
ONE_HOT_VOID_HINT = (
    "Set the label of one-hot samples without a 1 to -1, and pass that as ignore_label and "
    "noise_label if they are void"
)
LABEL_COLUMN_HINT = (
    "pass only the column of labels, with the same sample at each position of y_true and y_pred "
    "(saved row numbers do not identify samples)"
)
GRID_POSITION_HINT = (
    "If each row is a position on a grid, as in a self-organizing map, pass "
    "np.ravel_multi_index(np.asarray(rows).T, grid_shape)"
)
RECORD_HINT = "From a record, such as (id, label), pass only the label field"
MEMBER_LIST_HINT = (
    "If each element lists the members of a group, pass the group index of each sample instead, "
    "with the samples of y_true and y_pred in the same order"
)
BATCH_HINT = (
    "If the rows are batches or masks of labels, count each with Contingency.update, or ravel() "
    "each and np.concatenate them"
)
MATRIX_MAPPING_HINT = (
    "for a mapping or set of labels, list the keys of all rows and of all columns, and use those "
    "two orders for every argument. For a dict of dicts, pass "
    "[[table[row][col] for col in cols] for row in rows]"
)
