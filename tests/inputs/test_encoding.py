"""Label encoding never merges distinct labels, and never separates equal ones."""

import numpy as np
import pandas as pd
import pytest
from input_generators import list_neighbors
from reference import count_pairs, get_stored_entries

from clustermatch import Contingency, accuracy, best_map, match


def test_any_non_zero_byte_is_true():
    image = np.array([0, 255, 1, 255], np.uint8).view(bool)  # as Pillow gives for 1-bit images
    assert best_map(image, image).tolist() == [False, True, True, True]


@pytest.mark.parametrize(
    "labels",
    [
        [2**53, 2**53 + 1],
        [2**53, 2**53 + 1, 1.0],
        [-1, 2**63, 2**63 + 1],
        [1, 2**63, 2**63 + 1],
        [2**80, 2**80 + 1],
        [np.uint64(2**60), np.int64(2**60 + 1)],
        [1e300, -1e300, 0.0],
        ["a", "A", "a ", "", "nan", "None"],
        ["a", "a\0", "a\0b", "a\0c"],
        [b"a", b"a\0", b"\xff"],
        ["x" * 1000, "x" * 1000 + "y"],
    ],
)
@pytest.mark.parametrize("convert", [list, lambda x: pd.Series(x, dtype=object)])
def test_distinct_labels_never_merge(labels, convert):
    ids = range(len(labels))
    assert accuracy(ids, convert(labels)) == 1
    assert best_map(convert(labels), ids).tolist() == labels


def test_equal_labels_merge():
    assert accuracy(np.array([0.0, -0.0, 1e200]), [0, 0, 1]) == 1
    assert accuracy(np.array([True, 1, 1.0, 2], object), [0, 0, 0, 1]) == 1


@pytest.mark.parametrize("dtype", ["i8", "u8", ">i8", "f8", "U20", "S21"])
def test_many_scattered_labels_are_encoded_exactly(dtype):
    rng = np.random.default_rng(0)
    y_true = rng.integers(2**62, size=3000).astype(dtype)[rng.integers(3000, size=6000)]
    y_pred = rng.integers(3, size=6000)
    assert get_stored_entries(Contingency().update(y_true, y_pred)) == count_pairs(y_true, y_pred)


def test_hash_collisions_in_a_later_chunk_do_not_merge_labels():
    rng = np.random.default_rng(0)
    ids = rng.integers(2**62, size=60_000)  # many of these collide in the hash table
    sample_indices = np.append(np.zeros(300_000, int), rng.permutation(len(ids)))
    assert np.array_equal(best_map(ids[sample_indices], sample_indices), ids[sample_indices])


@pytest.mark.parametrize(
    "limit", list_neighbors(2**7, 2**8, 2**10, 2**15, 2**31, 2**53, 2**63, 2**64)
)
@pytest.mark.parametrize("sign", [1, -1])
def test_labels_around_each_integer_width(limit, sign):
    for ids in [0, sign * limit], [sign * (limit - 2), sign * limit]:
        containers = [ids, np.array(ids, object)]
        containers += [np.array(ids, float)] if limit <= 2**53 else []
        containers += [np.array(ids, np.int64)] if -(2**63) <= sign * limit < 2**63 else []
        for container in containers:
            assert best_map(container, [0, 1]).tolist() == ids


@pytest.mark.parametrize("size", list_neighbors(2**8, 2**16))
@pytest.mark.parametrize("step", [1, 10**9])  # ids that are their own codes, and hashed ones
def test_label_counts_around_each_code_width(size, step):
    ids = np.arange(size) * step
    assert np.array_equal(best_map(ids, ids[::-1]), ids)
    with_missing = np.append(ids, np.nan)
    matching = match(
        with_missing, np.roll(with_missing, 1), ignore_label=np.nan, noise_label=np.nan
    )
    assert (matching.classes.tolist(), matching.accuracy) == (ids.tolist(), (size - 1) / size)
