"""Following each hint, on the inputs that can receive it, gives the correct score."""

import enum
import json
import re
from collections import namedtuple
from itertools import pairwise
from types import MappingProxyType, SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from recipe_runner import get_recipe_statements, run_recipe, score_by_id
from reference import make_noisy_labels, score_with_scipy
from scipy import sparse

from clustermatch import Contingency, accuracy, hungarian, match

TRUE_MASKS, PRED_MASKS = (
    x.reshape(2, 16, 20) for x in make_noisy_labels(np.random.default_rng(0), 640, 7, 7, 1)
)
Y_TRUE, Y_PRED = TRUE_MASKS.ravel(), PRED_MASKS.ravel()
EXPECTED_ACCURACY = score_with_scipy(Y_TRUE, Y_PRED)
IS_VOID = np.arange(640) % 50 == 0
PALETTE = np.random.default_rng(0).integers(256, size=(7, 4), dtype=np.uint8)
ALL_MISSING = "{} must not have missing labels (NaN, None, pd.NA or masked), but all are missing"


def error_contains(expected_text, *arguments, call=accuracy, **options):
    with pytest.raises((TypeError, ValueError)) as error:
        call(*arguments, **options)
    return expected_text in str(error.value)


def convert_colors_to_ids(mask):
    return np.asarray(mask)[..., :3] @ [65536, 256, 1]


@pytest.mark.parametrize(
    "rgb_mask",
    [PALETTE[TRUE_MASKS], PALETTE[TRUE_MASKS, :3], np.stack([TRUE_MASKS] * 3, -1).astype(np.uint8)],
)
@pytest.mark.parametrize("axis", [1, 3])
def test_rgb_mask_against_labels_hints_at_color_ids(rgb_mask, axis):
    rgb_mask = np.moveaxis(rgb_mask, 3, axis)
    expected_text = (
        "channels last and convert each color to an id with np.asarray(mask)[..., :3] @ [65536"
    )
    assert error_contains(expected_text, rgb_mask, PRED_MASKS)
    assert error_contains(expected_text, PRED_MASKS, rgb_mask)
    assert (
        accuracy(convert_colors_to_ids(np.moveaxis(rgb_mask, axis, -1)), PRED_MASKS)
        == EXPECTED_ACCURACY
    )


def test_two_rgb_masks_hint_at_the_void_color():
    rgb_masks = [list(PALETTE[ids]) for ids in (TRUE_MASKS, PRED_MASKS)]
    assert error_contains("and a void color likewise", *rgb_masks, ignore_label=PALETTE[0])
    actual = accuracy(
        *map(convert_colors_to_ids, rgb_masks), ignore_label=convert_colors_to_ids(PALETTE[0])
    )
    assert actual == score_with_scipy(Y_TRUE[Y_TRUE > 0], Y_PRED[Y_TRUE > 0])


def test_labels_that_resemble_an_invalid_format_hint_at_ravel():
    for y_true in TRUE_MASKS[..., :3].reshape(16, 2, 3).repeat(8, 1), np.eye(7)[Y_TRUE]:
        y_true = y_true.astype(np.uint8)
        assert error_contains(", pass ravel() of each", y_true, y_true[::-1])
        assert accuracy(y_true.ravel(), y_true[::-1].ravel()) == score_with_scipy(
            y_true, y_true[::-1]
        )


@pytest.mark.parametrize("axis", [1, 3])
def test_logits_hint_at_argmax(axis):
    logits = np.moveaxis(np.eye(7)[PRED_MASKS] * 3 - 0.5, 3, axis)
    assert error_contains("take argmax over its class axis", TRUE_MASKS, logits)
    assert not error_contains("RGB", TRUE_MASKS, logits)
    assert error_contains("take argmax over the class axis", logits, logits)
    assert accuracy(TRUE_MASKS, logits.argmax(axis)) == EXPECTED_ACCURACY


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_mask_scaled_by_255_hints_at_rint(dtype):
    mask = (TRUE_MASKS * 40 / 255).astype(dtype)
    assert error_contains("scaled by 255 pass np.rint(mask * 255)", mask, PRED_MASKS)
    assert accuracy(np.rint(mask * 255), PRED_MASKS) == EXPECTED_ACCURACY


