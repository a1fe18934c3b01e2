"""Select one of several optimal assignments, as a function of the matrix entries alone."""

import numpy as np

from .._utils.arrays import Array, Shape, find_unique_indices, hash_splitmix64, sum_by_group
from .._utils.coo import CooMatrix
from .dense import compute_perturbation_range, solve_with_perturbation
from .pruning import prune_by_reduced_cost, should_prune
from .weight_scaling import solve_with_weight_scaling


def find_canonical_assignment(entries: CooMatrix, shape: Shape) -> Array:
    """Return the row assigned to each column, or -1. Remaining rows and columns are paired too.

    Two things could otherwise decide a tie. One is the order of the columns, which is replaced by a
    canonical order first. The other is the build of munkres, so munkres only computes the final
    assignment of a perturbed matrix, which has no ties.
    """
    row_of_column = np.full(shape[1], -1, np.intp)
    unresolved_entries = free_column_entries = entries
    if not compute_perturbation_range(entries, shape) and should_prune(entries, shape):
        pruned = prune_by_reduced_cost(entries, shape)
        rows, cols, _ = pruned
        # An entry that is alone in its row and in its column is in every optimum.
        is_isolated = (np.bincount(rows)[rows] == 1) & (np.bincount(cols)[cols] == 1)
        row_of_column[cols[is_isolated]] = rows[is_isolated]
        if np.count_nonzero(is_isolated) == shape[0]:
            return row_of_column
        unresolved_entries = pruned.filter_entries(~is_isolated)
        free_column_entries = entries.filter_entries((row_of_column < 0)[entries.cols])
    column_order = _sort_columns_by_hash(free_column_entries, shape)
    if len(unresolved_entries.counts):
        ranks = np.zeros(shape[1], np.intp)
        ranks[column_order] = np.arange(len(column_order))
        rows, cols, counts = unresolved_entries
        reordered, reordered_shape = (
            CooMatrix(rows, ranks[cols], counts),
            (shape[0], len(column_order)),
        )
        assigned_rows = solve_with_perturbation(reordered, reordered_shape)
        if assigned_rows is None:
            assigned_rows = solve_with_weight_scaling(reordered, reordered_shape)
        row_of_column[column_order] = assigned_rows

    is_free_row = np.ones(shape[0] + 1, bool)  # the index -1 writes to the extra last element
    is_free_row[row_of_column] = False
    free_rows = is_free_row[: shape[0]].nonzero()[0]
    free_cols = column_order[row_of_column[column_order] < 0]
    row_of_column[free_cols[: len(free_rows)]] = free_rows[: len(free_cols)]
    return row_of_column


def _sort_columns_by_hash(entries: CooMatrix, shape: Shape) -> Array:
    """Return the non-empty columns, sorted by a hash of their entries.

    In this order the matrix is invariant under renumbering of the clusters, and so is any result
    computed from it. Identical columns keep their relative order.
    """
    counts = entries.counts
    if counts.dtype == object:  # these exceed 64 bits, but their ranks distinguish them equally
        counts = np.unique(counts, return_inverse=True)[1].astype(np.int64)
    row_hashes = hash_splitmix64(np.arange(shape[0]))
    entry_hashes = hash_splitmix64(row_hashes[entries.rows] + counts.view(np.uint64))
    used_cols = find_unique_indices(entries.cols, shape[1])
    column_hashes = sum_by_group(entries.cols, entry_hashes, shape[1])[used_cols]
    order: Array = used_cols[column_hashes.argsort(kind="stable")]
    return order
