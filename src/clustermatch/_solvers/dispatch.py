"""Select the solver for a contingency matrix when ties need not be broken deterministically.

Both functions return the row assigned to each column, or -1.
"""

import numpy as np

from .._utils.arrays import Array, Shape, max_by_group
from .._utils.coo import CooMatrix
from .dense import fits_kernel_range, has_kernel, should_use_munkres, solve_dense
from .pruning import prune_by_reduced_cost, should_prune
from .weight_scaling import solve_with_weight_scaling


def find_majority_assignment(entries: CooMatrix, shape: Shape) -> Array:
    """Assign each column the row of its largest entry, or the first such row in a tie."""
    column_maxima = max_by_group(entries.cols, entries.counts, shape[1])
    largest = entries.filter_entries(entries.counts == column_maxima[entries.cols])
    row_of_column = np.full(shape[1], shape[0], np.intp)
    np.minimum.at(row_of_column, largest.cols, largest.rows)
    return np.where(row_of_column < shape[0], row_of_column, -1)


def find_optimal_assignment(entries: CooMatrix, shape: Shape) -> Array:
    """Find any one-to-one assignment with the largest total, with the faster solver."""
    is_munkres_faster = should_use_munkres(shape, entries.counts) or (
        should_prune(entries, shape) and has_kernel()
    )
    if is_munkres_faster and fits_kernel_range(entries.counts, shape):
        return solve_dense(entries, shape)
    return solve_with_weight_scaling(prune_by_reduced_cost(entries, shape), shape)
