"""Compute the minimal dual variables of an optimal assignment of a dense matrix."""

import numpy as np

from .._utils.arrays import Array

_INITIAL_BATCH_SIZE = 32  # rows
_ROUND_ROBIN_BATCH_SIZE = 128
_MAX_INITIAL_PASSES = 3  # most contingency matrices converge in these, with no pointer doubling


def compute_minimal_duals(matrix: Array, rows: Array, cols: Array) -> tuple[Array, Array]:
    """Return the row and column duals of the maximum-weight assignment (`rows`, `cols`).

    Of all optimal duals, these have the smallest column duals, so every optimum gives the same.

    The column duals are longest-path distances, computed by the Bellman-Ford algorithm. Raising a
    column's dual lowers that of its assigned row, whose other columns must then be relaxed. Duals
    mostly increase from small counts to large ones, so rows are relaxed in that order, in batches.

    On costs such as distances between 1-D points, a longest path has about one edge for each row.
    So after a few passes the rows are relaxed round-robin, and each batch also propagates its
    gains down the whole tree of predecessors.
    """
    row_count, column_count = matrix.shape
    root = column_count  # a virtual column of dual 0, assigned to the free rows
    assigned_weights, assigned_cols = np.zeros(row_count, np.int64), np.full(row_count, root)
    assigned_weights[rows], assigned_cols[rows] = matrix[rows, cols], cols
    row_order = assigned_weights.argsort()
    predecessors, edge_weights = np.full(root + 1, root), np.zeros(root + 1, np.int64)
    column_duals = edge_weights  # the same array, for as long as every predecessor is the root
    last_relaxed_duals = assigned_weights + 1
    batch_size, relaxation_count = _INITIAL_BATCH_SIZE, 0
    while True:
        row_duals = assigned_weights - column_duals[assigned_cols]
        positions = (row_duals < last_relaxed_duals)[row_order].nonzero()[0][:batch_size]
        if not len(positions):
            return row_duals, column_duals[:root]
        batch = row_order[positions]
        last_relaxed_duals[batch] = row_duals[batch]
        lower_bounds = matrix[batch]
        lower_bounds -= row_duals[batch, None]
        new_duals = lower_bounds.max(axis=0)
        relaxation_count += len(batch)
        if relaxation_count <= _MAX_INITIAL_PASSES * max(row_count, _ROUND_ROBIN_BATCH_SIZE):
            np.maximum(column_duals[:root], new_duals, out=column_duals[:root])
            continue
        improved_cols = (new_duals > column_duals[:root]).nonzero()[0]
        best_rows = batch[lower_bounds.T[improved_cols].argmax(axis=1)]
        predecessors[improved_cols] = assigned_cols[best_rows]
        edge_weights[improved_cols] = matrix[best_rows, improved_cols] - assigned_weights[best_rows]
        column_duals = _sum_paths_to_root(predecessors, edge_weights)
        row_order, batch_size = np.roll(row_order, -1 - positions[-1]), _ROUND_ROBIN_BATCH_SIZE


def _sum_paths_to_root(predecessors: Array, edge_weights: Array) -> Array:
    """Return each node's distance from the last node, the root, by pointer doubling.

    `predecessors` is a tree: an edge enters it only by a strict improvement, so a cycle would have
    positive weight, and the assignment would not be optimal.
    """
    distances, ancestors = edge_weights.copy(), predecessors
    while ancestors.min() < len(ancestors) - 1:
        distances += distances[ancestors]
        ancestors = ancestors[ancestors]
    return distances
