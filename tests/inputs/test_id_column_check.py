"""An array of sample ids and labels raises, and narrow arrays of labels do not."""

import pickle
from itertools import permutations

import numpy as np
import pytest
from reference import count_pairs, get_stored_entries, make_noisy_labels, score_with_scipy

from clustermatch import Contingency, accuracy, best_map, error_rate, match

Y_TRUE, Y_PRED = make_noisy_labels(np.random.default_rng(0), 200, 7, 7, 1)
EXPECTED_ACCURACY = score_with_scipy(Y_TRUE, Y_PRED)
LABEL_COLUMN_HINT = (
    "pass only the column of labels, with the same sample at each position of y_true and y_pred"
)
NAMES = np.array([f"item {i}" for i in range(200)])
TABLES = np.c_[range(200), Y_TRUE], np.c_[range(200), Y_PRED]


def add_id_column(labels, ids=None):
    """Return what `to_numpy` gives for a frame of ids and labels."""
    ids = np.arange(len(labels)) if ids is None else ids
    return np.array([ids.tolist(), labels.tolist()], object).T


@pytest.mark.parametrize("ids", [None, np.arange(200) - 5, np.arange(200) * 10**15, NAMES])
@pytest.mark.parametrize(
    "label_types", [(int, int), (str, int), (int, str), (str, str), (float, int)]
)
@pytest.mark.parametrize("step", [1, -1])
def test_two_tables_with_an_id_column_raise(ids, label_types, step):
    y_true, y_pred = (
        add_id_column(NAMES[x] if label_type is str else x.astype(label_type), ids)[:, ::step]
        for x, label_type in zip((Y_TRUE, Y_PRED), label_types, strict=True)
    )
    for function in accuracy, error_rate, best_map, match, Contingency().update:
        with pytest.raises((TypeError, ValueError), match=LABEL_COLUMN_HINT):
            function(y_true, y_pred)
    assert accuracy(*(table[:, ::step][:, 1] for table in (y_true, y_pred))) == EXPECTED_ACCURACY


@pytest.mark.parametrize("columns", [*permutations(range(2)), *permutations(range(3))], ids=str)
@pytest.mark.parametrize("shift", [0, 1, 1000])
def test_ids_in_any_column_raise_even_if_they_differ(columns, shift):
    ids = np.random.default_rng(0).permutation(200)
    y_true, y_pred = np.c_[ids, Y_TRUE, ids // 2], np.c_[np.arange(200) + shift, Y_PRED, Y_PRED]
    with pytest.raises(ValueError, match=LABEL_COLUMN_HINT):
        accuracy(y_true[:, columns], y_pred[:, columns])


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.uint8,
        np.float32,
        lambda x: x.astype(str),
        lambda x: x[None],
        lambda x: x[:, None],
        lambda x: x[:, [0, 0, 1]],  # saved twice
        lambda x: np.int8(x - 100),
        lambda x: x + 5000,
        lambda x: np.uint64(x) + np.uint64(2**63),
        lambda x: np.r_[x, [[np.nan, np.nan]]],  # a blank last line
    ],
)
def test_other_dtypes_and_shapes_of_the_table_raise(convert):
    with pytest.raises(ValueError, match=f"column of sample ids; {LABEL_COLUMN_HINT}"):
        accuracy(*map(convert, TABLES), ignore_label=np.nan, noise_label=np.nan)


@pytest.mark.parametrize(
    "options", [{"ignore_label": 0}, {"noise_label": 3}, {"sample_weight": TABLES[0] > 0}]
)
def test_options_do_not_hide_an_id_column(options):
    with pytest.raises(ValueError, match=LABEL_COLUMN_HINT):
        accuracy(*TABLES, **options)


@pytest.mark.parametrize("ids", [None, NAMES])
@pytest.mark.parametrize("step", [1, -1])
def test_table_against_another_shape_hints_at_the_label_column(ids, step):
    table = add_id_column(Y_TRUE, ids)[:, ::step]
    for other in (
        Y_PRED,
        Y_PRED[:, None],
        Y_PRED[1:],
        add_id_column(Y_PRED, ids)[1:],
        add_id_column(Y_PRED, ids)[:, [0, 1, 1]],
    ):
        for arguments in (table, other), (other, table):
            with pytest.raises(ValueError, match=LABEL_COLUMN_HINT) as error:
                accuracy(*arguments)
            assert "argmax" not in str(error.value).partition(LABEL_COLUMN_HINT)[0]
            assert ids is None or "argmax" not in str(error.value)


