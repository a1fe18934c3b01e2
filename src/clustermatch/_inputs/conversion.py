"""Convert an array-like to an ndarray, without rounding a value or filling in a missing one."""

import struct
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from .._utils.arrays import Array
from .container_checks import (
    check_container,
    check_nested_containers,
    check_no_bit_patterns,
    make_container_error,
)
from .container_types import (
    get_library,
    has_string_type,
    is_array_type,
    is_frame,
    is_sparse,
    is_tensor,
)
from .dataframes import COLUMN_READERS, has_lossless_conversion
from .error_hints import BATCH_HINT, MEMBER_LIST_HINT
from .parameters import Parameter
from .tensors import copy_to_host, get_torch, stack_scalar_tensors

ArrayLike: TypeAlias = npt.ArrayLike | Sequence[Any]

_MAX_DIMENSIONS = 64  # NumPy's limit
_USER_DEFINED_DTYPE = 2  # the value of `dtype.isbuiltin` for a dtype such as bfloat16


class Column(NamedTuple):
    """The values of one argument, converted to arrays but not yet validated."""

    parameter: Parameter
    array: Array  # the values themselves, or their indices into `categories` (-1 if missing)
    categories: Array | None = None
    is_untyped: bool = False  # True for a Python sequence, which has no dtype of its own


def read_column(data: Any, parameter: Parameter) -> Column:
    """Read a container. Keep categorical codes if it has them or can compute them quickly."""
    column = _convert_to_column(data, parameter)
    if column.array.ndim or (hasattr(data, "__array__") and not has_string_type({type(data)})):
        return column
    raise make_container_error(data, parameter)


def convert_to_array(data: Any, parameter: Parameter) -> Array:
    """Return the values of `data`, in any number of dimensions. Missing ones may be masked."""
    return decode_categories(_convert_to_column(data, parameter))


def decode_categories(column: Column) -> Array:
    if column.categories is None:
        return column.array
    is_missing = column.array < 0
    values = column.categories[column.array] if len(column.categories) else column.array
    return np.ma.MaskedArray(values, is_missing) if is_missing.any() else values


def compute_if_dask(data: Any) -> Any:
    """Compute a Dask collection, whose `__array__` would drop a mask or an index."""
    return data.compute() if hasattr(type(data), "__dask_graph__") else data


def _convert_to_column(data: Any, parameter: Parameter) -> Column:
    if type(data) is np.ndarray and data.dtype.isbuiltin != _USER_DEFINED_DTYPE:
        return Column(parameter, data)
    if type(data) is list:
        return Column(parameter, _convert_sequence(data, parameter), is_untyped=True)
    library = get_library(data)
    if library != "torch":
        is_wrapper = library == "xarray" and not isinstance(data, Mapping)  # a Dataset is a mapping
        data = compute_if_dask(getattr(data, "data", data) if is_wrapper else data)
        check_container(data, parameter)
        library = get_library(data)
        if library in COLUMN_READERS and is_frame(data):
            return _convert_frame(data, library, parameter)
    try:
        values, categories = _extract_values(data, library)
    except MemoryError:
        raise
    except Exception as error:  # each library has its own exception types
        hint = "pass the values themselves, as a list or a NumPy array"
        raise TypeError(
            f"{parameter.name} must be convertible to an array, but converting type "
            f"{type(data).__name__} failed ({error}); "
            + (parameter.sparse_hint if parameter.sparse_hint and is_sparse(data) else hint)
        ) from error
    if categories is not None:
        return Column(parameter, np.asarray(values), convert_to_array(categories, parameter))
    if not isinstance(values, np.ndarray):
        # The slice of a lazy sequence may be another type of container, such as a tensor.
        if type(values) is not type(data) and is_array_type(type(values)):
            return _convert_to_column(values, parameter)
        return Column(parameter, _convert_sequence(values, parameter), is_untyped=not library)
    array = np.asarray(values)
    if not library:
        check_no_bit_patterns(data, array, parameter)
    if array.dtype.isbuiltin == _USER_DEFINED_DTYPE and np.can_cast(array.dtype, np.float32):
        array = array.astype(np.float32)
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        array = np.ma.MaskedArray(array, np.ma.getmask(values))
    return Column(parameter, array)