@pytest.mark.parametrize("shape", [(640,), (640, 1)])
def test_binary_probabilities_hint_at_a_threshold(shape):
    p = np.where(Y_PRED > 3, 0.9, 0.2).reshape(shape)
    assert error_contains("probability of one class pass p > 0.5", Y_TRUE, p)
    assert accuracy(Y_TRUE, p > 0.5) == score_with_scipy(Y_TRUE, Y_PRED > 3)


@pytest.mark.parametrize("shapes", [[(16, 20), (20, 16)], [(16, 20), (16, 10)], [(9,), (4,)]])
@pytest.mark.parametrize("convert", [np.array, np.ndarray.tolist])
def test_masks_of_different_sizes_hint_at_concatenation(shapes, convert):
    y_true, y_pred = ([convert(np.resize(x, shape)) for shape in shapes] for x in (Y_TRUE, Y_PRED))
    assert error_contains("Contingency.update, or ravel() each and np.concatenate", y_true, y_pred)
    joined = [np.concatenate([np.ravel(mask) for mask in groups]) for groups in (y_true, y_pred)]
    table = Contingency().update(y_true[0], y_pred[0]).update(y_true[1], y_pred[1])
    assert accuracy(*joined) == table.match().accuracy == score_with_scipy(*joined)


def test_one_hot_masks_hint_at_the_class_axis():
    y_true, y_pred = (np.moveaxis(np.eye(7)[ids], 3, 1) for ids in (TRUE_MASKS, PRED_MASKS))
    assert error_contains("pass argmax(axis=1) of each", y_true, y_pred)
    assert error_contains("Only if 0 and 1 are the labels, pass ravel()", y_true, y_pred)
    assert accuracy(y_true.argmax(axis=1), y_pred.argmax(axis=1)) == EXPECTED_ACCURACY


@pytest.mark.parametrize("convert", [pd.DataFrame, np.asarray])
def test_one_hot_rows_with_void_samples_hint_at_the_options(convert):
    frames = [
        convert(pd.get_dummies(pd.Series(x).mask(is_void)))
        for x, is_void in ((Y_TRUE, IS_VOID), (Y_PRED, IS_VOID[::-1]))
    ]
    expected_text = "without a 1 to -1, and pass that as ignore_label and noise_label"
    assert error_contains(expected_text, *frames)
    assert error_contains(expected_text, frames[0], Y_PRED)
    ids = [np.where(x.any(axis=1), x.argmax(axis=1), -1) for x in map(np.asarray, frames)]
    is_kept = ~IS_VOID & ~IS_VOID[::-1]
    expected = score_with_scipy(Y_TRUE[is_kept], Y_PRED[is_kept]) * is_kept.sum() / (~IS_VOID).sum()
    assert accuracy(*ids, ignore_label=-1, noise_label=-1) == pytest.approx(expected)


def test_one_hot_rows_without_the_first_class_are_not_void():
    frame = pd.get_dummies(Y_TRUE, drop_first=True)
    assert error_contains("ignore_label and noise_label if they are void", frame, Y_PRED)
    assert (
        accuracy(np.where(frame.any(axis=1), np.asarray(frame).argmax(axis=1), -1), Y_PRED)
        == EXPECTED_ACCURACY
    )


