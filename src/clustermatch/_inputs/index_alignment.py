"""Reject pandas and xarray arguments whose indexes contradict pairing the samples by position.

An index *identifies* its samples if it is named or not numeric. Two such indexes must be equal
element by element. Two kinds of index get a weaker check, which raises only if a value that both
indexes hold is at different positions:

- An unnamed numeric index, which may be mere row numbers.
- Float coordinates, because rounding makes equal grids differ.
"""

import re
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .container_types import get_library

Index: TypeAlias = Any  # a pandas.Index

# The value type of an index, by pandas' `inferred_type`.
_VALUE_TYPES = {
    **dict.fromkeys(["boolean", "integer", "integer-na"], "integer"),
    **dict.fromkeys(["decimal", "floating", "mixed-integer-float"], "float"),
    **{name: name for name in ("bytes", "datetime64", "period", "string", "timedelta64")},
}
_NUMERIC_TYPES = {"integer", "float"}

_BY_ID_HINT = (
    'if both indexes hold sample ids, follow the recipe "Pair samples by id" in docs/recipes.md'
)


class _Axis(NamedTuple):
    name: Any  # None unless it is a named xarray dimension
    labels: Index | None


def may_have_index(data: Any) -> bool:
    """Return True if `data`, or its first batch, can have an index or named dimensions."""
    first = data[0] if isinstance(data, (list, tuple)) and data else data
    return hasattr(first, "loc") or hasattr(first, "dims")


def get_axis_indexes(data: Any) -> list[Index | None]:
    """Return the index of each axis of `data`, or an empty list if its type has no indexes."""
    library = get_library(data)
    if library == "xarray":
        # Unlike `get_index`, this works with coordinates that a transform computes.
        coordinates = data.coords.variables if hasattr(type(data), "coords") else {}
        variables = [coordinates.get(name) for name in data.dims]
        return [x.to_index() if x is not None and x.ndim == 1 else None for x in variables]
    if library == "pandas":
        return getattr(data, "axes", [])
    axes = data.axes if hasattr(type(data), "axes") else []  # as in modin
    return [index if get_library(index) == "pandas" else None for index in axes]


def check_index_alignment(arguments: dict[str, Any]) -> None:
    """Raise ValueError if two of `arguments`, by parameter name, are misaligned."""
    for names in combinations([name for name in arguments if may_have_index(arguments[name])], 2):
        _check_pair(arguments[names[0]], arguments[names[1]], names)


def _check_pair(first: Any, second: Any, names: tuple[str, str]) -> None:
    if isinstance(first, (list, tuple)) and isinstance(second, (list, tuple)):
        for batches in zip(first, second, strict=False):
            check_index_alignment(dict(zip(names, batches, strict=True)))
        return
    first_axes, second_axes = _list_axes(first), _list_axes(second)
    for first_axis, second_axis in zip(first_axes, second_axes, strict=False):
        if _is_transposed(first_axis, second_axis, second_axes):
            first_names, second_names = ([x.name for x in y] for y in (first_axes, second_axes))
            raise ValueError(
                f"{names[0]} and {names[1]} must have the same axis order, but the names or "
                f"indexes of their axes {first_names} and {second_names} differ in order; "
                f"transpose one. To pair by position instead, pass {names[1]}.to_numpy()"
            )
    for first_axis, second_axis in zip(first_axes, second_axes, strict=False):
        if first_axis.labels is not None and second_axis.labels is not None:
            _check_indexes(first_axis.labels, second_axis.labels, names)


def _list_axes(data: Any) -> list[_Axis]:
    """Return the axes of `data` that are longer than 1."""
    indexes = get_axis_indexes(data)
    names = data.dims if get_library(data) == "xarray" else [None] * len(indexes)
    return [
        _Axis(names[axis] if _is_explicit_name(names[axis]) else None, index)
        for axis, index in enumerate(indexes)
        if data.shape[axis] > 1
    ]


