"""Label encoding: convert an array of labels to integer codes and the distinct labels."""

import itertools
import math
from collections import defaultdict
from operator import itemgetter
from typing import Any

import numpy as np

from .._utils.arrays import CHUNK_SIZE, Array, apply_lookup, hash_splitmix64
from .conversion import Column, convert_to_array
from .error_hints import RECORD_HINT
from .labels import (
    build_label_array,
    can_share_fixed_width,
    make_non_integer_error,
    sort_unique_labels,
    to_builtin_label,
)
from .parameters import Parameter

_MAX_UNUSED_CODES = 1024  # keeping this many takes less time than finding out which are unused
_MAX_SAMPLES_FOR_SORTING = 256  # up to this, sorting is faster than hashing
_UNSIGNED_DTYPES = {
    np.dtype(f"{byte_order}i{size}"): np.dtype(f"{byte_order}u{size}")
    for byte_order in "<>"
    for size in (1, 2, 4, 8)
}


class EncodedLabels:
    """A sample's label is `values[code - code_offset]`. The index `len(values)` means missing."""

    def __init__(
        self, codes: Array, values: Array, code_offset: int = 0, has_missing: bool = False
    ) -> None:
        self.codes = codes  # often the user's own array, so it must never be modified
        self.shape: tuple[int, ...] = codes.shape
        self.values = values  # sorted; may include labels that no sample has
        self.code_offset, self.has_missing = code_offset, has_missing
        self.code_count = len(values) + has_missing

    def get_zero_based_codes(self) -> Array:
        """Return `codes - code_offset`, in the narrowest dtype that holds `len(values)`."""
        dtype = np.min_scalar_type(len(self.values))
        return self.map_codes(np.arange(self.code_count, dtype=dtype))

    def map_codes(self, lookup: Array) -> Array:
        """Return `lookup[codes - code_offset]` as a new array."""
        return apply_lookup(lookup, self.codes, self.code_offset)


def encode_labels(column: Column) -> EncodedLabels:
    """Validate the labels of `column`, and give each sample a code."""
    if column.categories is not None:
        return _encode_categorical(column.array, _encode_array(column.categories, column.parameter))
    labels = _encode_array(column.array, column.parameter)
    if column.is_untyped and labels.values.dtype == object and len(labels.values):
        values = labels.values.tolist()  # use a fixed-width dtype, unless that drops a trailing NUL
        if isinstance(values[0], (str, bytes)) and can_share_fixed_width(set(map(len, values))):
            fixed_width_values = np.array(values)
            if fixed_width_values.tolist() == values:
                labels.values = fixed_width_values
    return labels


def _encode_array(array: Array, parameter: Parameter) -> EncodedLabels:
    kind = array.dtype.kind
    if not array.size:
        return EncodedLabels(np.zeros(array.shape, np.uint8), np.empty(0, np.int64))
    if type(array) is not np.ndarray:
        return _encode_with_missing(np.asarray(array), np.ma.getmaskarray(array), parameter)
    if kind in "iu":
        return _encode_integers(array)
    if kind == "b":
        return EncodedLabels(array, np.array([False, True]))
    if kind == "f" and array.itemsize <= 8:
        return _encode_floats(array, parameter)
    if kind in "US":
        return _encode_by_hashing(array)
    if kind in "mMc" or array.dtype.names:
        raise TypeError(
            f"{parameter.name} must hold integers, booleans, str or bytes, but got dtype "
            f"{array.dtype}. {RECORD_HINT}. Otherwise convert each label with str(), and a missing "
            "one to None"
        )
    labels = _encode_objects(array, parameter)
    if kind == "T":
        labels.values = labels.values.astype(array.dtype)
    return labels


def _encode_with_missing(array: Array, is_missing: Array, parameter: Parameter) -> EncodedLabels:
    is_valid = ~is_missing
    labels = _encode_array(array[is_valid], parameter)
    missing_code = len(labels.values)
    codes = np.full(array.shape, missing_code, np.min_scalar_type(missing_code))
    codes[is_valid] = labels.get_zero_based_codes()
    return EncodedLabels(codes, labels.values, has_missing=True)


def _encode_categorical(indices: Array, categories: EncodedLabels) -> EncodedLabels:
    """Encode samples that are given as `indices` into `categories`, with -1 for missing."""
    lookup = categories.get_zero_based_codes()
    has_missing = bool(indices.min(initial=0) < 0)
    if has_missing or not np.array_equal(lookup, np.arange(len(lookup))):
        indices = apply_lookup(np.insert(lookup, 0, len(categories.values)), indices, -1)
    return EncodedLabels(
        indices, categories.values, has_missing=has_missing or categories.has_missing
    )


def _encode_integers(array: Array) -> EncodedLabels:
    """Use integers of a narrow range as their own codes, which saves a pass and a copy."""
    # In an unsigned view, negative labels exceed the signed maximum, so one max() detects them.
    unsigned_dtype = _UNSIGNED_DTYPES.get(array.dtype)
    unsigned_view = array.view(unsigned_dtype) if unsigned_dtype else array
    minimum, maximum = 0, int(np.maximum.reduce(unsigned_view, None))
    has_negative = unsigned_dtype is not None and maximum >= 2 ** (8 * array.itemsize - 1)
    if has_negative:
        maximum = int(array.max())
    if has_negative or maximum >= _MAX_UNUSED_CODES:
        minimum = int(array.min())
        if maximum - minimum > max(array.size, _MAX_UNUSED_CODES) or maximum >= 2**63 - 1:
            return _encode_by_hashing(array)
    return EncodedLabels(array, np.arange(minimum, maximum + 1, dtype=array.dtype.type), minimum)


