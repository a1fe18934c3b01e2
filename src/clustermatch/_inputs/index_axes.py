"""Read the axes of pandas and xarray objects: their names and their indexes."""

import re
from typing import Any, NamedTuple, TypeAlias

from .container_types import get_library

Index: TypeAlias = Any  # a pandas.Index


class Axis(NamedTuple):
    name: Any  # None unless it is an xarray dimension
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


def list_axes(data: Any, *, squeeze: bool = True) -> list[Axis]:
    """Return the axes of `data`. With `squeeze`, return only those longer than 1."""
    indexes = get_axis_indexes(data)
    names = data.dims if get_library(data) == "xarray" else [None] * len(indexes)
    return [
        Axis(names[axis], index)
        for axis, index in enumerate(indexes)
        if not squeeze or (data.shape[axis] if index is None else len(index)) > 1
    ]


def is_explicit_name(name: Any) -> bool:
    """Return False for None, and for xarray's automatic names dim_0, dim_1, ..."""
    return name is not None and not (isinstance(name, str) and re.fullmatch(r"dim_\d+", name))
