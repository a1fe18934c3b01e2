"""Select the hints for indexes that are misaligned, or that differ in length."""

from typing import Any

import numpy as np

from .index_axes import Axis, Index, is_explicit_name, list_axes
from .index_rules import find_disagreement
from .index_values import (
    NUMERIC_TYPES,
    convert_to_floats,
    get_value_type,
    is_default_index,
    list_levels,
)

_BY_ID_HINT = (
    "If both indexes hold sample ids, not row numbers, follow the recipe "
    '"Pair samples by id" in docs/recipes.md'
)
_RASTER_HINT = (
    'If both indexes hold the coordinates of a grid, follow the recipe "Align rasters" in '
    "docs/recipes.md"
)


def select_alignment_hints(
    first: Axis, second: Axis, reordered: Index, names: tuple[str, str]
) -> list[str]:
    """Return the hints for two misaligned axes, the likeliest first.

    `reordered` is the index of `second`, in the level order of `first`.
    """
    by_position_hint = (
        "If the samples are already in the same order, pair them by position: pass the values of "
        f"{names[1]} without the index, as from to_numpy()"
    )
    hints = _select_recipe_hints([first, second])
    if _is_row_numbers(second.labels):
        hints.insert(0, by_position_hint)
    else:
        hints.append(by_position_hint)
        if _is_reversed(first.labels, reordered):
            hints.insert(0, "If one is the same grid in the opposite direction, reverse that axis")
    if not reordered.equals(second.labels):
        hints.insert(0, f"First give {names[1]} the level order of {names[0]} with reorder_levels")
    return hints


def select_length_hints(first: Any, second: Any) -> list[str]:
    """Return the hints for two arguments of different shapes, if their indexes can pair them."""
    if isinstance(first, (list, tuple)) and isinstance(second, (list, tuple)):
        return select_length_hints(first[0], second[0]) if first and second else []
    first_axes, second_axes = (list_axes(x, squeeze=False) for x in (first, second))
    if len(first_axes) != len(second_axes):
        first_axes, second_axes = list_axes(first), list_axes(second)
    if len(first_axes) != len(second_axes):
        return []
    axes: list[Axis] = []
    for pair in zip(first_axes, second_axes, strict=True):
        indexes = [axis.labels for axis in pair if axis.labels is not None]
        if len(set(map(len, indexes))) == 2 and not all(map(_is_row_numbers, indexes)):
            axes += pair
    return _select_recipe_hints(axes) if axes else []


def _select_recipe_hints(axes: list[Axis]) -> list[str]:
    """Point to the recipe that pairs the samples. Pairing by id fails on rounded coordinates."""
    if not any(map(_has_float_coordinates, axes)):
        return [_BY_ID_HINT]
    has_levels = any(get_value_type(axis.labels) == "tuple" for axis in axes)  # some may hold ids
    return [_RASTER_HINT, _BY_ID_HINT] if has_levels else [_RASTER_HINT]


def _has_float_coordinates(axis: Axis) -> bool:
    """Return True if `axis` holds floats, unless they are integer ids that became floats.

    pandas converts a column of integers to floats if one is missing.
    """
    for level in list_levels(axis.labels):
        if get_value_type(level) == "float":
            values = convert_to_floats(level)
            is_complete_dimension = axis.name is not None and not level.hasnans
            if is_complete_dimension or (values > np.floor(values)).any():
                return True
    return False


def _is_row_numbers(index: Index) -> bool:
    """Return True for an unnamed index 0, 1, 2, ..., which is very likely mere row numbers."""
    return not is_explicit_name(index.name) and is_default_index(index)


def _is_reversed(first: Index, second: Index) -> bool:
    """Return True if both indexes are numeric, and reversing one aligns them unambiguously."""
    is_numeric = {get_value_type(first), get_value_type(second)} <= NUMERIC_TYPES
    return is_numeric and first.is_unique and find_disagreement(first, second[::-1]) is None
