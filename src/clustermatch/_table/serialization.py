"""Convert a table to and from a state dict of builtins. Every release must read format 1."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._inputs.label_set import IGNORE_LABEL, LabelSet
from .._inputs.labels import (
    build_label_array,
    check_single_label_type,
    get_string_width,
    sort_unique_labels,
    to_builtin_label,
)
from .._inputs.numeric import read_numbers, select_count_dtype
from .._inputs.parameters import COUNTS, Parameter
from .._utils.arrays import Array
from .._utils.coo import CooMatrix
from .contingency_table import ContingencyTable, compress_table

FORMAT_VERSION = 1
_MAX_STRING_WIDTH = 1 << 20  # characters; a valid state never pads its labels beyond this


def serialize_table(table: ContingencyTable, ignore: LabelSet) -> dict[str, Any]:
    state: dict[str, Any] = {"format": FORMAT_VERSION, "ignore_label": list(ignore.members)}
    for key, labels in ("classes", table.classes), ("clusters", table.clusters):
        state[key] = labels.tolist()
        is_portable = (
            labels.dtype.kind != "T" and get_string_width(labels.dtype) <= _MAX_STRING_WIDTH
        )
        state[f"{key}_dtype"] = labels.dtype.str if is_portable else "|O"
    rows, cols, counts = table.entries
    return state | {"rows": rows.tolist(), "cols": cols.tolist(), "counts": counts.tolist()}


@contextmanager
def translate_state_errors(state: Any) -> Iterator[None]:
    """Check the format version of `state`, and report errors in the block as an invalid state."""
    if not isinstance(state, Mapping):
        raise TypeError(
            f"state must be the dict that to_dict() returned, but got type {type(state).__name__}"
        )
    version = state.get("format")
    if type(version) is int and version > FORMAT_VERSION:
        raise ValueError(
            f"state must have format {FORMAT_VERSION} for this release, but got the newer format "
            f"{version}; upgrade clustermatch-metrics"
        )
    try:
        check_state(
            type(version) is int and version == FORMAT_VERSION,
            f"no valid format: expected {FORMAT_VERSION}, but got {version!r:.60}",
        )
        yield
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        cause = f"no key {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"state is invalid ({cause}); pass it exactly as it was stored") from None


def check_state(condition: Any, message: str) -> None:
    if not condition:
        raise ValueError(message)


def deserialize_table(state: Mapping[str, Any]) -> tuple[ContingencyTable, LabelSet]:
    """Invert `serialize_table`. Call it inside `translate_state_errors`."""
    classes, clusters = _read_labels(state, "classes"), _read_labels(state, "clusters")
    ignore = LabelSet(state["ignore_label"], IGNORE_LABEL)
    # `compute_mask` is too strict here: a stored table may hold a float class that it would drop
    # after rounding, or integer classes with a boolean `ignore_label`.
    check_single_label_type(ignore.labels[:1] + classes[:1].tolist(), "ignore_label with classes")
    check_state(set(ignore.labels).isdisjoint(state["classes"]), "classes overlaps ignore_label")
    column_count = len(clusters) + 1  # including the column of missing predictions
    rows = read_indices(state, "rows", 0, len(classes))
    cols = read_indices(state, "cols", 0, column_count)
    check_state(set(map(type, state["counts"])) <= {int, float}, "counts must be numbers")
    counts = read_numbers(state["counts"], COUNTS)
    lengths = len(rows), len(cols), len(counts)
    check_state(
        len(set(lengths)) == 1, f"rows, cols and counts must have equal lengths, but have {lengths}"
    )
    check_state((counts > 0).all(), f"counts must be positive, but got {counts.min(initial=1)}")
    entries = CooMatrix(rows, cols, counts.astype(select_count_dtype(counts)))
    is_sorted = (np.diff(entries.to_linear_indices(column_count)) > 0).all()
    check_state(is_sorted, "rows and cols must be sorted, without duplicate entries")
    table = compress_table(classes, clusters, entries)
    label_counts = len(table.classes), len(table.clusters)
    check_state(label_counts == (len(classes), len(clusters)), "every label must have an entry")
    return table, ignore


def read_indices(state: Mapping[str, Any], key: str, start: int, stop: int) -> Array:
    check_state(set(map(type, state[key])) <= {int}, f"{key} must be integers")
    indices = np.array(state[key], np.intp)
    check_state(
        ((start <= indices) & (indices < stop)).all(), f"{key} must be in range({start}, {stop})"
    )
    return indices


def _read_labels(state: Mapping[str, Any], key: str) -> Array:
    values, dtype_string, parameter = state[key], state[f"{key}_dtype"], Parameter(key)
    sorted_values = sort_unique_labels([to_builtin_label(x, parameter) for x in values], key)
    check_state(sorted_values == values, f"{key} must be sorted, distinct and not missing")
    check_state(
        re.fullmatch(r"[<>|](O|[biufUS]\d{1,8})", dtype_string),
        f"unknown {key}_dtype {dtype_string!r:.60}",
    )
    dtype = np.dtype(dtype_string)
    if get_string_width(dtype) > _MAX_STRING_WIDTH:
        check_state(get_string_width(dtype) == max(map(len, values)), f"{key}_dtype is too wide")
    if get_string_width(dtype) and dtype.itemsize * len(values) > 1 << 28:
        dtype = np.dtype(object)  # so that one long label does not pad all the others
    with np.errstate(all="ignore"):  # the next check detects a cast that changes a label
        labels = build_label_array(sorted_values).astype(dtype)
    check_state(labels.tolist() == values, f"{key} must fit {key}_dtype")
    return labels