@pytest.mark.parametrize(
    "arguments",
    [
        (Y_TRUE, np.eye(7)[Y_PRED]),
        (Y_TRUE, np.random.default_rng(0).random((200, 2))),
        (np.c_[Y_TRUE, Y_TRUE, Y_TRUE, Y_TRUE], Y_PRED[1:]),
        ([1, "a"], [0, 1]),
        ([[1], ["a"]], [0, 1]),
    ],
    ids=["one-hot", "logits", "a mask", "a mixed vector", "a mixed column"],
)
def test_input_without_an_id_column_gets_no_id_hint(arguments):
    with pytest.raises((TypeError, ValueError)) as error:
        accuracy(*arguments)
    assert "sample ids" not in str(error.value)


def make_id_table(row_count, labels):
    return np.c_[range(row_count), np.arange(row_count) % labels]


def duplicate_first_id(table):
    """Repeat the first id in the last row, and keep the range of the ids."""
    table = table.copy()
    table[-2:, 0] = table[-1, 0], table[0, 0]
    return table


SMALLEST = make_id_table(10, 2)
PADDED = np.c_[range(10), [0, 1, 2, 3] + [-1] * 6]
# For each threshold: two arrays that are just rejected, and two that are just accepted.
THRESHOLD_CASES = {
    "10 rows": ([SMALLEST] * 2, [make_id_table(9, 2)] * 2),
    "a quarter": ([make_id_table(12, 3)] * 2, [make_id_table(11, 3)] * 2),
    "a quarter of many": ([make_id_table(400, 100)] * 2, [make_id_table(400, 101)] * 2),
    "the labels of y_true": ([SMALLEST, make_id_table(10, 10)], [make_id_table(10, 10), SMALLEST]),
    "a duplicate in y_true": ([SMALLEST] * 2, [duplicate_first_id(SMALLEST), SMALLEST]),
    "a duplicate in y_pred": ([SMALLEST] * 2, [SMALLEST, duplicate_first_id(SMALLEST)]),
    "a late duplicate": (TABLES, [duplicate_first_id(TABLES[0]), TABLES[1]]),
    "the same column": ([SMALLEST[:, ::-1]] * 2, [SMALLEST, SMALLEST[:, ::-1]]),
    "3 columns": ([SMALLEST[:, [0, 1, 1]]] * 2, [SMALLEST[:, [0, 1, 1, 1]]] * 2),
    "2 axes": ([SMALLEST[:, None]] * 2, [np.stack([SMALLEST] * 2, -1)] * 2),
    "padding": ([SMALLEST - [0, 1]] * 2, [PADDED] * 2),
}


@pytest.mark.parametrize("case", THRESHOLD_CASES)
def test_each_threshold_from_both_sides(case):
    rejected, accepted = THRESHOLD_CASES[case]
    with pytest.raises(ValueError, match=r"every column holds labels, pass np.ravel\(\)"):
        accuracy(*rejected)
    assert accuracy(*map(np.ravel, rejected)) == score_with_scipy(*rejected)
    assert accuracy(*accepted) == score_with_scipy(*accepted)


def test_ignored_padding_is_accepted():
    assert accuracy(PADDED, PADDED, ignore_label=-1) == 1


def test_stream_of_triplets_is_accepted():
    rng, table = np.random.default_rng(0), Contingency()
    for _ in range(300):
        anchors = rng.permutation(10)
        batch = np.c_[anchors, anchors, (anchors + rng.integers(1, 10, 10)) % 10]
        table.update(batch, batch)
    assert (table.match().accuracy, table.match().support.sum()) == (1, 9000)


@pytest.mark.parametrize("class_count", [3, 10, 30, 1000])
@pytest.mark.parametrize("shape", [(10, 2), (12, 3), (40, 2)], ids=str)
def test_narrow_arrays_of_labels_are_accepted(class_count, shape):
    rng = np.random.default_rng(0)
    for y_true in rng.integers(class_count, size=(50, *shape)):
        assert accuracy(y_true, rng.permutation(class_count)[y_true]) == 1


@pytest.mark.parametrize(
    "first", [Y_TRUE[:2], TABLES[0][:9], TABLES[0][1:2], np.zeros((3, 2), int)]
)
def test_any_counted_batch_excludes_the_format(first):
    table = Contingency().update(first, first)
    expected = count_pairs(*(np.append(first, x) for x in TABLES))
    for copy in pickle.loads(pickle.dumps(table)), Contingency() + table, sum([table]), table:
        assert get_stored_entries(copy.update(*TABLES)) == expected


def test_batch_that_counts_nothing_does_not_exclude_the_format():
    table = Contingency(ignore_label=-1).update([], []).update([-1], [0])
    table.update([1], [1], sample_weight=[0])
    for _ in range(2):  # nor does a rejected batch
        with pytest.raises(ValueError, match=LABEL_COLUMN_HINT):
            table.update(*TABLES)
    assert get_stored_entries(table) == {}
