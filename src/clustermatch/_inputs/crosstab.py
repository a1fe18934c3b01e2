"""Read the input of `from_counts`, and convert each non-zero entry to one weighted sample."""

import re
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np

from .._utils.arrays import Array
from .container_types import get_library, get_type_name, has_string_type, is_array_type, is_frame
from .conversion import Column, compute_if_dask, convert_to_array, read_column
from .dataframes import COLUMN_READERS, get_headers
from .encoding import EncodedLabels, encode_labels
from .index_axes import get_axis_indexes
from .numeric import read_weights
from .parameters import CLASSES, CLUSTERS, COUNTS, Parameter
from .samples import Samples

_MARGIN_PATTERN = r"\s*(All|(?i:((grand|row|column)[\s_]*)?(totals?|sum)))\s*"
_SAVED_INDEX_HEADERS = "", "Unnamed: 0", "row_0", "index"  # from pandas, for an unnamed index
_NUMBER_PATTERN = r"-?\d+(\.\d*)?"
# The header that a missing label gets in a pivot table, or in a table read from a file.
_MISSING_PATTERN = r"|null|nan|NaN|<NA>|Unnamed: \d+|_duplicated_\d+"
_LONG_FORMAT_HINT = (
    "If each row is a class, a cluster and a count, pass those columns to update() as y_true, "
    "y_pred and sample_weight"
)


def read_crosstab(table: Any, classes: Any, clusters: Any) -> Samples:
    table, axis_labels = _split_counts_and_labels(compute_if_dask(table), classes, clusters)
    sparse = table.tocoo() if hasattr(table, "tocoo") else None
    counts, dtype = read_weights(table if sparse is None else sparse.data, COUNTS)
    shape = counts.shape if sparse is None else sparse.shape
    if len(shape) != 2:
        raise ValueError(
            f"counts must be a 2-D matrix of classes by clusters, but got shape {shape}"
        )
    row_labels, column_labels = axis_labels or (None, None)
    if classes is None or clusters is None:
        _check_no_named_margins(row_labels if classes is None else None)
        _check_no_named_margins(column_labels if clusters is None else None)
        _check_no_summed_margins(counts, row_labels, column_labels)
    if sparse is None:
        rows, cols = np.divmod(np.flatnonzero(counts != 0), max(shape[1], 1))
        counts = counts[rows, cols]
    else:
        rows, cols = sparse.row, sparse.col
    y_true = _encode_axis(rows, row_labels if classes is None else classes, shape[0], CLASSES)
    y_pred = _encode_axis(cols, column_labels if clusters is None else clusters, shape[1], CLUSTERS)
    if y_true.has_missing and counts[y_true.codes == len(y_true.values)].any():
        raise ValueError(
            "counts must have a class for each row, but got a row whose class is missing (NaN or "
            "None); drop that row to exclude its samples, or give it a class"
        )
    return Samples(y_true, y_pred, counts, dtype)


def _split_counts_and_labels(table: Any, classes: Any, clusters: Any) -> tuple[Any, list[Any]]:
    """Return the counts of `table`, and its labels for each axis if it has any."""
    library = get_library(table)
    if library == "scipy" and hasattr(table, "elements"):  # the result of its `crosstab`
        return table.count, list(table.elements)
    if not is_array_type(type(table)):
        return table, []
    if not is_frame(table):
        return table, get_axis_indexes(table)
    if library in COLUMN_READERS:
        return _split_frame(table, classes, clusters)
    if classes is None or clusters is None:
        raise TypeError(
            "counts must be a pandas, Polars or Arrow frame for its labels to be read, but got a "
            f"{get_type_name(table)}; convert it to one, or pass both classes and clusters"
        )
    return table, []


def _split_frame(frame: Any, classes: Any, clusters: Any) -> tuple[Any, list[Any]]:
    """Read a first column of strings as the classes. Reject any other that may hold classes."""
    library = get_library(frame)
    array = convert_to_array(frame, COUNTS)
    index = frame.index if library == "pandas" else None
    headers = get_headers(frame)
    missing_headers = [
        x for x in headers if isinstance(x, str) and re.fullmatch(_MISSING_PATTERN, x)
    ]
    labels = (
        [None if str(x) in missing_headers else x for x in headers] if missing_headers else headers
    )
    column_heads = array[:2].T.tolist()  # two rows, because one class may be missing
    string_cols = [
        col for col, head in enumerate(column_heads) if has_string_type(set(map(type, head)))
    ]
    lacks_class_index = index is None or (index.name is None and index.dtype.kind == "i")
    if len(headers) < 2:  # a single column must hold counts
        return array, [index, labels]
    # Passing `clusters` declares that every column holds counts.
    classes_to_compare = classes if clusters is None else None
    if lacks_class_index and string_cols == [0]:
        _check_no_class_column([], array[:, 1:], headers[1:], classes_to_compare)
        return array[:, 1:], [array[:, 0], labels[1:]]
    ambiguous_cols = []
    if lacks_class_index and clusters is None:
        ambiguous_cols = _find_ambiguous_headers(frame, list(headers), classes)
    _check_no_class_column(string_cols + ambiguous_cols, array, headers, classes_to_compare)
    return array, [index, labels]