def _extract_values(data: Any, library: str) -> tuple[Any, Any]:
    """Return an array or a sequence from `data`, and the categories if that holds codes."""
    if library == "torch" and is_tensor(data):
        return copy_to_host(data), None
    if library == "cupy":  # its `__array__` raises, and DLPack to the host needs NumPy 2.1
        return data.get(), None
    if isinstance(data, Sequence) and not isinstance(data, (str, bytes)):
        with suppress(TypeError):  # a lazy sequence reads a slice much faster than its elements
            data = data if isinstance(data, list) else data[:]
        return data, None
    if library == "torch":
        raise TypeError("it yields samples, not labels")
    reader = COLUMN_READERS.get(library) if is_array_type(type(data)) else None
    result = reader(data) if reader else None
    return result or (np.asanyarray(data), None)


def _convert_frame(frame: Any, library: str, parameter: Parameter) -> Column:
    """Read `frame` by columns, because its own conversion would round integers beside floats."""
    if library == "pandas" and has_lossless_conversion(frame):
        return Column(parameter, frame.to_numpy())
    columns = [series for _, series in frame.items()] if library == "pandas" else list(frame)
    if len(columns) > 1:
        return Column(parameter, _convert_sequence(columns, parameter).T)
    column = _convert_to_column(columns[0] if columns else [], parameter)
    return column._replace(array=column.array[:, None])


def _convert_sequence(items: Sequence[Any], parameter: Parameter) -> Array:
    """Convert `items` like `np.array`, but use dtype object where that would change a value."""
    if (integers := _pack_integers(items)) is not None:
        return integers
    first_leaf = _get_first_leaf(items, parameter)
    if isinstance(first_leaf, (str, bytes)):
        return _build_array(items, object, parameter)
    types = set(map(type, items))
    if has_string_type(types):  # as in [None, "a"]
        return _build_array(items, object, parameter)
    if is_tensor(first_leaf) and types == {get_torch().Tensor}:
        stacked = stack_scalar_tensors(items)
        if stacked is not None:
            return stacked
    if any(map(is_array_type, types | {type(first_leaf)})):
        return _stack_batches([convert_to_array(item, parameter) for item in items], parameter)
    return _build_lossless_array(items, parameter)


def _pack_integers(items: Sequence[Any]) -> Array | None:
    """Read a flat sequence of int64 values, 3 to 7 times as fast as np.array; else return None."""
    if len(items) and type(items[0]) is int:
        with suppress(ValueError, TypeError):  # without iter(), bytearray would copy a raw buffer
            packed_bytes = bytearray(items if type(items) in (list, tuple) else iter(items))
            return np.frombuffer(packed_bytes, np.uint8).astype(np.int64)
        with suppress(struct.error, TypeError):
            return np.frombuffer(struct.Struct(f"{len(items)}q").pack(*items), np.int64)
    return None


def _get_first_leaf(items: Sequence[Any], parameter: Parameter) -> Any:
    first: Any = next(iter(items), None)
    for _ in range(_MAX_DIMENSIONS):
        if not isinstance(first, (list, tuple, deque)) or not first:
            return first
        first = first[0]
    raise ValueError(
        f"{parameter.name} must have at most {_MAX_DIMENSIONS} dimensions, but is nested more "
        "deeply, as is a list that contains itself; pass a list of values or of equal rows"
    )


def _stack_batches(batches: list[Array], parameter: Parameter) -> Array:
    """Stack `batches`. Going through lists maps masked values to None, and pads no string."""
    if all(batch.dtype.kind == "f" for batch in batches):  # these keep their dtype, with NaN
        return _build_lossless_array([np.ma.filled(batch, np.nan) for batch in batches], parameter)
    if any(np.ma.isMaskedArray(batch) or batch.dtype.kind in "UST" for batch in batches):
        return _convert_sequence([batch.tolist() for batch in batches], parameter)
    return _build_lossless_array(batches, parameter)


def _build_lossless_array(items: Sequence[Any], parameter: Parameter) -> Array:
    """Let NumPy infer the dtype, unless it converts numbers to strings or rounds an integer."""
    array = _build_array(items, None, parameter)
    if array.dtype.kind in "US":  # as for [[1], ["a"]]
        return np.array(items, object)
    if array.dtype == np.float64 and (is_large := np.isfinite(array) & (abs(array) >= 2**53)).any():
        objects = np.array(items, object)
        return array if set(map(type, objects[is_large])) == {float} else objects
    return array


def _build_array(items: Sequence[Any], dtype: type | None, parameter: Parameter) -> Array:
    try:
        array = np.array(items, dtype)
    except ValueError:
        check_nested_containers(items, 1, parameter)  # the hints below would flatten those
        message = f"{parameter.name} must have rows of equal length, but got ragged rows"
        if parameter.holds_sample_labels:
            message += f". {BATCH_HINT}. {MEMBER_LIST_HINT}"
        raise ValueError(message) from None
    check_nested_containers(items, array.ndim - 1, parameter)
    return array
