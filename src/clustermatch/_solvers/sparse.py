"""The primal-dual (Hungarian) algorithm on a sparse matrix, with many augmenting paths at a time.

Three invariants hold throughout:

- Dual feasibility: the row dual plus the column dual of each entry is at least its count.
- Assigned entries are *tight*: their slack, the excess of the two duals over the count, is 0.
- The dual of a free row is 0.

Once the duals of the free columns are 0 too, the duals sum to the total of the assignment, which is
then optimal by weak duality. `_augment_assignment` and `_update_duals` alternate until then, and
both preserve the invariants. A column is *active* if it is free and its dual is above its current
lower bound.
"""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Shape
from .._utils.coo import CooMatrix

_INITIAL_BAND_SIZE = 4096  # entries; NumPy's overhead makes a smaller band no faster
_SAMPLES_PER_BAND = 256  # slacks sampled for each band size of entries, to select the threshold
_FIBONACCI_HASH_MULTIPLIER = np.uint32(0x9E3779B1)  # 2**32 divided by the golden ratio


class PrimalDualSolution(NamedTuple):
    """An assignment, in which -1 means free, and the duals that certify its optimality."""

    row_of_column: Array
    column_of_row: Array
    row_duals: Array
    column_duals: Array

    @classmethod
    def create_empty(cls, shape: Shape) -> "PrimalDualSolution":
        duals = (np.zeros(size, np.int64) for size in shape)
        return cls(np.full(shape[1], -1, np.intp), np.full(shape[0], -1, np.intp), *duals)

    def transpose(self) -> "PrimalDualSolution":
        return PrimalDualSolution(
            self.column_of_row, self.row_of_column, self.column_duals, self.row_duals
        )

    def compute_slack(self, entries: CooMatrix) -> Array:
        """Return row dual + column dual - count for each of `entries`."""
        slack: Array = self.row_duals[entries.rows]
        slack += self.column_duals[entries.cols]
        slack -= entries.counts
        return slack

    def has_active_columns(self, lower_bounds: Array | int) -> bool:
        """Return True if the dual of some free column exceeds its lower bound."""
        return bool(((self.row_of_column < 0) & (self.column_duals > lower_bounds)).any())


def solve_sparse(entries: CooMatrix, shape: Shape) -> PrimalDualSolution:
    """Solve `entries`, which are sorted by row and have int64 counts from 1 to 2**61 - 1.

    Column duals start at the largest count and only decrease, while row duals only increase. In
    each phase a column dual may decrease by at most `slack_threshold`. Entries with at least that
    much slack therefore stay feasible, and the phase needs only the others: its *band*. So the
    large counts are solved first, among themselves.
    """
    solution = PrimalDualSolution.create_empty(shape)
    solution.column_duals[:] = entries.counts.max()
    band_size = _INITIAL_BAND_SIZE
    while solution.has_active_columns(0):
        slack = solution.compute_slack(entries)
        slack_threshold = _select_slack_threshold(slack, band_size)
        band = entries.filter_entries(slack < slack_threshold)
        lower_bounds = np.maximum(solution.column_duals - slack_threshold, 0)
        while solution.has_active_columns(lower_bounds):
            slack = solution.compute_slack(band)
            _augment_assignment(solution, band.filter_entries(slack == 0), lower_bounds)
            if solution.has_active_columns(lower_bounds):
                _update_duals(solution, band, slack, lower_bounds)
        band_size = 4 * max(band_size, len(band.counts))
    return solution


