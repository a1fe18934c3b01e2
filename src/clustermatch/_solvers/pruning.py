"""Reduced-cost pruning: the duals of one optimum show which entries can be in any optimum."""

import numpy as np

from .._utils.arrays import Array, Shape, find_unique_indices
from .._utils.coo import CooMatrix
from .dense import MAX_DENSE_SIDE, get_max_kernel_cost, has_kernel, solve_max_weight_assignment
from .duals import compute_minimal_duals
from .presolve import solve_with_presolve
from .weight_scaling import build_residual_problem, quantize_counts, select_unit, split_remainders

_MAX_ELEMENTS_PER_ENTRY = 4  # in a sparser matrix, the passes over its zeros take too long
_MAX_PRUNED_SIZE_AT_ANY_DENSITY = 1 << 14  # elements; a larger matrix must be dense enough
_MAX_COUNT_FOR_SPARSE_SOLVER = 30  # counts up to this tie so often that pruning is slower


def should_prune(entries: CooMatrix, shape: Shape) -> bool:
    """Return True if `entries` is dense enough, with large enough counts, to prune by reduced cost.

    The result must not depend on `has_kernel()`: ties must break equally in both munkres builds.
    """
    counts = entries.counts
    if shape[0] * shape[1] > max(
        _MAX_PRUNED_SIZE_AT_ANY_DENSITY, _MAX_ELEMENTS_PER_ENTRY * len(counts)
    ):
        return False
    if counts.dtype != np.int64:
        return True
    return bool(
        (counts.max() if min(shape) <= MAX_DENSE_SIDE else counts.mean())
        > _MAX_COUNT_FOR_SPARSE_SOLVER
    )


def prune_by_reduced_cost(entries: CooMatrix, shape: Shape) -> CooMatrix:
    """Return a matrix with the same optima as `entries`, for which `should_prune` is False.

    The minimal duals are unique, so the result does not depend on which optimum munkres finds.
    """
    while should_prune(entries, shape):
        counts = entries.to_dense(shape)
        unit = select_unit(entries.counts, get_max_kernel_cost((max(shape),) * 2).bit_length() - 1)
        quantized = quantize_counts(counts, unit)
        row_duals, column_duals = compute_minimal_duals(quantized, *_find_any_optimum(quantized))
        is_exact = counts.dtype == np.int64 and unit == 1
        max_slack = 0 if is_exact else min(shape)  # the most that the remainders can compensate
        keys = np.flatnonzero(quantized - row_duals[:, None] >= column_duals - max_slack)
        entries = CooMatrix(*np.divmod(keys, shape[1]), counts.ravel()[keys])
        entries = build_residual_problem(
            *split_remainders(entries, unit), unit, row_duals, column_duals
        )
    return entries


def _find_any_optimum(matrix: Array) -> tuple[Array, Array]:
    """Return the rows and columns of a maximum-weight assignment of `matrix`."""
    row_argmax = matrix.argmax(axis=1)
    if len(find_unique_indices(row_argmax, matrix.shape[1])) == len(matrix):  # no rows conflict
        return np.arange(len(matrix)), row_argmax
    if has_kernel():
        return solve_max_weight_assignment(matrix)
    rows, cols = matrix.nonzero()
    entries = CooMatrix(rows, cols, matrix[rows, cols])
    row_of_column = solve_with_presolve(entries, matrix.shape, compute_duals=False).row_of_column
    return row_of_column[row_of_column >= 0], np.flatnonzero(row_of_column >= 0)
