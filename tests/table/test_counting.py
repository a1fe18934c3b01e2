"""Every counting path gives exact counts, on both sides of each threshold."""

import numpy as np
import pytest
from input_generators import list_neighbors
from reference import (
    count_pairs,
    get_stored_entries,
)

from clustermatch import Contingency, accuracy, match
from clustermatch._inputs.encoding import EncodedLabels
from clustermatch._inputs.samples import Samples
from clustermatch._table import counting
from clustermatch._utils.arrays import CHUNK_SIZE
from clustermatch._utils.parallel import MIN_SAMPLES_FOR_THREADING


@pytest.mark.parametrize(("size", "dtype"), [(9, "u1"), (9, "i8"), (200, "i2"), (70_000, "i4")])
@pytest.mark.parametrize("layout", ["shuffled", "runs", "half runs"])
def test_large_inputs_are_counted_exactly(size, dtype, layout):
    rng = np.random.default_rng(size)
    pairs = rng.integers(size, size=(2, 1000)).astype(dtype) - 3
    sample_indices = rng.integers(1000, size=1_100_000)
    sample_indices[: {"shuffled": 0, "runs": None, "half runs": 550_000}[layout]].sort()
    y_true, y_pred = (labels[sample_indices].reshape(1000, -1) for labels in pairs)
    for weights in None, rng.integers(0, 4, y_true.shape):
        expected = dict.fromkeys(count_pairs(*pairs), 0)
        pair_counts = np.bincount(sample_indices, None if weights is None else weights.ravel())
        for row, col, pair_count in zip(*pairs.tolist(), pair_counts, strict=True):
            expected[row, col] += pair_count
        table = Contingency().update(y_true, np.asfortranarray(y_pred), sample_weight=weights)
        assert get_stored_entries(table) == expected
    matching = table.match()
    assert np.array_equal(
        matching.transform(y_pred).ravel(), matching.transform(pairs[1])[sample_indices]
    )


def test_weighted_keys_too_wide_to_pack_are_counted():
    ids = np.arange(2**21 + 5)
    assert accuracy(ids, ids[::-1] // 2 * 2, sample_weight=1 + ids % 2) == pytest.approx(2 / 3)


@pytest.mark.parametrize("weighted", [False, True])
def test_sorting_on_two_threads_gives_sorted_entries(weighted):
    ids = np.random.default_rng(0).permutation(900_000) % 3000
    table = Contingency().update(ids, ids, sample_weight=np.ones(len(ids)) if weighted else None)
    state = table.to_dict()
    assert (state["rows"], state["counts"]) == (list(range(3000)), [300] * 3000)


def test_cropped_masks_are_not_copied(get_peak_memory):
    image = np.zeros((6000, 6000), np.uint8)
    image[:, 3000:] = 1
    assert accuracy(image[1:-1, 1:-1], image[1:-1, 1:-1]) == 1
    assert get_peak_memory() < image.nbytes + 15e6


def check_counts(y_true, y_pred):
    """Count with and without weights, of which some are 0."""
    assert get_stored_entries(Contingency().update(y_true, y_pred)) == count_pairs(y_true, y_pred)
    weights = np.arange(len(y_true))[::-1] % 3
    table = Contingency().update(y_true, y_pred, sample_weight=weights)
    assert get_stored_entries(table) == count_pairs(
        np.repeat(y_true, weights), np.repeat(y_pred, weights)
    )


def make_corner_labels(shape, length, dtype):
    """Return random labels that include the four corners of a matrix of `shape`."""
    pairs = np.random.default_rng(0).integers(shape, size=(length, 2))
    pairs[:4] = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * (np.array(shape) - 1)
    return pairs.T.astype(dtype)


@pytest.mark.parametrize("dtype", ["i2", "i4", "i8"])
@pytest.mark.parametrize(
    "shape", [(128, 256), (99, 331), (255, 257), (256, 256), (256, 257), (300, 300)], ids=str
)
def test_dense_matrix_sizes_around_15_and_16_bits(shape, dtype):
    check_counts(*make_corner_labels(shape, 46_000, dtype))


def test_300_int16_classes_do_not_overflow_the_keys():
    ids = np.arange(90_000).astype(np.int32) % 300
    assert accuracy(ids.astype(np.int16), ids.astype(np.int16)) == 1


@pytest.mark.parametrize("shape", [(65_535, 65_537), (65_536, 65_536), (65_536, 65_537)], ids=str)
def test_sorted_keys_around_32_bits(shape):
    check_counts(*make_corner_labels(shape, 70_000, "i4"))


@pytest.mark.parametrize("length", [*list_neighbors(2952, 4096), 5])  # 100 * 100 = 2 * 2952 + 4096
def test_threshold_between_dense_counting_and_sorting(length):
    check_counts(*make_corner_labels((100, 100), length, "u1"))


@pytest.mark.parametrize("size", [3, 3000])
def test_label_with_only_zero_weights_is_dropped(size):
    ids = np.arange(size)
    matching = match(ids, ids, sample_weight=ids > 0)
    assert matching.classes.tolist() == matching.clusters.tolist() == ids[1:].tolist()
    assert matching.macro_f1 == 1


@pytest.mark.parametrize(
    "length", [*list_neighbors(CHUNK_SIZE, MIN_SAMPLES_FOR_THREADING), *list_neighbors(16 * 230**2)]
)
@pytest.mark.parametrize("size", [230, 3000])
def test_chunk_and_thread_thresholds(length, size):
    ids = np.arange(length) % size
    matching = match(ids, ids[::-1])
    assert (matching.accuracy, matching.support.tolist()) == (1, np.bincount(ids).tolist())
    assert np.array_equal(matching.transform(ids[::-1]), ids)


@pytest.mark.parametrize("length", [2**31 - 1, 2**31])
def test_entry_of_a_large_dense_matrix_around_31_bits(length):
    encoded = EncodedLabels(np.broadcast_to(np.uint8(7), length), np.arange(200))
    assert counting.count_pairs(Samples(encoded, encoded, None, np.int64))[7, 7] == length
