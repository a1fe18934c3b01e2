"""`Contingency`: streaming updates, addition and `from_counts`."""

import copy

import numpy as np
import pandas as pd
import pytest
from reference import Y_PRED, Y_TRUE, count_pairs, get_scores, get_stored_entries, make_noisy_labels
from scipy import sparse

from clustermatch import Contingency, match


@pytest.mark.parametrize("batches", [1, 7, 400])
def test_batches_equal_one_call(batches):
    rng = np.random.default_rng(batches)
    y_true, y_pred = make_noisy_labels(rng, 40_000, 900, 700, 2)
    y_true.sort()  # so that classes keep appearing late
    table = Contingency(ignore_label=5)
    for part in np.array_split(np.arange(len(y_true)), batches):
        narrow = y_true[part].astype(np.min_scalar_type(y_true[part].max()))
        assert table.update(narrow, y_pred[part]) is table
    assert get_stored_entries(table) == count_pairs(y_true[y_true != 5], y_pred[y_true != 5])
    for options in {"noise_label": 3}, {"many_to_one": True}:
        assert get_scores(table.match(**options)) == get_scores(
            match(y_true, y_pred, ignore_label=5, **options)
        )


def test_batches_share_one_matching():
    table = Contingency().update([0, 0, 1, 1], [0, 0, 1, 1])
    first = table.match()
    assert table.update([0, 0, 1, 1], [1, 1, 0, 0]).match().accuracy == 1 / 2
    assert first.accuracy == 1


@pytest.mark.parametrize(
    "batches",
    [
        [np.array([255], "u1"), np.array([-1], "i1"), np.array([True])],
        [np.array([2**63 + 1], "u8"), np.array([2**63], "u8"), np.array([-1])],
        [np.array([2**53 + 1], "u8"), np.array([2**53])],
        [np.array([2.0**53]), np.array([2**53 + 1]), [2**70]],
        [np.array([2048], "f2"), np.array([2049], "i2")],
        [np.array(["a"]), np.array(["abc"]), ["a\0"]],
    ],
)
def test_labels_of_different_dtypes_stay_exact(batches):
    table = Contingency()
    for batch in batches:
        table.update(batch, batch)
    labels = [np.array(batch, object)[0] for batch in batches]
    assert table.match().mapping == {label: label for label in labels}


def test_counts_do_not_overflow_or_round():
    table = Contingency.from_counts([[2**62 + 1, 1]])
    assert get_stored_entries(sum([table] * 5)) == {(0, 0): 5 * 2**62 + 5, (0, 1): 5}
    table = Contingency().update([0], [0]).update([0], [0], sample_weight=[0.25])
    assert get_stored_entries(table) == {(0, 0): 1.25}


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i4", "u8", "f2", "f4"])
@pytest.mark.parametrize("convert", [np.array, sparse.coo_array])
def test_from_counts_does_not_overflow_the_input_dtype(dtype, convert):
    max_value = {"?": 1, "f2": 2**15, "f4": 2**24}.get(dtype) or int(np.iinfo(dtype).max)
    counts = np.array([[max_value, max_value, 0], [0, max_value, 1]], dtype)
    matching = Contingency.from_counts(counts if dtype == "f2" else convert(counts)).match()
    assert matching.support.tolist() == [2 * max_value, max_value + 1]
    assert matching.accuracy == 2 * max_value / (3 * max_value + 1)


def test_duplicate_sparse_entries_do_not_overflow_their_dtype():
    counts = sparse.coo_array((np.uint8([200, 200]), ([0, 0], [0, 0])))
    assert get_stored_entries(Contingency.from_counts(counts)) == {(0, 0): 400}


@pytest.mark.parametrize("class_count", [2, 300, 5000])  # small dense, large dense, sorting
@pytest.mark.parametrize("weight", [0.5, 2**31, 2**62])
def test_sums_of_weights_do_not_overflow(class_count, weight):
    ids = np.arange(60_000) % class_count
    table = Contingency().update(ids, ids, sample_weight=np.full(len(ids), weight))
    assert get_stored_entries(table) == {
        (i, i): len(ids) // class_count * weight for i in range(class_count)
    }


def test_infinite_sum_of_tables_raises():
    state = Contingency().update([0], [0]).to_dict() | {"counts": [1.5e308]}
    with pytest.raises(ValueError, match="too large to sum"):
        (Contingency.from_dict(state) + Contingency.from_dict(state)).match()


def test_addition_does_not_modify_the_operands():
    a, b = Contingency().update([0], [1]), Contingency().update([0, 2], [1, 3])
    assert (
        get_stored_entries(a + b)
        == get_stored_entries(sum([b, Contingency(), a]))
        == {(0, 1): 2, (2, 3): 1}
    )
    for new in a + b, sum([a]), a + Contingency(), copy.copy(a):
        new.update([7], [7])
    assert (get_stored_entries(a), get_stored_entries(b)) == ({(0, 1): 1}, {(0, 1): 1, (2, 3): 1})