def test_missing_labels_hint_at_extending_the_option():
    y_true, is_kept = np.where(IS_VOID, np.nan, Y_TRUE), ~IS_VOID & (Y_TRUE > 0)
    assert error_contains("add np.nan to the labels", y_true, Y_PRED, ignore_label=0)
    assert accuracy(y_true, Y_PRED, ignore_label=[0, np.nan]) == score_with_scipy(
        Y_TRUE[is_kept], Y_PRED[is_kept]
    )
    assert error_contains("pass noise_label=np.nan", Y_PRED, y_true)
    expected = score_with_scipy(Y_PRED[~IS_VOID], Y_TRUE[~IS_VOID]) * np.mean(~IS_VOID)
    assert accuracy(Y_PRED, y_true, noise_label=np.nan) == pytest.approx(expected)


def test_permuted_index_hints_at_pairing_by_id():
    y_true, y_pred = pd.Series(Y_TRUE), pd.Series(Y_PRED)
    assert error_contains('recipe "Pair samples by id"', y_true, y_pred[::-1])
    assert score_by_id(y_true, y_pred[::-1]) == EXPECTED_ACCURACY
    assert error_contains("as from to_numpy()", y_true, y_pred.set_axis(y_pred.index[::-1]))
    assert accuracy(y_true, y_pred.set_axis(y_pred.index[::-1]).to_numpy()) == EXPECTED_ACCURACY


def test_partly_overlapping_ids_pair_by_id_without_the_last_assertion():
    y_true, y_pred = pd.Series(Y_TRUE)[1:-1], pd.Series(Y_PRED)[2:]
    assert error_contains('recipe "Pair samples by id"', y_true, y_pred)
    with pytest.raises(AssertionError, match="each side has ids that the other lacks"):
        score_by_id(y_true, y_pred)
    *pairing, assertion, reindexing, _ = get_recipe_statements("Pair samples by id")[2:]
    assert assertion.startswith("assert")
    namespace = {"pd": pd, "y_true": y_true, "y_pred": y_pred}
    exec("".join([*pairing, reindexing]), namespace)
    expected = score_with_scipy(Y_TRUE[2:-1], Y_PRED[2:-1])
    scores = [run_recipe("Pair samples by id", x, 0, **namespace)[1] for x in (1, 2)]
    assert scores == pytest.approx([expected, expected * 637 / 638])


