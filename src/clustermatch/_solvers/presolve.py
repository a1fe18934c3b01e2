"""Reduction rules that shrink a matrix before the sparse solver runs.

If an entry exceeds the second largest of its column by a gap g, its row can always gain g by taking
that column. So after g is subtracted from each entry of the row, some optimum still assigns the
row, and the total of every assignment that does is exactly g less. Entries that become 0 or
negative are no better than that fallback column, and are removed. If an optimum of the reduced
matrix leaves the row free, the postsolve assigns it the fallback column: the displaced row had at
most the second largest count there. The same holds with rows and columns exchanged.
"""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Array, Shape, compress_indices, max_by_group, sort_keys
from .._utils.coo import CooMatrix
from .dense import solve_with_perturbation
from .sparse import PrimalDualSolution, solve_sparse

# On this few entries, munkres is faster than more rounds, with or without its C kernel.
_MAX_DENSE_RESIDUAL_ENTRIES = 100


class _PresolveSettings(NamedTuple):
    """The conditions under which rounds of reductions save time."""

    min_concentration: float  # to start; irrational, so that rounding errors cannot decide
    max_retained_fraction: float  # of the entries in one round, for another round to follow
    min_entry_count: int


INTEGER_COUNT_SETTINGS = _PresolveSettings(1 / np.pi, 0.9, _MAX_DENSE_RESIDUAL_ENTRIES)
# Quantized counts rarely tie, so the sparse solver takes 5 times as long on them.
QUANTIZED_COUNT_SETTINGS = _PresolveSettings(1 / np.pi**2, 0.985, 0)


class _Reductions(NamedTuple):
    """The gap subtracted from each row, and its fallback columns. All gaps of a row are equal."""

    rows: Array
    fallback_cols: Array
    gaps: Array


def solve_with_presolve(
    entries: CooMatrix,
    shape: Shape,
    settings: _PresolveSettings = INTEGER_COUNT_SETTINGS,
    *,
    compute_duals: bool,
) -> PrimalDualSolution:
    """Solve int64 counts below 2**61. The order of `entries` has no effect on the result.

    The duals of the result are valid only if `compute_duals` is True.
    """
    rounds = []
    should_reduce = _compute_concentration(entries, shape) > settings.min_concentration
    while should_reduce and len(entries.counts) > settings.min_entry_count:
        previous_entry_count = len(entries.counts)
        entries, row_reductions = _reduce_rows(entries, shape)
        transposed, column_reductions = _reduce_rows(entries.transpose(), shape[::-1])
        entries = transposed.transpose()
        rounds.append((row_reductions, column_reductions))
        should_reduce = len(entries.counts) < settings.max_retained_fraction * previous_entry_count
    solution = _solve_reduced_problem(entries, shape, compute_duals)
    for row_reductions, column_reductions in reversed(rounds):
        _postsolve_assignment(column_reductions, solution.transpose())
        _postsolve_assignment(row_reductions, solution)
    return solution


def _compute_concentration(entries: CooMatrix, shape: Shape) -> float:
    """Return the fraction of the sum of squared counts that is in the longer side's maxima."""
    groups = entries.cols if shape[1] >= shape[0] else entries.rows
    maxima = max_by_group(groups, entries.counts, max(shape))
    maxima_sum, total = (np.einsum("i,i", x, x, dtype=float) for x in (maxima, entries.counts))
    return float(maxima_sum / total)


def _reduce_rows(entries: CooMatrix, shape: Shape) -> tuple[CooMatrix, _Reductions]:
    """Subtract from the entries of each row its largest gap, which is its guaranteed gain."""
    rows, cols, counts = entries
    maximal = (counts == max_by_group(cols, counts, shape[1])[cols]).nonzero()[0]
    maximal_rows, maximal_cols = rows[maximal], cols[maximal]
    runner_up_counts = counts.copy()
    column_argmax = np.empty(shape[1], np.intp)
    column_argmax[maximal_cols] = maximal  # whichever of two equal maxima is written, the gap is 0
    runner_up_counts[column_argmax[maximal_cols]] = 0
    gaps = counts[maximal] - max_by_group(cols, runner_up_counts, shape[1])[maximal_cols]
    row_gaps = max_by_group(maximal_rows, gaps, shape[0])
    selected = ((gaps == row_gaps[maximal_rows]) & (gaps > 0)).nonzero()[0]
    counts = counts - row_gaps[rows]
    reductions = _Reductions(maximal_rows[selected], maximal_cols[selected], gaps[selected])
    return CooMatrix(rows, cols, counts).filter_entries(counts > 0), reductions


def _postsolve_assignment(reductions: _Reductions, solution: PrimalDualSolution) -> None:
    """Convert `solution` in place from an optimum after `reductions` to one before them."""
    row_of_column, column_of_row, row_duals, _ = solution
    row_duals[reductions.rows] = row_duals[reductions.rows] + reductions.gaps
    is_free = column_of_row[reductions.rows] < 0
    rows = reductions.rows[is_free]
    np.maximum.at(column_of_row, rows, reductions.fallback_cols[is_free])
    displaced_rows = row_of_column[column_of_row[rows]]
    column_of_row[displaced_rows[displaced_rows >= 0]] = -1
    row_of_column[column_of_row[rows]] = rows


def _solve_reduced_problem(
    entries: CooMatrix, shape: Shape, compute_duals: bool
) -> PrimalDualSolution:
    """Solve the submatrix of the rows and columns that still have entries."""
    solution = PrimalDualSolution.create_empty(shape)
    if not len(entries.counts):
        return solution
    used_rows, rows = compress_indices(entries.rows, shape[0])
    used_cols, cols = compress_indices(entries.cols, shape[1])
    entries, reduced_shape = CooMatrix(rows, cols, entries.counts), (len(used_rows), len(used_cols))
    assigned_rows = None
    if len(rows) <= _MAX_DENSE_RESIDUAL_ENTRIES and not compute_duals:
        assigned_rows = solve_with_perturbation(entries, reduced_shape)
    if assigned_rows is None:
        keys = entries.to_linear_indices(reduced_shape[1])
        if (keys[1:] < keys[:-1]).any():
            entries = entries.take_entries(sort_keys(keys)[1])
        reduced_solution = solve_sparse(entries, reduced_shape)
        solution.row_duals[used_rows] = reduced_solution.row_duals
        solution.column_duals[used_cols] = reduced_solution.column_duals
        assigned_rows = reduced_solution.row_of_column
    rows, cols = used_rows[assigned_rows[assigned_rows >= 0]], used_cols[assigned_rows >= 0]
    solution.row_of_column[cols], solution.column_of_row[rows] = rows, cols
    return solution