def _select_slack_threshold(slack: Array, band_size: int) -> int:
    """Return a threshold that admits about `band_size` entries, including all tight ones."""
    unbounded = 2**63 - 1
    if len(slack) <= band_size:
        return unbounded
    excluded_slack = np.sort(slack[:: band_size // _SAMPLES_PER_BAND])[_SAMPLES_PER_BAND:]
    return int(excluded_slack[excluded_slack > 0].min(initial=unbounded))


def _augment_assignment(
    solution: PrimalDualSolution, tight_entries: CooMatrix, lower_bounds: Array
) -> None:
    """Assign as many active columns as augmenting paths in `tight_entries` allow.

    A path ends at a free row, or at a row whose column is at its lower bound and so may become
    free. The first searches read only a window of each row, which finds most paths if counts tie.
    """
    starts, lengths = _compute_row_ranges(tight_entries, len(solution.column_of_row))
    is_at_bound, max_length = solution.column_duals <= lower_bounds, lengths.max()
    window_size = 1 + _INITIAL_BAND_SIZE // len(lengths)
    while solution.has_active_columns(lower_bounds):
        windows = (
            _select_windows(starts, lengths, window_size)
            if window_size < max_length
            else (starts, lengths)
        )
        is_endpoint = ((solution.column_of_row < 0) | is_at_bound[solution.column_of_row]) & (
            lengths > 0
        )
        cols, predecessor_rows = _find_augmenting_paths(
            solution, tight_entries, *windows, is_endpoint.nonzero()[0], ~is_at_bound
        )
        if not len(cols) and window_size >= max_length:
            return
        window_size = 2 * window_size if len(cols) else max_length
        _apply_augmenting_paths(solution, cols, predecessor_rows, is_at_bound)


def _select_windows(starts: Array, lengths: Array, window_size: int) -> tuple[Array, Array]:
    """Return the start and length of a window of up to `window_size` entries in each row.

    The offsets are hashed, because the first entries of all rows tend to share their columns.
    """
    window_lengths = np.minimum(lengths, window_size)
    hashes = (starts + window_size).astype(np.uint32) * _FIBONACCI_HASH_MULTIPLIER
    return starts + (hashes.astype(np.int64) * (lengths - window_lengths + 1) >> 32), window_lengths


def _apply_augmenting_paths(
    solution: PrimalDualSolution, cols: Array, predecessor_rows: Array, is_at_bound: Array
) -> None:
    """Assign each of `cols` its predecessor row, and repeat for the column that this displaces."""
    while len(cols):
        rows = predecessor_rows[cols]
        displaced_cols = solution.column_of_row[rows]
        solution.column_of_row[rows], solution.row_of_column[cols] = cols, rows
        displaced_cols = displaced_cols[displaced_cols >= 0]
        solution.row_of_column[displaced_cols] = -1
        cols = displaced_cols[~is_at_bound[displaced_cols]]


def _find_augmenting_paths(
    solution: PrimalDualSolution,
    tight_entries: CooMatrix,
    starts: Array,
    lengths: Array,
    rows: Array,
    is_unvisited: Array,
) -> tuple[Array, Array]:
    """Grow an alternating tree from each of `rows`, breadth first, until it has a free column.

    An unvisited column joins only one tree, so the paths are vertex-disjoint. Return those free
    columns, and each column's predecessor row. A tie goes to the highest row or column index.
    """
    root_of_row, free_column_of_root = np.arange(len(lengths)), np.full(len(lengths), -1)
    predecessor_rows = np.full(len(is_unvisited), -1)
    while len(rows):
        rows.sort()  # so that the entries are read in memory order
        cols = tight_entries.cols[_concatenate_ranges(starts[rows], lengths[rows])]
        unvisited = is_unvisited[cols].nonzero()[0]
        rows, cols = rows.repeat(lengths[rows])[unvisited], cols[unvisited]
        np.maximum.at(predecessor_rows, cols, rows)
        tree_edges = (predecessor_rows[cols] == rows).nonzero()[0]
        cols, roots = cols[tree_edges], root_of_row[rows[tree_edges]]
        is_unvisited[cols] = False
        rows = solution.row_of_column[cols]
        is_free = rows < 0
        np.maximum.at(free_column_of_root, roots[is_free], cols[is_free])
        is_unfinished = free_column_of_root[roots] < 0
        rows = rows[is_unfinished]
        root_of_row[rows] = roots[is_unfinished]
    return free_column_of_root[free_column_of_root >= 0], predecessor_rows


def _update_duals(
    solution: PrimalDualSolution, band: CooMatrix, slack: Array, lower_bounds: Array
) -> None:
    """Decrease each column dual to its lower bound, or until a tight path leads to an endpoint.

    A column dual decreases by its shortest distance from an endpoint, with `slack` as edge lengths,
    and the dual of its row increases equally. As in Dijkstra's algorithm, the nearest rows are
    scanned first, here in batches that double in size.
    """
    starts, lengths = _compute_row_ranges(band, len(solution.column_of_row))
    column_distances = solution.column_duals - lower_bounds
    row_distances = np.where(
        solution.column_of_row < 0, 0, column_distances[solution.column_of_row]
    )
    representatives = np.empty(len(column_distances), np.intp)  # to deduplicate the columns
    radius, max_distance, batch_size = -1, column_distances.max(), 1
    while True:
        rows = ((radius < row_distances) & (row_distances < max_distance)).nonzero()[0]
        if not len(rows):
            break
        rank = min(batch_size, len(rows)) - 1
        radius, batch_size = np.partition(row_distances[rows], rank)[rank], 2 * batch_size
        rows = rows[row_distances[rows] <= radius]
        while len(rows):
            edges = _concatenate_ranges(starts[rows], lengths[rows])
            cols = band.cols[edges]
            distances = slack[edges] + row_distances[rows].repeat(lengths[rows])
            improved = (distances < column_distances[cols]).nonzero()[0]
            cols = cols[improved]
            np.minimum.at(column_distances, cols, distances[improved])
            representatives[cols] = improved
            cols = cols[(representatives[cols] == improved) & (solution.row_of_column[cols] >= 0)]
            rows = solution.row_of_column[cols]
            row_distances[rows] = column_distances[cols]
            rows = rows[column_distances[cols] <= radius]
    solution.row_duals[:] += row_distances
    solution.column_duals[:] -= column_distances


def _compute_row_ranges(entries: CooMatrix, row_count: int) -> tuple[Array, Array]:
    """Return the index of the first entry of each row, and its number of entries."""
    lengths = np.bincount(entries.rows, minlength=row_count)
    return lengths.cumsum() - lengths, lengths


def _concatenate_ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate `range(start, start + length)` for all `starts` and `lengths`."""
    stops = lengths.cumsum()
    indices: Array = (starts + lengths - stops).repeat(lengths) + np.arange(stops[-1])
    return indices
