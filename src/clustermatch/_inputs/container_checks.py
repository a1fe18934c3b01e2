"""Reject containers that NumPy would convert to something other than their values."""

from collections.abc import Mapping, Sequence, Set, ValuesView
from typing import Any

import numpy as np

from .container_types import contains_collections, get_type_name, is_array_type, is_frame, is_sparse
from .dataframes import get_headers
from .error_hints import LABEL_COLUMN_HINT, MEMBER_LIST_HINT, ONE_HOT_VOID_HINT
from .parameters import Parameter


def check_container(data: Any, parameter: Parameter) -> None:
    """Raise if `data` is a mapping, a set, or a frame that is invalid for `parameter`."""
    if isinstance(data, (Mapping, Set)):  # NumPy would read some of these as a sequence of keys
        raise make_container_error(data, parameter)
    if is_frame(data):
        _check_frame(data, parameter)


def check_nested_containers(rows: Sequence[Any], depth: int, parameter: Parameter) -> None:
    """Apply `check_container` to what NumPy has unpacked within `depth` levels of `rows`."""
    if not depth:
        return
    for row_type in set(map(type, rows)) - {list, tuple, np.ndarray}:
        check_container(next(row for row in rows if type(row) is row_type), parameter)
    if depth > 1:
        nested_rows = [item for row in rows if isinstance(row, Sequence) for item in row]
        check_nested_containers(nested_rows, depth - 1, parameter)


def _check_frame(frame: Any, parameter: Parameter) -> None:
    """Reject a frame of several columns as labels, and any frame that has no array conversion."""
    is_convertible = is_array_type(type(frame))
    if parameter.holds_sample_labels and len(headers := get_headers(frame)) > 1:
        header_text = ", ".join(f"{header!r:.60}" for header in headers[:20])
        hint = LABEL_COLUMN_HINT
        if is_convertible:
            hint += (
                ". If each column is a class, the same in every batch, pass "
                f"np.argmax(np.asarray(table), axis=1). {ONE_HOT_VOID_HINT}. Only if every element "
                "is a label, as in a mask, pass np.asarray(table)"
            )
        raise ValueError(
            f"{parameter.name} must have one column, but got a table of {len(headers):,} columns, "
            f"starting with {header_text}; {hint}"
        )
    if not is_convertible:  # NumPy would iterate over it, which yields its headers or its records
        raise TypeError(
            f"{parameter.name} must be convertible to an array, but got a {get_type_name(frame)}; "
            "convert it to a pandas frame first, as with to_pandas()"
        )


def make_container_error(data: Any, parameter: Parameter) -> TypeError:
    """Return the error for `data` that is not an ordered container of values."""
    return TypeError(
        f"{parameter.name} must be a list, array, Series or tensor, but got type "
        f"{type(data).__name__}; {_select_container_hint(data, parameter)}"
    )


def _select_container_hint(data: Any, parameter: Parameter) -> str:
    if parameter.sparse_hint and is_sparse(data):
        return parameter.sparse_hint
    if not isinstance(data, (Mapping, Set, ValuesView)):
        return "pass its values in order, as a list or a dense array"
    hint = parameter.mapping_hint
    # Only a dict's values are inspected: another mapping, such as an .npz file, would load them.
    is_mapping = isinstance(data, Mapping)
    can_inspect = isinstance(data, dict) or not is_mapping
    if can_inspect and not contains_collections(data.values() if isinstance(data, dict) else data):
        return hint
    if parameter.holds_sample_labels:
        hint += f". {MEMBER_LIST_HINT}"
    if is_mapping:
        hint = (
            "if it holds named arrays, as an .npz file does, select the one array for "
            f"{parameter.name} by its key. Otherwise, {hint}"
        )
    return hint
