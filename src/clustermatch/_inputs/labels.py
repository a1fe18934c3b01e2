"""Single labels and arrays of distinct labels: their types, exact comparison and lookup."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from .._utils.arrays import Array
from .container_types import is_array_type, is_collection
from .conversion import convert_to_array
from .error_hints import BATCH_HINT, LABEL_COLUMN_HINT, MEMBER_LIST_HINT, RECORD_HINT
from .parameters import Parameter

Label: TypeAlias = int | float | str | bytes


def make_non_integer_error(parameter: Parameter, value: object) -> ValueError:
    return ValueError(
        f"{parameter.name} must hold discrete labels, but got fractional or infinite values such "
        f"as {value}, which look like scores. For scores of several classes take argmax over the "
        "class axis, for the probability of one class pass p > 0.5, and for a mask that was scaled "
        "by 255 pass np.rint(mask * 255). Resize masks with nearest-neighbor interpolation"
    )


def _make_label_type_error(parameter: Parameter, value: object) -> TypeError:
    hint = f"{RECORD_HINT}. Convert a value to a string only if all of it is one label"
    if parameter.holds_sample_labels and is_collection(value):
        if isinstance(value, list) or is_array_type(type(value)):
            hint = f"{BATCH_HINT}. {MEMBER_LIST_HINT}. {hint}"
        else:
            hint += f". {MEMBER_LIST_HINT}. {BATCH_HINT}"
    return TypeError(
        f"{parameter.name} must hold integers, booleans, str or bytes, but got an element of type "
        f"{type(value).__name__}, {value!r:.60}. {hint}"
    )


def to_builtin_label(value: Any, parameter: Parameter) -> Label | None:
    """Return `value` as a builtin label, or None if it is missing."""
    if type(value) is str or type(value) is int:
        return value
    if is_array_type(type(value)):  # a 0-d tensor, or a cell of a MATLAB cell array
        array = convert_to_array(value, parameter)
        if not array.size and array.dtype.kind == "U":
            return ""
        value = array.ravel()[0] if array.size == 1 else value
    if isinstance(value, (np.generic, np.ndarray)) and not value.ndim and value.dtype.kind != "M":
        value = value.tolist()
    elif hasattr(value, "as_py"):  # an Arrow scalar
        value = value.as_py()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, (str, bytes)):
        return value[:]  # a slice has the base type, even for an enum member
    if not isinstance(value, Number) or isinstance(value, complex):
        raise _make_label_type_error(parameter, value)
    number: Any = value
    if number != number:
        return None
    if abs(number) == math.inf or number != int(number):
        raise make_non_integer_error(parameter, number)
    return number if type(number) in (bool, float) else int(number)


def _get_label_type(label: object) -> str:
    """Return the name of the group of mutually comparable labels that `label` belongs to."""
    if isinstance(label, str):
        return "strings"
    return "bytes" if isinstance(label, bytes) else "numbers"


def check_single_label_type(
    labels: Iterable[Label], description: str, *, may_have_id_column: bool = False
) -> None:
    """Reject a mix of numbers, str and bytes, because 1 and "1" may or may not be one label."""
    labels_by_class = {type(label): label for label in labels}
    examples = {_get_label_type(label): label for label in labels_by_class.values()}
    if len(examples) > 1:
        received = " and ".join(f"{name} ({label!r:.60})" for name, label in examples.items())
        hint = "convert them all to one type"
        if may_have_id_column:
            hint = f"if a column holds sample ids, {LABEL_COLUMN_HINT}. If all are labels, {hint}"
        raise TypeError(f"{description} must have one label type, but mixes {received}; {hint}")


def sort_unique_labels(
    labels: Iterable[Label | None], parameter_name: str, *, may_have_id_column: bool = False
) -> list[Label]:
    """Return the distinct `labels` that are not missing, sorted."""
    unique_labels = [label for label in dict.fromkeys(labels) if label is not None]
    check_single_label_type(unique_labels, parameter_name, may_have_id_column=may_have_id_column)
    return sorted(unique_labels)


def check_comparable(
    query_label: object, label: object, query_name: str, labels_name: str, hint: str = ""
) -> None:
    """Raise TypeError if `query_label` has a type that can never equal `label`."""
    if _get_label_type(query_label) != _get_label_type(label):
        raise TypeError(
            f"{query_name} must have the label type of {labels_name}, which holds "
            f"{_get_label_type(label)} ({label!r:.60}), but got {_get_label_type(query_label)}; "
            f"pass {query_name} as {_get_label_type(label)}{hint}"
        )


def build_label_array(labels: Sequence[Any]) -> Array:
    """Return builtin `labels` of one label type in an array that holds each of them exactly."""
    types = set(map(type, labels))
    if types & {str, bytes}:
        return np.array(labels, object)
    if len(types) != 1 or int in types:
        labels = [int(label) for label in labels]
        minimum, maximum = min(labels, default=0), max(labels, default=0)
        if minimum >= -(2**63) and maximum < 2**63:
            return np.array(labels, np.int64)
        return np.array(labels, np.uint64 if minimum >= 0 and maximum < 2**64 else object)
    return np.array(labels)


def can_share_fixed_width(widths: Collection[int]) -> bool:
    """Return True if padding strings of these `widths` to the longest wastes little memory."""
    return max(widths) <= max(16, 2 * min(widths))


def get_string_width(dtype: np.dtype[Any]) -> int:
    """Return the number of characters of a fixed-width string `dtype`, or 0 for any other."""
    return {"U": dtype.itemsize // 4, "S": dtype.itemsize}.get(dtype.kind, 0)


def concatenate_labels(arrays: Sequence[Array]) -> Array:
    """Concatenate labels of one type exactly. NumPy would round int64 with uint64 or floats."""
    arrays = [array for array in arrays if len(array)] or arrays[:1]
    dtypes = {array.dtype for array in arrays}
    kinds = {dtype.kind for dtype in dtypes}
    is_lossless = kinds <= set("biuUS") and np.dtype(np.uint64) not in dtypes
    is_lossless |= len(kinds) == 1 and "T" not in kinds
    if len(dtypes) == 1 or (
        is_lossless and can_share_fixed_width([get_string_width(dtype) for dtype in dtypes])
    ):
        return np.concatenate(arrays)
    return build_label_array([label for array in arrays for label in array.tolist()])


class LabelIndex:
    """Finds labels in the sorted array `labels`, in time proportional to the number of queries.

    Labels other than integers are compared as Python objects. NumPy would round large numbers to
    compare them across dtypes, and compares some StringDType values incorrectly.
    """

    def __init__(self, labels: Array, labels_name: str) -> None:
        self._labels, self._labels_name = labels, labels_name
        self._integers = labels.astype(np.int64) if np.can_cast(labels.dtype, np.int64) else None

    @cached_property
    def _index_by_label(self) -> dict[Label, int]:
        return dict(zip(self._labels.tolist(), range(len(self._labels)), strict=True))

    def find_indices(self, query_labels: Array, query_name: str, hint: str = "") -> Array:
        """Return the index of each of `query_labels`, or -1."""
        if not len(query_labels) or not len(self._labels):
            return np.full(len(query_labels), -1)
        check_comparable(
            query_labels.item(0), self._labels.item(0), query_name, self._labels_name, hint
        )
        if self._integers is None or not np.can_cast(query_labels.dtype, np.int64):
            return np.fromiter(
                map(self._index_by_label.get, query_labels.tolist(), repeat(-1)), np.intp
            )
        indices = np.minimum(self._integers.searchsorted(query_labels), len(self._labels) - 1)
        return np.where(self._integers[indices] == query_labels, indices, -1)


def append_unmatched_label(classes: Array, ignored_labels: Iterable[object]) -> Array:
    """Append a label that is neither a class nor ignored, widening the dtype only as needed."""
    reserved_labels = {*classes.tolist(), *ignored_labels}
    first_class, last_class = classes.item(0), classes.item(-1)
    label: Any
    if isinstance(first_class, (str, bytes)):
        label = "unmatched" if isinstance(first_class, str) else b"unmatched"
        while label in reserved_labels:
            label += "_" if isinstance(first_class, str) else b"_"
        dtype = classes.dtype.kind if get_string_width(classes.dtype) else classes.dtype
        return np.append(classes, np.array(label, dtype))
    exceeds_int64 = classes.dtype == np.uint64 and last_class >= 2**63
    label = 2**64 - 1 if exceeds_int64 else -1
    while label in reserved_labels:
        label -= 1
    if classes.dtype == np.uint64 and not exceeds_int64:
        classes = classes.astype(np.int64)
    promoted_dtype = np.promote_types(classes.dtype, np.min_scalar_type(label))
    return np.append(classes, np.array(label, promoted_dtype))
