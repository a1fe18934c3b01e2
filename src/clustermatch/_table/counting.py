"""Count the (class, cluster) pairs of encoded samples on the host.

The *key* of a pair is its linear index in the contingency matrix: row * column_count + column.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._inputs.samples import Samples
from .._utils.arrays import CHUNK_SIZE, Array, sort_in_place, sort_keys
from .._utils.coo import CooMatrix
from .._utils.parallel import MIN_SAMPLES_FOR_THREADING, run_concurrently

EMPTY_MATRIX = CooMatrix(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.int64))

_SMALL_ARRAY_SIZE = 4096  # elements that take no more time than the overhead of a NumPy call or two
_RUN_SAMPLING_STRIDE = 499  # a prime, so that it does not alias with the width of an image
_MIN_MEAN_RUN_LENGTH = 8
_ITERATOR_FLAGS: Any = ["external_loop", "buffered", "ranged", "refs_ok"]


def count_pairs(samples: Samples) -> Array | CooMatrix:
    """Return a dense matrix if that is small relative to the samples, or else sorted entries."""
    sample_count = samples.y_true.codes.size
    shape = samples.y_true.code_count, samples.y_pred.code_count
    matrix_size = shape[0] * shape[1]
    if not sample_count:
        return EMPTY_MATRIX
    if not should_count_densely(matrix_size, sample_count):
        return _count_by_sorting(samples, matrix_size)
    if sample_count <= max(MIN_SAMPLES_FOR_THREADING, 16 * matrix_size):
        return _count_dense(samples, matrix_size, 0, sample_count).reshape(shape)
    midpoint = sample_count // 2
    partial_counts = run_concurrently(
        lambda: _count_dense(samples, matrix_size, 0, midpoint),
        lambda: _count_dense(samples, matrix_size, midpoint, sample_count),
    )
    return np.reshape(partial_counts[0] + partial_counts[1], shape)


def should_count_densely(matrix_size: int, sample_count: int) -> bool:
    """Return True if adding into a dense matrix is faster than sorting the samples."""
    return matrix_size <= 2 * sample_count + _SMALL_ARRAY_SIZE


def convert_to_coo(counts: Array | CooMatrix) -> CooMatrix:
    if isinstance(counts, CooMatrix):
        return counts
    keys = (counts != 0).ravel().nonzero()[0]
    return CooMatrix.from_linear_indices(keys, counts.ravel()[keys], counts.shape[1])


def _count_dense(samples: Samples, matrix_size: int, start: int, stop: int) -> Array:
    """Count the samples from `start` to `stop` into a flattened dense matrix."""
    y_true, y_pred, weights, dtype = samples
    key_dtype: Any = np.int64
    if y_true.codes.itemsize + y_pred.codes.itemsize <= 8 and matrix_size < 2**32:
        key_dtype = np.uint16 if matrix_size < 2**16 else np.uint32  # faster from narrow codes
    if weights is None and matrix_size > 1 << 15 and y_true.codes.size < 2**31:
        dtype = np.int32  # a large matrix then has fewer cache misses
    counts: Array = np.zeros(matrix_size, dtype)
    for keys, key_weights in _generate_keys(samples, key_dtype, start, stop):
        increments = dtype(1) if key_weights is None else key_weights.astype(dtype, copy=False)
        np.add.at(counts, keys, increments)
    return counts


def _count_by_sorting(samples: Samples, matrix_size: int) -> CooMatrix:
    key_dtype = np.uint32 if matrix_size < 2**32 else np.int64  # narrow keys sort faster
    chunks = list(_generate_keys(samples, key_dtype, 0, samples.y_true.codes.size))
    weights = None
    if any(key_weights is not None for _, key_weights in chunks):
        chunk_weights = [
            np.ones(len(keys), np.int64) if key_weights is None else key_weights
            for keys, key_weights in chunks
        ]
        weights = np.concatenate(chunk_weights, dtype=samples.count_dtype)
    keys = np.concatenate([keys for keys, _ in chunks])
    return sum_by_key(keys, weights, samples.y_pred.code_count)


def _generate_keys(
    samples: Samples, key_dtype: Any, start: int, stop: int
) -> Iterator[tuple[Array, Array | None]]:
    """Yield chunks of keys with their weights, which are None if all are 1."""
    y_true, y_pred, weights, dtype = samples
    arrays = [y_true.codes, y_pred.codes] + ([] if weights is None else [weights])
    chunks: Any = [arrays]
    if stop > CHUNK_SIZE or y_true.codes.ndim != 1:  # in memory order, with no full-size copy
        chunks = np.nditer(arrays, _ITERATOR_FLAGS, buffersize=CHUNK_SIZE)
        chunks.iterrange = start, stop
    column_count = y_pred.code_count
    key_offset = (y_true.code_offset * column_count + y_pred.code_offset) % 2**64
    for rows, cols, *optional_weights in chunks:
        # Intermediate values can wrap around, but the arithmetic is modular and each key fits.
        keys = np.multiply(rows, key_dtype(column_count), dtype=key_dtype, casting="unsafe")
        np.add(keys, cols, out=keys, dtype=key_dtype, casting="unsafe")
        if key_offset:
            keys -= np.uint64(key_offset).astype(key_dtype)
        key_weights = optional_weights[0].astype(dtype) if optional_weights else None
        yield (
            _encode_run_lengths(keys, key_weights) if _has_long_runs(keys) else (keys, key_weights)
        )


def _has_long_runs(keys: Array) -> bool:
    """Estimate from a sample of adjacent `keys` whether run-length encoding saves time."""
    if len(keys) <= _SMALL_ARRAY_SIZE:
        return False
    is_boundary = keys[:-1:_RUN_SAMPLING_STRIDE] != keys[1::_RUN_SAMPLING_STRIDE]
    return bool(np.count_nonzero(is_boundary) * _MIN_MEAN_RUN_LENGTH < len(is_boundary))


def sum_by_key(keys: Array, weights: Array | None, column_count: int) -> CooMatrix:
    """Sum the `weights` (1 if None) of equal `keys` into sorted entries. Overwrites `keys`."""
    if weights is None:
        keys, counts = _encode_run_lengths(sort_in_place(keys), None)
        return CooMatrix.from_linear_indices(keys, counts, column_count)
    keys, order = sort_keys(keys)
    entries = CooMatrix.from_linear_indices(
        *_encode_run_lengths(keys, weights[order]), column_count
    )
    return entries if entries.counts.all() else entries.filter_entries(entries.counts != 0)


def _encode_run_lengths(keys: Array, weights: Array | None) -> tuple[Array, Array]:
    """Return the key and the total weight of each run of equal `keys`."""
    is_boundary = np.empty(len(keys) + 1, bool)
    is_boundary[0] = is_boundary[-1] = True
    np.not_equal(keys[1:], keys[:-1], out=is_boundary[1:-1])
    boundaries = is_boundary.nonzero()[0]
    starts = boundaries[:-1]
    totals = boundaries[1:] - starts if weights is None else np.add.reduceat(weights, starts)
    return keys[starts], totals
