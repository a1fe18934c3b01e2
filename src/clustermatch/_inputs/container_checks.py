"""Reject containers that NumPy would convert to something other than their values."""

from collections.abc import Mapping, Sequence, Set, ValuesView
from typing import Any

import numpy as np

from .._utils.arrays import Array
from .container_types import (
    contains_collections,
    get_type_name,
    is_array_type,
    is_clustering_type,
    is_frame,
    is_image_type,
    is_sparse,
)
from .dataframes import get_headers
from .error_hints import (
    GRID_POSITION_HINT,
    LABEL_COLUMN_HINT,
    MEMBER_LIST_HINT,
    ONE_HOT_VOID_HINT,
    RGB_HINT,
)
from .parameters import Parameter


def check_container(data: Any, parameter: Parameter) -> None:
    """Raise if the type of `data` shows that its array would not hold what `parameter` needs."""
    data_type: type = type(data)
    if isinstance(data, (Mapping, Set)):  # NumPy would read some of these as a sequence of keys
        raise make_container_error(data, parameter)
    if is_frame(data):
        _check_frame(data, parameter)
    elif is_image_type(data_type):
        _check_image(data, parameter)
    elif is_clustering_type(data_type):
        raise TypeError(
            f"{parameter.name} must hold one value for each sample, but got a clustering of type "
            f"{data_type.__name__}, which holds member lists; if each sample is in exactly one "
            "cluster, pass its .membership"
        )


def check_no_bit_patterns(data: Any, array: Array, parameter: Parameter) -> None:
    """Reject floats that became integers in `array`, as Paddle's bfloat16 and float8 do."""
    dtype = getattr(data, "dtype", array.dtype)
    if array.dtype.kind in "iu" and not isinstance(dtype, np.dtype) and "float" in str(dtype):
        raise TypeError(
            f"{parameter.name} must have a dtype that NumPy can read, but got {dtype}, which "
            f'converts to its bit patterns as {array.dtype}; pass its .astype("float32")'
        )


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
                f"np.argmax(np.asarray(table), axis=1). {ONE_HOT_VOID_HINT}. "
                f"{GRID_POSITION_HINT}. Only if every element is a label, as in a mask, pass "
                "np.asarray(table)"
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


def _check_image(image: Any, parameter: Parameter) -> None:
    """Reject a Pillow image of several bands, in which each band would count as a sample."""
    bands = image.getbands()
    if len(bands) == 1:
        return
    hint = (
        "if one band holds the values, as in a grayscale mask, select it, as with "
        f"image.getchannel({bands[0]!r})"
    )
    if parameter.holds_sample_labels and len(bands) > 2:
        hint += f". If the colors are the labels, {RGB_HINT}, and a void color likewise"
        if "K" in bands:  # the ids would omit the fourth band
            hint += ', where mask is image.convert("RGB")'
    raise ValueError(
        f"{parameter.name} must have one value for each pixel, but got an image with the bands "
        f"{bands}; {hint}"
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
