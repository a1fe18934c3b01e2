"""Recognize containers by their type. The libraries that define them are never imported."""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

MAX_INSPECTED_ELEMENTS = 100  # to select the hint of an error message

_KNOWN_LIBRARIES = {"cupy", "pandas", "polars", "pyarrow", "scipy", "torch", "xarray"}


def get_library(data: object) -> str:
    """Return the known library that defines the type of `data` or a base of it, or else ""."""
    data_type: type = type(data)
    return _find_library(data_type)


@lru_cache
def _find_library(data_type: type) -> str:
    for base in data_type.__mro__:
        if (name := base.__module__.partition(".")[0]) in _KNOWN_LIBRARIES:
            return name
    return ""


def get_type_name(data: object) -> str:
    """Return the name of the type of `data` with its top-level package, as in "modin DataFrame"."""
    return f"{type(data).__module__.partition('.')[0]} {type(data).__name__}"


def is_tensor(data: object) -> bool:
    return get_library(data) == "torch" and hasattr(data, "numpy")


def is_frame(data: object) -> bool:
    """Return True for a 2-D container with named columns, from any library.

    The test uses the type, because a Series also exposes its index values as attributes.
    """
    data_type: type = type(data)
    return _has_columns(data_type) and getattr(data, "ndim", 2) == 2


@lru_cache
def _has_columns(data_type: type) -> bool:
    has_headers = hasattr(data_type, "columns") or hasattr(data_type, "column_names")
    return has_headers and hasattr(data_type, "__len__")


@lru_cache
def is_image_type(data_type: type) -> bool:
    """Return True for the type of a Pillow image."""
    return hasattr(data_type, "getbands")


@lru_cache
def is_clustering_type(data_type: type) -> bool:
    """Return True for the type of an igraph or leidenalg clustering, which yields member lists."""
    return hasattr(data_type, "membership") and not is_array_type(data_type)


def is_sparse(data: object) -> bool:
    """Recognize a sparse matrix by its module, as in SciPy, or by its layout, as in torch."""
    return "sparse" in f"{type(data).__module__} {getattr(data, 'layout', '')}"


def is_array_type(data_type: type) -> bool:
    return hasattr(data_type, "__array__") and not issubclass(data_type, np.generic)


def has_string_type(types: set[type]) -> bool:
    return any(issubclass(data_type, (str, bytes)) for data_type in types)


def is_collection(value: object) -> bool:
    """Return True if `value` has elements of its own, and is not a string."""
    if isinstance(value, (str, bytes)):
        return False
    return isinstance(value, (Sequence, Set)) or getattr(value, "ndim", 0) > 0


def contains_collections(elements: Iterable[Any]) -> bool:
    return any(map(is_collection, islice(elements, MAX_INSPECTED_ELEMENTS)))
