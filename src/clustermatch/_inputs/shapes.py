"""Give the arguments of one call the same shape, or raise with the hints that can apply."""

from itertools import islice
from typing import Any

from .._utils.arrays import Array
from .container_types import MAX_INSPECTED_ELEMENTS, contains_collections, has_string_type
from .error_hints import (
    GRID_POSITION_HINT,
    LABEL_COLUMN_HINT,
    MEMBER_LIST_HINT,
    ONE_HOT_VOID_HINT,
    RGB_HINT,
)
from .index_hints import select_length_hints
from .parameters import Parameter

_LAYOUT_HINT = "pass one value for each sample, in the same layout"


def reshape_like_y_true(
    array: Array, y_true: Array, parameter: Parameter, arguments: tuple[Any, Any]
) -> Array:
    """Give `array` the shape of `y_true`. The two may differ only in axes of length 1.

    `arguments` are the objects that `y_true` and `array` were read from, with any indexes.
    """
    if array.shape == y_true.shape:
        return array
    if y_true.squeeze().shape == array.squeeze().shape:
        return array.reshape(y_true.shape)
    hint = _LAYOUT_HINT
    if parameter.holds_sample_labels:
        hint = _select_shape_hint(y_true.squeeze(), array.squeeze())
    raise ValueError(
        f"{parameter.name} must have the shape of y_true, {y_true.shape}, but got shape "
        f"{array.shape}; " + ". ".join([hint, *select_length_hints(*arguments)])
    )


def _select_shape_hint(y_true: Array, y_pred: Array) -> str:
    arrays = y_true, y_pred
    if any(array.ndim < 2 and contains_collections(array.flat) for array in arrays):
        return f"{_LAYOUT_HINT}. {MEMBER_LIST_HINT}"
    if hint := (
        _select_extra_axis_hint(y_pred, y_true, "y_pred")
        or _select_extra_axis_hint(y_true, y_pred, "y_true")
    ):
        return hint
    hint = _LAYOUT_HINT
    if any(array.ndim == 2 and _may_be_sample_ids(array) for array in arrays):
        hint += f". {MEMBER_LIST_HINT}"  # member lists of equal length form a 2-D array
    if any(array.shape[1:] in ((2,), (3,)) for array in arrays):
        hint += f". If a column holds sample ids, {LABEL_COLUMN_HINT}"
    return hint


def _select_extra_axis_hint(array: Array, other: Array, parameter_name: str) -> str:
    """Return how to remove the one axis that `array` has beyond `other`, or "" if there is none."""
    shape = array.shape
    extra_lengths = [
        shape[axis] for axis in range(len(shape)) if shape[:axis] + shape[axis + 1 :] == other.shape
    ]
    if not extra_lengths or has_string_type(
        set(map(type, islice(array.flat, MAX_INSPECTED_ELEMENTS)))
    ):
        return ""
    hint = (
        f"if {parameter_name} holds logits or one-hot rows, take argmax over its class axis. "
        + ONE_HOT_VOID_HINT
    )
    if extra_lengths[0] in (3, 4):
        hint += f". If it is an RGB mask, put its channels last and {RGB_HINT}"
    if array.ndim != 2:
        return hint
    if array.dtype.kind in "iu" and shape[:1] == other.shape:
        hint += f". {GRID_POSITION_HINT}"
    # Logits are floats, and one-hot rows are mostly wider than a table of ids and labels.
    if array.dtype.kind in "bf" or extra_lengths[0] > 3:
        return f"{hint}. If it is a table with a column of labels instead, {LABEL_COLUMN_HINT}"
    return f"if {parameter_name} is a table, {LABEL_COLUMN_HINT}. Otherwise, {hint}"


def _may_be_sample_ids(matrix: Array) -> bool:
    """Return True if the top left block of `matrix` has no fractional and no duplicate value."""
    values = matrix[:MAX_INSPECTED_ELEMENTS, :MAX_INSPECTED_ELEMENTS].ravel().tolist()
    has_fractions = any(isinstance(value, float) and not value.is_integer() for value in values)
    return not has_fractions and len(set(map(str, values))) == len(values) > 0
