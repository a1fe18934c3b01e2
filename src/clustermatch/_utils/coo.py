"""A sparse matrix in coordinate (COO) format."""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Shape, sum_by_group


class CooMatrix(NamedTuple):
    """The non-zero entries of a contingency matrix. Rows are classes, and columns are clusters."""

    rows: Array
    cols: Array
    counts: Array

    @classmethod
    def from_linear_indices(cls, keys: Array, counts: Array, column_count: int) -> "CooMatrix":
        """Build the matrix from `keys`, each of which is row * column_count + column."""
        rows = keys // column_count
        cols = keys - rows * column_count
        return cls(rows.astype(np.intp, copy=False), cols.astype(np.intp, copy=False), counts)

    def to_linear_indices(self, column_count: int) -> Array:
        """Return row * column_count + column for each entry, as int64 on 32-bit platforms too."""
        keys: Array = self.rows.astype(np.int64, copy=False) * column_count + self.cols
        return keys

    def to_dense(self, shape: Shape) -> Array:
        """Return the dense matrix. Duplicate entries are summed."""
        keys = self.to_linear_indices(shape[1])
        return sum_by_group(keys, self.counts, shape[0] * shape[1]).reshape(shape)

    def filter_entries(self, mask: Array) -> "CooMatrix":
        indices = mask.nonzero()[0]
        return self if len(indices) == len(mask) else self.take_entries(indices)

    def take_entries(self, indices: Array) -> "CooMatrix":
        return CooMatrix(self.rows[indices], self.cols[indices], self.counts[indices])

    def transpose(self) -> "CooMatrix":
        return CooMatrix(self.cols, self.rows, self.counts)