def test_duplicate_ids_raise_and_reordered_levels_pair_by_id():
    y_true, y_pred = (pd.Series(x, np.arange(640) % 9) for x in (Y_TRUE, Y_PRED))
    y_pred = y_pred.sort_index(kind="stable")
    assert error_contains('recipe "Pair samples by id"', y_true, y_pred)
    with pytest.raises(AssertionError, match="duplicate ids"):
        score_by_id(y_true, y_pred)

    rows = pd.DataFrame(
        {"s": np.arange(640) // 8, "c": np.arange(640) % 8, "t": Y_TRUE, "p": Y_PRED}
    )
    y_true, y_pred = rows.groupby(["s", "c"]).t.first(), rows.groupby(["c", "s"]).p.first()
    assert error_contains("level order of y_true with reorder_levels. If both", y_true, y_pred)
    assert score_by_id(y_true, y_pred.reorder_levels(["s", "c"])) == EXPECTED_ACCURACY


@pytest.mark.parametrize("missing", [np.full(640, np.nan), [None] * 640, np.ma.masked_all(640)])
def test_all_missing_labels_hint_at_the_join(missing):
    for call in accuracy, match, lambda *arguments: Contingency().update(*arguments).match():
        assert error_contains(ALL_MISSING.format("y_pred"), Y_TRUE, missing, call=call)
        assert not error_contains("noise_label", Y_TRUE, missing, call=call)
        assert error_contains(ALL_MISSING.format("y_true"), missing, Y_PRED, call=call)
    assert not error_contains("ignore_label", missing, Y_PRED)
    assert error_contains(
        ALL_MISSING.format("y_pred"), Y_TRUE, np.where(Y_TRUE, np.nan, 5), ignore_label=0
    )
    assert error_contains(
        "only this batch has no labels, to drop", missing, Y_PRED, call=Contingency().update
    )
    assert (
        Contingency(ignore_label=np.nan)
        .update(missing, Y_PRED)
        .update(Y_TRUE, Y_PRED)
        .match()
        .accuracy
        == EXPECTED_ACCURACY
    )


@pytest.mark.parametrize(
    "logits",
    [
        np.eye(1000)[Y_PRED],
        np.eye(3)[Y_PRED % 3],
        np.eye(7, dtype=int)[Y_PRED],
        np.eye(2, dtype=bool)[Y_PRED % 2],
    ],
)
def test_logits_against_a_vector_name_argmax_first(logits):
    for arguments in (Y_TRUE, logits), (logits, Y_TRUE):
        with pytest.raises(ValueError, match=r"; if y_\w+ holds logits.*argmax.*column of labels"):
            accuracy(*arguments)


@pytest.mark.parametrize("convert", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize("grid_shape", [(2, 4), (2, 2, 2), (2, 1, 2, 2)])
def test_integer_rows_hint_at_grid_positions(convert, grid_shape):
    rows = convert([*zip(*np.unravel_index(Y_PRED, grid_shape), strict=True)])
    expression = "np.ravel_multi_index(np.asarray(rows).T, grid_shape)"
    assert error_contains(expression, Y_TRUE, rows)
    assert error_contains(expression, rows, Y_TRUE)
    assert not error_contains(expression, Y_TRUE, np.asarray(rows) + 0.5)
    assert accuracy(Y_TRUE, eval(expression)) == EXPECTED_ACCURACY


@pytest.mark.parametrize("labels", [Y_TRUE, Y_TRUE.astype(str)])
@pytest.mark.parametrize("convert", [np.array, np.ndarray.tolist])
def test_batches_of_unequal_length_name_concatenation_first(labels, convert):
    batches = [convert(batch) for batch in np.array_split(labels, 3)]
    with pytest.raises((TypeError, ValueError), match=r"but got [^.]*\. If the rows are batches"):
        accuracy(batches, batches)
    assert accuracy(np.concatenate(batches), Y_PRED) == EXPECTED_ACCURACY


@pytest.mark.parametrize(
    "labels",
    [
        Y_TRUE.astype("M8[D]"),
        Y_TRUE.astype("m8[s]"),
        Y_TRUE * 1j,
        np.rec.fromarrays([Y_TRUE // 2, Y_TRUE % 2]),
    ],
    ids=["dates", "durations", "complex", "records"],
)
def test_unsupported_dtypes_hint_at_str(labels):
    assert error_contains("Otherwise convert each label with str()", labels, Y_PRED)
    assert accuracy([str(label) for label in labels], Y_PRED) == EXPECTED_ACCURACY


def test_unsupported_label_types_hint_at_a_conversion():
    pairs = pd.Series(zip(Y_TRUE // 2, Y_TRUE % 2, strict=True))
    assert error_contains("to a string only if all of it is one label", pairs, Y_PRED)
    assert accuracy(pairs.map(str), Y_PRED) == EXPECTED_ACCURACY
    mixed = [str(x) if i % 2 else x for i, x in enumerate(Y_TRUE.tolist())]
    assert error_contains("convert them all to one type", mixed, Y_PRED)
    assert accuracy(list(map(int, mixed)), Y_PRED) == EXPECTED_ACCURACY
    assert error_contains(
        "pass ignore_label as strings", Y_TRUE.astype(str), Y_PRED, ignore_label=0
    )
    assert accuracy(Y_TRUE.astype(str), Y_PRED, ignore_label="0") == score_with_scipy(
        Y_TRUE[Y_TRUE > 0], Y_PRED[Y_TRUE > 0]
    )


RECORDS = pd.DataFrame({"id": range(640), "label": Y_TRUE})
Record = namedtuple("Record", ["id", "label"])


@pytest.mark.parametrize(
    "records",
    [
        RECORDS.to_dict("records"),
        [SimpleNamespace(**row) for row in RECORDS.to_dict("records")],
        pd.Series(map(Record, range(640), Y_TRUE)),
        RECORDS.to_records(index=False),
        list(RECORDS.to_records(index=False)),
    ],
    ids=["dicts", "objects", "tuples", "structured", "structured rows"],
)
def test_records_hint_at_the_label_field(records):
    for arguments in (records, records), (records, Y_PRED), (Y_PRED, records):
        with pytest.raises(TypeError, match="pass only the label field") as error:
            accuracy(*arguments)
        assert not re.search("convert|ravel", str(error.value).partition("record,")[0], re.I)
    assert (
        accuracy([x["label"] if type(x) is dict else x.label for x in records], Y_PRED)
        == EXPECTED_ACCURACY
    )


@pytest.mark.parametrize("convert", [dict, MappingProxyType, dict.values])
@pytest.mark.parametrize("call", [Contingency.from_counts, hungarian])
def test_dict_of_counts_or_costs_hints_at_a_fixed_key_order(convert, call):
    table = {"a": {"x": 9, "y": 1}, "b": {"y": 9, "x": 1}}
    with pytest.raises(TypeError, match="list the keys of all rows and of all columns") as error:
        call(convert(table))
    assert "values in order" not in str(error.value)
    expression = str(error.value).rpartition("pass ")[2]
    corrected = eval(expression, {"table": table, "rows": "ab", "cols": "xy"})
    assert Contingency.from_counts(corrected).match().accuracy == 0.9
    assert hungarian(corrected) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("name", ["classes", "clusters"])
@pytest.mark.parametrize("labels", [{"a", "b"}, {1: "b", 0: "a"}])
def test_unordered_axis_labels_raise(name, labels):
    assert error_contains(
        "use those two orders", np.eye(2), call=Contingency.from_counts, **{name: labels}
    )


def test_non_sequences_hint_at_a_list():
    for labels, values in (
        (iter(Y_TRUE), Y_TRUE),
        (sparse.csr_matrix(Y_TRUE), sparse.csr_matrix(Y_TRUE).toarray()),
    ):
        assert error_contains("its values in order, as a list or a dense array", labels, Y_PRED)
        assert accuracy(list(values), Y_PRED) == EXPECTED_ACCURACY


@pytest.mark.parametrize("inner_container", [list, set, frozenset, tuple, np.array])
@pytest.mark.parametrize("outer_container", [list, pd.Series, lambda x: dict(enumerate(x))])
@pytest.mark.parametrize("sample_ids", [range(5), "uvwxy"])
@pytest.mark.parametrize(
    ("boundaries", "expected"), [([0, 2, 5], 0.8), ([0, 2, 3, 5], 0.8), ([0, 5], 0.6)]
)
def test_member_lists_hint_at_group_indices(
    inner_container, outer_container, sample_ids, boundaries, expected
):
    arguments = [
        [inner_container(list(sample_ids[a:b])) for a, b in pairwise(x)]
        for x in ([0, 3, 5], boundaries)
    ]
    assert error_contains("pass the group index of each sample", *map(outer_container, arguments))
    numbers = [
        {sample_id: i for i, members in enumerate(groups) for sample_id in members}
        for groups in arguments
    ]
    assert (
        accuracy(*([labels[sample_id] for sample_id in sample_ids] for labels in numbers))
        == expected
    )


@pytest.mark.parametrize(
    "other",
    [[[0, 1], [2, 3], [4, 5]], [{0, 1}, {2, 3, 4, 5}], [[0, 1, 2, 3, 4, 5]], [0, 0, 0, 1, 1, 1]],
)
def test_member_lists_of_equal_length_hint_at_group_indices(other):
    groups = [[0, 1, 2], [3, 4, 5]]
    assert error_contains("pass the group index of each sample", groups, other)
    assert error_contains("pass the group index of each sample", other, groups)


@pytest.mark.parametrize(
    "convert",
    [list, np.array, pd.Series, pd.DataFrame, lambda x: pd.Series(x, dtype=object).map(str)],
)
def test_vectors_of_different_lengths_get_only_the_layout_hint(convert):
    with pytest.raises(ValueError, match=r"; pass one value for each sample, in the same layout$"):
        accuracy(convert([1, 2, 3]), convert([1, 2]))


@pytest.mark.parametrize(
    "other", [PRED_MASKS[0, 1:], PRED_MASKS[0].T, PRED_MASKS[0].ravel(), PRED_MASKS[..., 1:], []]
)
def test_masks_of_different_shapes_get_only_the_layout_hint(other):
    with pytest.raises(ValueError, match=r"in the same layout$"):
        accuracy(TRUE_MASKS[0], other)


@pytest.mark.parametrize("enum_type", [enum.Enum, enum.Flag])
def test_enum_members_hint_at_str(enum_type):
    members = list(enum_type("Color", list("abcdefg")))
    labels = [members[i] for i in Y_TRUE]
    for options in {}, {"ignore_label": labels[:1]}:
        with pytest.raises(TypeError, match=r"to a string only if all of it is one label$"):
            accuracy(Y_TRUE if options else labels, Y_PRED, **options)
    assert accuracy(list(map(str, labels)), Y_PRED) == EXPECTED_ACCURACY


@pytest.mark.parametrize(
    "value", [[[1, 2], [3]], [np.ones(2), np.ones(1)], 5, None, {0: [1], 1: [2]}, [{1}, {2}]]
)
@pytest.mark.parametrize(
    "call",
    [
        hungarian,
        Contingency.from_counts,
        lambda x: Contingency.from_counts([[1], [2]], classes=[x, x]),
        lambda x: accuracy([0, 1], [0, 1], sample_weight=x or 0),
    ],
    ids=["cost", "counts", "classes", "weights"],
)
def test_other_parameters_get_no_label_or_sparse_hints(value, call):
    for expected_text in "group", "batches", "sparse", "labels[i]":
        assert not error_contains(expected_text, value, call=call)


def test_dict_of_weights_hints_at_a_fixed_id_order():
    weights = dict(reversed(list(enumerate(Y_PRED))))
    assert error_contains("[weights[i] for i in ids]", Y_TRUE, Y_PRED, sample_weight=weights)
    actual = accuracy(
        Y_TRUE, Y_PRED, sample_weight=[weights[sample_id] for sample_id in range(640)]
    )
    assert actual == score_with_scipy(Y_TRUE, Y_PRED, Y_PRED)


def test_dict_of_scalar_labels_gets_no_member_list_hint():
    for labels in {"u": 0, "v": 1}, {"u": "ab", "v": "cd"}.values(), {0, 1}:
        assert not error_contains("group", labels, [0, 1])


@pytest.mark.parametrize("convert", [dict, MappingProxyType, dict.values, dict.items])
def test_dict_of_labels_hints_at_a_fixed_id_order(convert):
    y_true, y_pred = {"u": 0, "v": 0, "w": 1}, {"w": 5, "u": 6, "v": 6}
    for arguments in (convert(y_true), convert(y_pred)), ([0, 0, 1], convert(y_pred)):
        assert error_contains("[labels[i] for i in ids], with the same ids", *arguments)
        assert not error_contains("values in order", *arguments)
    assert (
        accuracy(*([labels[sample_id] for sample_id in y_true] for labels in (y_true, y_pred))) == 1
    )


@pytest.mark.parametrize("convert", [sparse.csr_array, sparse.coo_matrix, sparse.dok_array])
@pytest.mark.parametrize("sign", [1, -1])
def test_sparse_costs_hint_at_forbidden_pairs(convert, sign):
    cost = convert(sign * np.array([[4, 1, 0], [0, 5, 2], [3, 0, 6]]))
    expected_text = (
        f"absent entry of a sparse matrix would cost 0, so use {sign * np.inf} to forbid"
    )
    assert error_contains(expected_text, cost, maximize=sign < 0, call=hungarian)
    dense, entries = np.full(cost.shape, sign * np.inf), cost.tocoo()
    dense[entries.row, entries.col] = entries.data
    assert hungarian(dense, maximize=sign < 0) == [(0, 1), (1, 2), (2, 0)]


def test_every_spelling_mismatch_is_listed():
    y_true = ["Void", "void ", "a", "a", "b"]
    assert error_contains("holds 'Void', 'void '", y_true, [0, 0, 0, 0, 1], ignore_label="void")
    assert accuracy(y_true, [0, 1, 0, 0, 1], ignore_label=["Void", "void "]) == 1


def test_invalid_weights_and_counts_have_correct_hints():
    weights = pd.Series(1.0, range(640)).mask(IS_VOID)
    for with_missing in weights, weights.astype("Float64"):
        assert error_contains(
            "0 where nothing should be counted", Y_TRUE, Y_PRED, sample_weight=with_missing
        )
        assert accuracy(Y_TRUE, Y_PRED, sample_weight=with_missing.fillna(0)) == score_with_scipy(
            Y_TRUE[~IS_VOID], Y_PRED[~IS_VOID]
        )
    assert error_contains(
        "divide it by a constant", Y_TRUE, Y_PRED, sample_weight=np.full(640, 1e308)
    )
    assert accuracy(Y_TRUE, Y_PRED, sample_weight=np.full(640, 1e308) / 1e308) == EXPECTED_ACCURACY
    assert error_contains("one value for each sample", TRUE_MASKS, PRED_MASKS, sample_weight=[1, 2])
    mask_weights = np.broadcast_to([[[1]], [[2]]], TRUE_MASKS.shape)
    assert accuracy(TRUE_MASKS, PRED_MASKS, sample_weight=mask_weights) == score_with_scipy(
        Y_TRUE, Y_PRED, mask_weights
    )
    table = pd.DataFrame({"t": Y_TRUE, "p": Y_PRED}).value_counts().unstack()
    assert error_contains("0 where nothing should be counted", table, call=Contingency.from_counts)
    assert Contingency.from_counts(table.fillna(0)).match().accuracy == EXPECTED_ACCURACY


def test_margins_hint_at_dropping_the_totals():
    table = pd.crosstab(Y_TRUE, Y_PRED, margins=True)
    assert error_contains(
        "drop the totals from its rows and columns", table, call=Contingency.from_counts
    )
    for corrected in (
        table.drop(index="All", columns="All"),
        pd.crosstab(Y_TRUE, Y_PRED, margins=False),
    ):
        assert Contingency.from_counts(corrected).match().accuracy == EXPECTED_ACCURACY


def test_invalid_mappings_have_correct_hints():
    fitted = match(Y_TRUE, Y_PRED)
    assert error_contains(
        "for a Matching, pass its .mapping", Y_TRUE, Y_PRED, mapping=fitted, call=match
    )
    saved = json.loads(json.dumps(fitted.mapping))
    assert error_contains(
        "pass each key of mapping as numbers", Y_TRUE, Y_PRED, mapping=saved, call=match
    )
    assert (
        match(Y_TRUE, Y_PRED, mapping={int(key): saved[key] for key in saved}).accuracy
        == EXPECTED_ACCURACY
    )


@pytest.mark.parametrize(("maximize", "infinity"), [(False, "inf"), (True, "-inf")])
@pytest.mark.parametrize("missing_value", [np.nan, None])
def test_missing_costs_hint_at_infinity(maximize, infinity, missing_value):
    cost = [[missing_value, 1], [1, 1]]
    assert error_contains(f"use {infinity} to forbid", cost, maximize=maximize, call=hungarian)
    assert hungarian([[float(infinity), 1], [1, 1]], maximize=maximize) == [(0, 1), (1, 0)]