def _is_explicit_name(name: Any) -> bool:
    """Return False for None, and for xarray's automatic names dim_0, dim_1, ..."""
    return name is not None and not (isinstance(name, str) and re.fullmatch(r"dim_\d+", name))


def _is_transposed(axis: _Axis, counterpart: _Axis, other_axes: list[_Axis]) -> bool:
    """Return True if `axis`, by its name or else its index, is not at `counterpart`'s position."""
    if axis.name is not None and axis.name in [other.name for other in other_axes]:
        return bool(axis.name != counterpart.name)
    if len(other_axes) < 2 or axis.labels is None or _is_default_index(axis.labels):
        return False
    equal_axes = [
        x for x in other_axes if x.labels is not None and _are_equal(axis.labels, x.labels)
    ]
    return bool(equal_axes) and all(other is not counterpart for other in equal_axes)


def _check_indexes(first: Index, second: Index, names: tuple[str, str]) -> None:
    reordered = second
    if first.nlevels == second.nlevels > 1:
        if first.names == second.names and _are_equal(first, second):
            return
        reordered = _reorder_levels(second, first)
    if _are_equal(first, reordered):
        return
    position = _find_misaligned_position(first, reordered)
    if position is None:
        return
    hints = [
        _BY_ID_HINT,
        "if the samples are already in the same order, pair them by position: pass the values of "
        f"{names[1]} without the index, as from to_numpy()",
    ]
    if _is_default_index(second) and not _identifies_samples(second):  # probably row numbers
        hints.reverse()
    elif _have_opposite_directions(first, reordered):
        hints.insert(0, "if one is the same grid in the opposite direction, reverse that axis")
    if not reordered.equals(second):
        hints.insert(0, f"first give {names[1]} the level order of {names[0]} with reorder_levels")
    first_id, second_id = (x[position : position + 1].tolist()[0] for x in (first, second))
    raise ValueError(
        f"{names[0]} and {names[1]} have misaligned indexes: expected the same id at position "
        f"{position}, but {names[0]} has {first_id!r:.60} and {names[1]} has {second_id!r:.60}. "
        + ". ".join(hint[0].upper() + hint[1:] for hint in hints)
    )


def _find_misaligned_position(first: Index, second: Index) -> int | None:
    """Return a position that shows two unequal indexes to be misaligned, or None."""
    if not (_identifies_samples(first) and _identifies_samples(second)):
        if _exceeds_default_index(first, second) or _exceeds_default_index(second, first):
            return None
        first, second = _convert_to_common_type(first, second)
        value_types = {_get_value_type(first), _get_value_type(second)}
        if value_types == {"float"}:
            return _find_misaligned_coordinate(first, second)
        if None in value_types or value_types <= _NUMERIC_TYPES:
            return _find_moved_value(first, second)
        return None  # a number never equals a value of another type
    if first.nlevels != second.nlevels:
        return 0
    has_float_level = False
    for level in range(first.nlevels):
        pair = _convert_to_common_type(*(x.get_level_values(level) for x in (first, second)))
        value_types = set(map(_get_value_type, pair))
        if "float" in value_types and value_types <= _NUMERIC_TYPES:
            position, has_float_level = _find_misaligned_coordinate(*pair), True
        else:
            position = _find_first_difference(*pair)
        if position is not None:
            return position
    return _find_moved_value(first, second) if has_float_level and first.nlevels > 1 else None


def _get_categories(index: Index) -> Index:
    """Return the categories of a CategoricalIndex, or any other `index` itself."""
    return getattr(index, "categories", index)


def _get_value_type(index: Index) -> str | None:
    """Return an entry of `_VALUE_TYPES`, "tuple" for a MultiIndex, or None for any other index."""
    if index.nlevels > 1:
        return "tuple"
    return _VALUE_TYPES.get(_get_categories(index).inferred_type)


def _identifies_samples(index: Index) -> bool:
    return _is_explicit_name(index.name) or _get_value_type(index) not in _NUMERIC_TYPES


