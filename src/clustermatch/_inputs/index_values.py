"""Classify the values of pandas indexes, and make those of different dtypes comparable."""

import re
import sys
from contextlib import suppress
from typing import Any

import numpy as np

from .._utils.arrays import Array
from .index_axes import Index

# The value type of an index, by pandas' `inferred_type`.
_VALUE_TYPES = {
    **dict.fromkeys(["boolean", "integer", "integer-na"], "integer"),
    **dict.fromkeys(["decimal", "floating", "mixed-integer-float"], "float"),
    **{name: name for name in ("bytes", "date", "datetime64", "period", "string", "timedelta64")},
}
NUMERIC_TYPES = {"integer", "float"}

_ZERO_FRACTION = re.compile(r"\.0*$")
_MISSING_VALUE_STRINGS = {"<NA>", "None", "nan"}  # the str() of pd.NA, None and NaN


def get_value_type(index: Index) -> str | None:
    """Return an entry of `_VALUE_TYPES`, "tuple" for a MultiIndex, or None for any other index."""
    if index.nlevels > 1:
        return "tuple"
    values = _get_categories(index)
    if values.inferred_type in ("mixed", "mixed-integer"):  # perhaps only with missing values
        values = values.dropna()
    return _VALUE_TYPES.get(values.inferred_type)


def _get_categories(index: Index) -> Index:
    """Return the categories of a CategoricalIndex, or any other `index` itself."""
    return getattr(index, "categories", index)


def list_levels(index: Index) -> list[Index]:
    """Return the values of each level of a MultiIndex. Any other `index` is its only level."""
    return [index.get_level_values(level) for level in range(index.nlevels)]


def is_default_index(index: Index) -> bool:
    """Return True if `index` is 0, 1, 2, ..."""
    if index.dtype.kind not in "iu" or index.hasnans:
        return False
    return bool((index.to_numpy() == np.arange(len(index))).all())


def are_equal(first: Index, second: Index) -> bool:
    """Return True if pandas finds the indexes equal. Others may be equal after a conversion."""
    if first.dtype != second.dtype:
        # pandas compares indexes of different dtypes as objects, so test one element before all.
        heads = first[:1], second[:1]
        has_timestamps = "M" in (first.dtype.kind, second.dtype.kind)
        if has_timestamps and "date" in map(get_value_type, heads):  # pandas 3.1 would warn
            return False
        if not heads[0].equals(heads[1]):
            return False
    return bool(first.equals(second))


def reorder_levels(index: Index, reference: Index) -> Index:
    """Give a MultiIndex the level order of `reference`. Match levels by name, or else by values."""
    expected_levels, levels = list(reference.names), list(index.names)
    if None in expected_levels or set(expected_levels) != set(levels):
        expected_levels, levels = (
            [frozenset(values) for values in x.remove_unused_levels().levels]
            for x in (reference, index)
        )
    if set(expected_levels) != set(levels) or len(set(levels)) < len(levels):
        return index
    return index.set_names(levels).reorder_levels(expected_levels)


def convert_to_common_type(first: Index, second: Index) -> tuple[Index, Index]:
    """Undo the change of type that a CSV file can make to the ids of either index."""
    return convert_like(first, second), convert_like(second, first)


def convert_like(index: Index, reference: Index) -> Index:
    """Convert strings to the value type of `reference`, and dates to its timestamps.

    Return `index` itself if it holds other values, or if any of them does not convert.
    """
    source_type = get_value_type(index)
    if source_type not in ("string", "date"):
        return index
    target_type = get_value_type(reference)
    if source_type == "date" and target_type != "datetime64":
        return index
    if target_type in ("string", "date", "tuple", None):
        return index
    with suppress(NotImplementedError, OverflowError, TypeError, ValueError):
        _convert_values(index[:1], reference)  # most strings fail here, without a pass over all
        return _convert_values(index, reference)
    return index


def _convert_values(index: Index, reference: Index) -> Index:
    value_type = get_value_type(reference)
    if value_type == "integer":
        return _parse_integers(index)
    if value_type == "bytes":
        return index.map(str.encode, na_action="ignore")
    return index.astype(np.float64 if value_type == "float" else _get_categories(reference).dtype)


def _parse_integers(strings: Index) -> Index:
    """Parse integers of any size exactly, also in the form "7.0". Missing ones stay missing."""
    with suppress(OverflowError, TypeError, ValueError):
        return strings.astype(np.int64)
    integers = [
        None if string in _MISSING_VALUE_STRINGS else int(_ZERO_FRACTION.sub("", string))
        for string in map(str, strings.tolist())
    ]
    return _make_index(integers, object)  # as floats, large ones would be rounded


def _make_index(values: Any, dtype: type) -> Index:
    return sys.modules["pandas"].Index(values, dtype)  # the caller's indexes have loaded pandas


def convert_to_floats(index: Index) -> Array:
    """Return a numeric `index` as float64, with NaN for each missing value."""
    floats: Array = index.to_numpy(np.float64, na_value=np.nan)
    return floats


def factorize_together(first: Index, second: Index) -> Any:
    """Return a code for each element of both indexes. Equal values, NaN included, share a code."""
    if first.dtype != second.dtype or first.nlevels != second.nlevels:
        # pandas would round int64 with uint64, and fails to append some other pairs of dtypes.
        kinds = {first.dtype.kind, second.dtype.kind}
        if "f" in kinds and kinds <= set("iuf"):  # ids that became floats were rounded likewise
            first, second = (_make_index(convert_to_floats(x), float) for x in (first, second))
        elif kinds not in ({"i"}, {"u"}):
            first, second = (x.to_flat_index().astype(object) for x in (first, second))
    return first.append(second).factorize()[0].reshape(2, -1)