def _check_no_class_column(
    candidate_cols: list[int], counts: Array, headers: Any, classes: Any
) -> None:
    """Raise ValueError for any of `candidate_cols`, and for a column that equals `classes`."""
    cols = candidate_cols + (
        [] if classes is None else _find_equal_columns(classes, counts, headers)
    )
    if cols:
        raise ValueError(
            f"counts must hold only counts, but its column {headers[cols[0]]!r} may hold the "
            "classes. Drop any such column from the frame, and pass it as classes. If all columns "
            "hold counts, pass clusters, with None for a missing one, and no totals or strings. "
            + _LONG_FORMAT_HINT
        )


def _is_word_header(header: Any) -> bool:
    """Return True if `header` is neither a number nor missing, also when written as a string."""
    if isinstance(header, Number | None):
        return False
    return not re.fullmatch(f"{_NUMBER_PATTERN}|{_MISSING_PATTERN}", str(header))


def _find_equal_columns(classes: Any, array: Array, headers: Any) -> list[int]:
    """Return the columns of `array` that equal `classes` and have a word as their header."""
    labels = convert_to_array(classes, CLASSES).ravel().tolist()
    with suppress(TypeError):  # comparing pd.NA raises, and it cannot equal a count
        cols = [x for x, head in enumerate(array[:2].T.tolist()) if head and head == labels[:2]]
        return [x for x in cols if _is_word_header(headers[x]) and array[:, x].tolist() == labels]
    return []


def _find_ambiguous_headers(frame: Any, headers: list[Any], classes: Any) -> list[int]:
    """Return the columns that are a saved index, or whose header is a word.

    If `classes` is given, a word is ambiguous only if it is the first header and the only word.
    """
    word_cols = [col for col, header in enumerate(headers) if _is_word_header(header)]
    if str(headers[0]) in _SAVED_INDEX_HEADERS or word_cols == [0]:
        return [0]
    metadata = frame.schema.pandas_metadata if get_library(frame) == "pyarrow" else None
    index_headers = metadata["index_columns"] if metadata else []
    index_cols = [headers.index(header) for header in index_headers if header in headers]
    return index_cols + (word_cols if classes is None else [])


def _check_no_named_margins(labels: Any) -> None:
    for label in () if labels is None else labels:
        if isinstance(label, str) and re.fullmatch(_MARGIN_PATTERN, label):
            raise _make_margins_error(str(label))


def _check_no_summed_margins(counts: Array, row_labels: Any, column_labels: Any) -> None:
    """Reject a last row and column that have the same label, and are the sums of the others."""
    if row_labels is None or column_labels is None or counts.size <= 4:
        return
    last_row, last_column = row_labels[-1], column_labels[-1]
    if isinstance(last_row, str) and isinstance(last_column, str) and last_row == last_column:
        counts = counts.astype(np.float64)
        if all(np.allclose(x[:-1].sum(0), x[-1], 1e-9, 0) for x in (counts, counts.T)):
            raise _make_margins_error(str(last_row))


def _make_margins_error(label: str) -> ValueError:
    return ValueError(
        f"counts must not include totals, but has margins ({label!r}); drop the totals from its "
        "rows and columns, or create it with margins=False. If that is a label, pass classes and "
        "clusters"
    )


def _encode_axis(
    indices: Array, axis_labels: Any, size: int, parameter: Parameter
) -> EncodedLabels:
    """Encode `indices` into an axis of length `size` as its `axis_labels`, or as themselves."""
    if axis_labels is None:
        return encode_labels(Column(parameter, indices.astype(np.int64, copy=False)))
    labels = encode_labels(read_column(axis_labels, parameter))
    codes = labels.get_zero_based_codes().astype(np.intp).ravel()
    valid_codes = codes[codes < len(labels.values)]
    duplicate_count = len(valid_codes) - len(np.unique(valid_codes))
    if len(codes) != size or duplicate_count:
        raise ValueError(
            f"{parameter.name} must have {size} distinct labels to fit counts, but got "
            f"{len(codes)} labels with {duplicate_count} duplicates; rows are classes, and columns "
            f"are clusters. {_LONG_FORMAT_HINT}"
        )
    return EncodedLabels(codes[indices], labels.values, has_missing=labels.has_missing)
