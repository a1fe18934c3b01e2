"""NumPy helpers for hashing, sorting, lookups and grouped reductions."""

from typing import Any, TypeAlias

import numpy as np

from .parallel import MIN_SAMPLES_FOR_THREADING, run_concurrently

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Shape: TypeAlias = tuple[int, int]

CHUNK_SIZE = 1 << 18  # samples processed at a time, so that temporaries stay in the CPU cache

_SPLITMIX_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_SPLITMIX_ROUNDS = (
    (np.uint64(30), np.uint64(0xBF58476D1CE4E5B9)),
    (np.uint64(27), np.uint64(0x94D049BB133111EB)),
)


def hash_splitmix64(values: Array) -> Array:
    """Hash integer `values` to uint64 with the SplitMix64 finalizer, on every platform alike."""
    hashes = values.astype(np.uint64) + _SPLITMIX_INCREMENT
    for shift, multiplier in _SPLITMIX_ROUNDS:
        hashes ^= hashes >> shift
        hashes *= multiplier
    hashes ^= hashes >> np.uint64(31)
    return hashes


def find_unique_indices(indices: Array, size: int) -> Array:
    """Return the distinct `indices`, sorted. All must be in range(size)."""
    is_used = np.zeros(size, bool)
    is_used[indices] = True
    return is_used.nonzero()[0]


def compress_indices(indices: Array, size: int) -> tuple[Array, Array]:
    """Return the distinct `indices` in range(size), sorted, and each index's rank among them."""
    used_indices = find_unique_indices(indices, size)
    if len(used_indices) and used_indices.item(-1) >= len(used_indices):
        ranks = np.empty(size, np.intp)
        ranks[used_indices] = np.arange(len(used_indices))
        indices = ranks[indices]
    return used_indices, indices


def sort_in_place(keys: Array) -> Array:
    midpoint = len(keys) // 2
    if len(keys) > MIN_SAMPLES_FOR_THREADING:
        keys.partition(midpoint)
        run_concurrently(keys[:midpoint].sort, keys[midpoint:].sort)
    else:
        keys.sort()
    return keys


def sort_keys(keys: Array) -> tuple[Array, Array]:
    """Return the non-negative `keys` sorted, and the stable permutation that sorts them."""
    # Sorting keys with their indices packed into the low bits is several times as fast as argsort.
    index_bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + index_bits >= 64:
        order = keys.argsort(kind="stable")
        return keys[order], order
    packed = sort_in_place(keys.astype(np.int64) << index_bits | np.arange(len(keys)))
    return packed >> index_bits, packed & (1 << index_bits) - 1


def apply_lookup(lookup: Array, codes: Array, code_offset: int = 0) -> Array:
    """Return `lookup[codes - code_offset]` as a new array, with no full-size temporary."""
    flat_codes = codes.reshape(-1)
    result = np.empty(len(flat_codes), lookup.dtype)
    for start in range(0, len(flat_codes), CHUNK_SIZE):
        indices = flat_codes[start : start + CHUNK_SIZE]
        if code_offset:
            indices = np.subtract(indices, code_offset, dtype=np.int64, casting="unsafe")
        indices = indices.astype(np.intp, copy=False)
        lookup.take(indices, 0, result[start : start + CHUNK_SIZE], "clip")
    return result.reshape(codes.shape)


def sum_by_group(groups: Array, values: Array, group_count: int) -> Array:
    """Sum `values` by group in their own dtype. np.bincount would round large integers."""
    result = np.zeros(group_count, values.dtype)
    np.add.at(result, groups, values)
    return result


def max_by_group(groups: Array, values: Array, group_count: int) -> Array:
    """Return the maximum of the non-negative `values` in each group, or 0 for an empty group."""
    result = np.zeros(group_count, values.dtype)
    np.maximum.at(result, groups, values)
    return result