def test_addition_of_incompatible_operands_raises():
    with pytest.raises(ValueError, match=r"same ignore_label.*but got 255 and None"):
        Contingency(ignore_label=255) + Contingency()
    same = Contingency(ignore_label=[np.nan, 1, 2]) + Contingency(ignore_label=(2.0, 1, None))
    assert same.to_dict()["ignore_label"] == [1, 2, None]
    with pytest.raises(TypeError, match=r"y_pred, across batches, must.* mixes"):
        Contingency().update([0], [0]) + Contingency().update([0], ["0"])
    for other in 1, [], 0.0:
        with pytest.raises(TypeError):
            other + Contingency()
    with pytest.raises(TypeError):
        Contingency() + 1


@pytest.mark.parametrize(
    ("y_true", "y_pred", "weights", "message"),
    [
        (["a"], [0], None, r"y_true, across batches,.* mixes numbers \(0\) and strings \('a'\)"),
        ([50], ["a"], None, "y_pred, across batches, must.* mixes"),
        ([50, None], [0, 0], None, "missing labels.*but has 1,"),
        ([50], [0.5], None, "scores"),
        ([50], [0], [-1], "non-negative"),
    ],
)
def test_batch_that_raises_leaves_the_table_unchanged(y_true, y_pred, weights, message):
    table = Contingency().update(Y_TRUE, Y_PRED).update(Y_TRUE, Y_PRED)
    with pytest.raises(TypeError if "mixes" in message else ValueError, match=message):
        table.update(y_true, y_pred, sample_weight=weights)
    assert get_stored_entries(table.update(Y_TRUE, Y_PRED)) == count_pairs(Y_TRUE * 3, Y_PRED * 3)


def test_empty_table_raises_only_in_match():
    table = Contingency(ignore_label="?").update([], []).update(["?"], [0.0])
    table.update(["a"], [0], sample_weight=[0]).update([], [], sample_weight=[])
    with pytest.raises(ValueError, match=r"at least one sample.*empty.*ignored.*weights"):
        table.match()
    assert table.update(["a"], ["x"]).match().mapping == {"x": "a"}


def test_missing_predictions_raise_only_in_match():
    table = Contingency().update([0], [None]).update([0, 1, 1], ["a", None, "b"])
    with pytest.raises(ValueError, match=r"missing labels.*but has 2,"):
        table.match()
    assert table.match(noise_label=np.nan).accuracy == 1 / 2


def test_input_buffer_can_be_reused():
    buffer, table = np.empty((3, 4), int), Contingency()
    for value in 1, 2:
        buffer[:] = value
        table.update(buffer[0], buffer[1], sample_weight=buffer[2])
    buffer[:] = 0
    assert get_stored_entries(table) == {(1, 1): 4, (2, 2): 8}


def test_memory_is_proportional_to_entries_not_samples(get_peak_memory):
    y_true, y_pred = np.random.default_rng(0).integers(30, size=(2, 2000))
    table = Contingency()
    for _ in range(1200):
        table.update(y_true, y_pred)
    assert get_peak_memory() < 8e6  # the unmerged entries would take 23 MB
    assert table.match().support.sum() == 2_400_000


def test_update_allocates_nothing_for_unused_categories(get_peak_memory):
    batch = pd.Categorical.from_codes([5, 7], pd.RangeIndex(10**7))
    table = Contingency().update(batch, [0, 1])
    assert get_peak_memory() < 100e6
    assert get_stored_entries(table) == {(5, 0): 1, (7, 1): 1}


@pytest.mark.parametrize("convert", [list, np.array, np.uint8, np.float32, sparse.csr_matrix])
def test_from_counts_reads_dense_and_sparse_matrices(convert):
    counts = convert([[0, 200, 1], [0, 0, 0], [100, 100, 0]])
    assert Contingency.from_counts(counts).match().mapping == {0: 2, 1: 0}
    table = Contingency.from_counts(counts, classes=["z", "y", "x"], clusters=[9, 8, 7])
    assert get_stored_entries(table) == {("z", 8): 200, ("z", 7): 1, ("x", 9): 100, ("x", 8): 100}
    assert table.update(["x"], [9]).match().support.tolist() == [201, 201]
    assert get_stored_entries(Contingency.from_counts(convert([[0, 0]]))) == {}


@pytest.mark.parametrize(
    ("counts", "labels", "message"),
    [
        ([1, 2], {}, r"counts must be a 2-D.*shape \(2,\)"),
        ([[1, -2]], {}, "counts must be finite and non-negative"),
        ([[1, np.nan]], {}, "counts must be finite"),
        ([[1, 2]], {"classes": [0, 1]}, "classes must have 1 distinct"),
        ([[1, 2]], {"clusters": ["a", "a"]}, "clusters must have 2 distinct.*1 duplicates"),
        ([[1, 2]], {"classes": [None]}, "row whose class is missing"),
    ],
)
def test_from_counts_rejects_invalid_input(counts, labels, message):
    with pytest.raises(ValueError, match=message):
        Contingency.from_counts(counts, **labels)


def test_memory_for_a_sparse_matrix_is_proportional_to_its_entries(get_peak_memory):
    counts = sparse.coo_array(([2, 3, 4, 0], ([5, 10**7 - 1, 5, 8], [9, 0, 9, 8])), (10**7, 10**7))
    assert get_stored_entries(Contingency.from_counts(counts)) == {(5, 9): 6, (10**7 - 1, 0): 3}
    assert get_peak_memory() < 1e6