def _encode_floats(array: Array, parameter: Parameter) -> EncodedLabels:
    minimum, maximum = float(array.min()), float(array.max())
    if math.isnan(minimum):
        return _encode_with_missing(array, np.isnan(array), parameter)
    magnitude = max(-minimum, maximum)
    if magnitude == math.inf:
        raise make_non_integer_error(parameter, maximum if maximum == magnitude else minimum)
    # The float dtype must hold every integer in the range, or unused codes would round to labels.
    can_cast = magnitude < 2 ** min(31, np.finfo(array.dtype).nmant)
    truncated = (
        array.astype(np.min_scalar_type(-int(magnitude) - 1)) if can_cast else np.trunc(array)
    )
    is_fractional = truncated != array
    if is_fractional.any():
        raise make_non_integer_error(parameter, array.flat[is_fractional.argmax()])
    labels = _encode_integers(truncated) if can_cast else _encode_by_hashing(array)
    labels.values = labels.values.astype(array.dtype.type)
    return labels


def _encode_by_hashing(array: Array) -> EncodedLabels:
    """Encode fixed-width strings or scattered numbers, sorting only a few samples of each label."""
    labels = array.ravel().astype(array.dtype.newbyteorder("="), copy=False)
    if len(labels) <= _MAX_SAMPLES_FOR_SORTING:
        values = np.sort(labels)
        values = values[np.append(True, values[1:] != values[:-1])]
        return EncodedLabels(values.searchsorted(array), values)
    representative_indices, unique_representatives = _find_representatives(labels)
    values, inverse = np.unique(labels[unique_representatives], return_inverse=True)
    codes = np.empty(len(labels), np.min_scalar_type(len(values)))
    codes[unique_representatives] = inverse
    return EncodedLabels(apply_lookup(codes, representative_indices).reshape(array.shape), values)


def _find_representatives(labels: Array) -> tuple[Array, Array]:
    """Return for each sample the index of one with equal bytes, and the distinct such indices.

    A sample's representative is the one stored in its hash table slot or, if their bytes differ,
    the sample itself. A hash collision therefore takes more time, but never merges two labels.
    """
    sample_count = len(labels)
    words = labels.view(f"u{math.gcd(labels.itemsize, 8)}").reshape(sample_count, -1)
    word_count, slot_bits = words.shape[1], min(sample_count.bit_length(), 20)
    multipliers = hash_splitmix64(np.arange(word_count)) | np.uint64(1)
    empty_slot = sample_count
    hash_table = np.full(1 << slot_bits, empty_slot, np.min_scalar_type(empty_slot))
    representative_indices = np.empty(sample_count, hash_table.dtype)
    is_representative = np.zeros(sample_count, bool)
    for start in range(0, sample_count, CHUNK_SIZE // 4):
        chunk = words[start : start + CHUNK_SIZE // 4]
        hashes = np.einsum("ij,j->i", chunk, multipliers)
        slots = (hashes >> np.uint64(64 - slot_bits)).astype(np.intp)
        indices: Array = representative_indices[start : start + len(chunk)]
        hash_table.take(slots, out=indices, mode="clip")
        inserted = np.flatnonzero(indices == empty_slot)
        hash_table[slots[inserted]] = start + inserted  # any sample of a slot may be written last
        indices[inserted] = hash_table[slots[inserted]]
        collided = (
            np.flatnonzero(words.take(indices.astype(np.intp), axis=0) != chunk) // word_count
        )
        indices[collided] = start + collided
        is_representative[indices[inserted]] = is_representative[indices[collided]] = True
    return representative_indices, np.flatnonzero(is_representative)


def _encode_objects(array: Array, parameter: Parameter) -> EncodedLabels:
    """Encode Python objects in one pass over a dict. Only the distinct ones are validated."""
    items = array.ravel().tolist()
    index_by_item: dict[Any, int] = defaultdict(itertools.count().__next__)
    try:  # faster than map(); the repeated item makes itemgetter return a tuple even for one item
        indices = convert_to_array(itemgetter(*items, items[0])(index_by_item), parameter)
    except TypeError:  # an unhashable item: a 0-d array, or a row that `to_builtin_label` rejects
        labels = np.array([to_builtin_label(item, parameter) for item in items], object)
        return _encode_objects(labels.reshape(array.shape), parameter)
    categories = [to_builtin_label(item, parameter) for item in index_by_item]
    values = sort_unique_labels(
        categories, parameter.name, may_have_id_column=array.squeeze().ndim == 2
    )
    code_by_label = {label: code for code, label in enumerate([*values, None])}
    codes = np.array([code_by_label[label] for label in categories])
    encoded = EncodedLabels(codes, build_label_array(values), has_missing=None in categories)
    return _encode_categorical(indices[: len(items)].reshape(array.shape), encoded)
