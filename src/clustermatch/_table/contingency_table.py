"""The contingency table: a sparse matrix of counts, with the labels of its rows and columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._inputs.conversion import Column
from .._inputs.encoding import encode_labels
from .._inputs.label_set import IGNORE_LABEL, LabelSet, check_no_missing_labels
from .._inputs.labels import concatenate_labels
from .._inputs.numeric import select_count_dtype
from .._inputs.parameters import Parameter
from .._inputs.samples import Samples
from .._utils.arrays import Array, Shape, compress_indices, sum_by_group
from .._utils.coo import CooMatrix
from .counting import EMPTY_MATRIX, convert_to_coo, should_count_densely, sum_by_key


class ContingencyTable(NamedTuple):
    """An immutable table, in which every class and every cluster has a non-zero entry."""

    classes: Array
    clusters: Array
    entries: CooMatrix

    @property
    def missing_column(self) -> int:
        """The extra last column, for samples whose prediction is missing. It may be empty."""
        return len(self.clusters)

    @property
    def shape(self) -> Shape:
        return len(self.classes), len(self.clusters) + 1


EMPTY_TABLE = ContingencyTable(np.empty(0, np.int64), np.empty(0, np.int64), EMPTY_MATRIX)


def build_table(
    samples: Samples, counts: Array | CooMatrix, ignore: LabelSet, *, is_complete: bool
) -> ContingencyTable:
    """Label `counts` and drop the ignored classes, with a pass over entries, not over samples.

    Unless the table `is_complete`, a label of `ignore` may still occur in a later batch.
    """
    classes, entries = samples.y_true.values, convert_to_coo(counts)
    if ignore.members and len(entries.counts):
        used_rows, rows = compress_indices(entries.rows, samples.y_true.code_count)
        classes = classes[used_rows[used_rows < len(classes)]]
        entries = CooMatrix(rows, entries.cols, entries.counts)
        entries = entries.filter_entries(~ignore.compute_mask(classes)[rows])
        ignore.check_spelling(classes, check_case=is_complete)
    if samples.y_true.has_missing:
        is_missing = entries.rows == len(classes)
        check_no_missing_labels(IGNORE_LABEL, entries.counts, is_missing, is_complete=is_complete)
    return compress_table(classes, samples.y_pred.values, entries)


def compress_table(classes: Array, clusters: Array, entries: CooMatrix) -> ContingencyTable:
    """Drop the labels that have no entry, and give the counts the dtype that their values need."""
    counts = entries.counts
    if not len(counts):
        return EMPTY_TABLE
    used_rows, rows = compress_indices(entries.rows, len(classes))
    used_cols, cols = compress_indices(entries.cols, len(clusters) + 1)
    used_clusters = clusters[used_cols[used_cols < len(clusters)]]
    if counts.dtype != np.int64:
        counts = counts.astype(select_count_dtype(counts), copy=False)
    return ContingencyTable(classes[used_rows], used_clusters, CooMatrix(rows, cols, counts))


def sum_tables(tables: Sequence[ContingencyTable]) -> ContingencyTable:
    """Return the sum of `tables`. All classes must have one label type, as must all clusters."""
    if len(tables) < 2:
        return tables[0] if tables else EMPTY_TABLE
    classes, row_maps = _merge_labels([table.classes for table in tables])
    clusters, column_maps = _merge_labels([table.clusters for table in tables])
    counts = np.concatenate([table.entries.counts for table in tables])
    if any(table.entries.counts.dtype.kind == "f" for table in tables):
        counts = counts.astype(np.float64)
    counts = counts.astype(select_count_dtype(counts), copy=False)

    row_count, column_count = len(classes), len(clusters) + 1
    keys, start = np.empty(len(counts), np.int64), 0
    for table, row_map, column_map in zip(tables, row_maps, column_maps, strict=True):
        rows, cols, _ = table.entries
        table_keys = keys[start : start + len(rows)]
        (row_map * column_count).take(rows, out=table_keys, mode="clip")  # "clip" is unbuffered
        table_keys += column_map[cols]
        start += len(rows)
    if should_count_densely(row_count * column_count, len(keys)):
        matrix = sum_by_group(keys, counts, row_count * column_count).reshape(-1, column_count)
        return compress_table(classes, clusters, convert_to_coo(matrix))
    return compress_table(classes, clusters, sum_by_key(keys, counts, column_count))


def _merge_labels(label_arrays: list[Array]) -> tuple[Array, list[Array]]:
    """Return the sorted union of `label_arrays`, and a map from each one's indices into it.

    The last element of each map is for missing labels, whose index is one past the end.
    """
    union = encode_labels(Column(Parameter("labels"), concatenate_labels(label_arrays)))
    indices = union.get_zero_based_codes().astype(np.int64)
    missing_index = np.array([len(union.values)])
    index_maps, start = [], 0
    for labels in label_arrays:
        index_maps.append(np.concatenate([indices[start : start + len(labels)], missing_index]))
        start += len(labels)
    return union.values, index_maps