def _is_default_index(index: Index) -> bool:
    """Return True if `index` is 0, 1, 2, ..."""
    if index.dtype.kind not in "iu" or index.hasnans:
        return False
    return bool((index == np.arange(len(index))).all())


def _are_equal(first: Index, second: Index) -> bool:
    # pandas compares indexes of different dtypes as objects, so test one element before all.
    may_be_equal = first.dtype == second.dtype or first[:1].equals(second[:1])
    return bool(may_be_equal and first.equals(second))


def _reorder_levels(index: Index, reference: Index) -> Index:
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


def _convert_to_common_type(first: Index, second: Index) -> tuple[Index, Index]:
    """Convert ids that one index holds as strings, as after a CSV file, to the other's type."""
    return _parse_strings(first, second), _parse_strings(second, first)


def _parse_strings(index: Index, reference: Index) -> Index:
    """Return `index` in the value type of `reference` if it holds strings that all parse."""
    value_type = _get_value_type(reference)
    if _get_value_type(index) != "string" or value_type in ("string", "tuple", None):
        return index
    if value_type == "bytes":
        return index.map(str.encode, na_action="ignore")
    dtype = {"integer": np.int64, "float": np.float64}.get(value_type)
    dtype = dtype or _get_categories(reference).dtype
    with suppress(OverflowError, TypeError, ValueError):
        index[:1].astype(dtype)  # most strings fail here, without a pass over the whole index
        return index.astype(dtype)
    return index


def _exceeds_default_index(index: Index, other: Index) -> bool:
    """Return True if `other` is 0, 1, 2, ..., and a sample of `index` has a value outside it.

    `index` is then no permutation of `other`, which saves a comparison of all their values.
    """
    if not _is_default_index(other):
        return False
    sampled_values = _parse_strings(index[:: -1 - len(index) // 32], other)
    # Whatever equals a small integer also hashes to it.
    return any(hash(value) not in range(len(other)) for value in sampled_values)


def _factorize_together(first: Index, second: Index) -> Any:
    """Return a code for each element of both indexes. Equal values, NaN included, share a code."""
    if {first.dtype.kind, second.dtype.kind} == {"i", "u"}:  # pandas would round them to floats
        first = first.astype(object)
    return first.append(second).factorize()[0].reshape(2, -1)


def _find_first_difference(first: Index, second: Index) -> int | None:
    if _are_equal(first, second):
        return None
    first_codes, second_codes = _factorize_together(first, second)
    differs = first_codes != second_codes
    return int(differs.argmax()) if differs.any() else None


def _find_moved_value(first: Index, second: Index) -> int | None:
    """Return the position in `first` of a value that `second` holds elsewhere, or None."""
    if _are_equal(first, second):
        return None
    first_codes, second_codes = _factorize_together(first, second)
    is_moved = first_codes != second_codes
    # The default index may be mere row numbers, and duplicates may be the result of a lookup. For
    # those, a shared value proves nothing, but a permutation of all values does.
    if any(_is_default_index(index) or not index.is_unique for index in (first, second)):
        is_moved &= np.array_equal(np.sort(first_codes), np.sort(second_codes))
    else:
        is_moved[is_moved] = np.isin(first_codes[is_moved], second_codes)
    return int(is_moved.argmax()) if is_moved.any() else None


def _find_misaligned_coordinate(first: Index, second: Index) -> int | None:
    return 0 if _have_opposite_directions(first, second) else _find_moved_value(first, second)


def _have_opposite_directions(first: Index, second: Index) -> bool:
    """Return True if both indexes are numeric and monotonic, and exactly one increases."""
    if not {_get_value_type(first), _get_value_type(second)} <= _NUMERIC_TYPES:
        return False
    directions = [x.is_monotonic_increasing - x.is_monotonic_decreasing for x in (first, second)]
    return bool(directions[0] * directions[1] < 0)
