"""Reject pandas and xarray arguments whose axes contradict pairing the samples by position.

This module pairs the axes of the arguments. `index_rules` decides whether two indexes are
misaligned, and `index_hints` selects the fix that the error names.
"""

from itertools import combinations
from typing import Any

from .index_axes import Axis, is_explicit_name, list_axes, may_have_index
from .index_hints import select_alignment_hints
from .index_rules import find_misaligned_position
from .index_values import are_equal, is_default_index, reorder_levels


def check_index_alignment(arguments: dict[str, Any]) -> None:
    """Raise ValueError if two of `arguments`, by parameter name, are misaligned."""
    for names in combinations([name for name in arguments if may_have_index(arguments[name])], 2):
        _check_argument_alignment(arguments[names[0]], arguments[names[1]], names)


def _check_argument_alignment(first: Any, second: Any, names: tuple[str, str]) -> None:
    if isinstance(first, (list, tuple)) and isinstance(second, (list, tuple)):
        for batches in zip(first, second, strict=False):
            check_index_alignment(dict(zip(names, batches, strict=True)))
        return
    first_axes, second_axes = list_axes(first), list_axes(second)
    for first_axis, second_axis in zip(first_axes, second_axes, strict=False):
        if _is_transposed(first_axis, second_axis, second_axes):
            first_names, second_names = ([x.name for x in y] for y in (first_axes, second_axes))
            raise ValueError(
                f"{names[0]} and {names[1]} must have the same axis order, but the names or "
                f"indexes of their axes {first_names} and {second_names} differ in order; "
                f"transpose one. To pair by position instead, pass {names[1]}.to_numpy()"
            )
    for first_axis, second_axis in zip(first_axes, second_axes, strict=False):
        _check_axis_alignment(first_axis, second_axis, names)


def _is_transposed(axis: Axis, counterpart: Axis, other_axes: list[Axis]) -> bool:
    """Return True if `axis`, by its name or else its index, is not at `counterpart`'s position."""
    if len(other_axes) < 2:
        return False
    if is_explicit_name(axis.name) and axis.name in [other.name for other in other_axes]:
        return bool(axis.name != counterpart.name)
    if axis.labels is None or is_default_index(axis.labels):
        return False
    equal_axes = [
        x for x in other_axes if x.labels is not None and are_equal(axis.labels, x.labels)
    ]
    return bool(equal_axes) and all(other is not counterpart for other in equal_axes)


def _check_axis_alignment(first_axis: Axis, second_axis: Axis, names: tuple[str, str]) -> None:
    first, second = first_axis.labels, second_axis.labels
    if first is None or second is None:
        return
    reordered = second
    if first.nlevels == second.nlevels > 1:
        if first.names == second.names and are_equal(first, second):
            return
        reordered = reorder_levels(second, first)
    if are_equal(first, reordered):
        return
    position = find_misaligned_position(first, reordered)
    if position is None:
        return
    dimensions = dict.fromkeys(
        repr(x.name) for x in (first_axis, second_axis) if x.name is not None
    )
    location = f" in dimension {' against '.join(dimensions)}" if dimensions else ""
    first_id, second_id = (x[position : position + 1].tolist()[0] for x in (first, second))
    raise ValueError(
        f"{names[0]} and {names[1]} have misaligned indexes{location}: expected the same value at "
        f"position {position}, but {names[0]} has {first_id!r:.60} and {names[1]} has "
        f"{second_id!r:.60}. "
        + ". ".join(select_alignment_hints(first_axis, second_axis, reordered, names))
    )
