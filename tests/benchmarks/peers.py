"""The peers: other implementations of the score.

Each `prepare_` function takes (y_true, y_pred, shape) and returns the call to time, or None if the
peer cannot run. Finding the numbers of classes and clusters is not timed, and neither is creating
the tensors for torchmetrics. Reading a list is timed, for the peers and for clustermatch.
"""

import numpy as np
import pandas as pd
import torch
from genieclust.compare_partitions import normalized_pivoted_accuracy
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from sklearn.metrics.cluster import contingency_matrix
from torchmetrics.clustering import ClusterAccuracy
from torchmetrics.functional.clustering import cluster_accuracy

MAX_DENSE_SIZE = 5e8  # the dense peers hold several matrices of 8-byte elements


def solve_dense(table, sample_count):
    rows, cols = linear_sum_assignment(table, maximize=True)
    return table[rows, cols].sum() / sample_count


def prepare_scikit_learn(y_true, y_pred, shape):
    if shape[0] * shape[1] < MAX_DENSE_SIZE:
        return lambda: solve_dense(contingency_matrix(y_true, y_pred), len(y_true))


def prepare_bincount(y_true, y_pred, shape):
    size = shape[0] * shape[1]

    def run_peer():
        keys = (y_true.astype(np.uint16) if y_true.itemsize == 1 else y_true) * shape[1] + y_pred
        return solve_dense(np.bincount(keys, minlength=size).reshape(shape), len(y_true))

    return run_peer if size < MAX_DENSE_SIZE else None


def score_with_weighted_bincount(y_true, y_pred, shape, weights):
    table = np.bincount(y_true * shape[1] + y_pred, weights, shape[0] * shape[1])
    return solve_dense(table.reshape(shape), weights.sum())


def prepare_python_loop(y_true, y_pred, shape):
    def run_peer():
        size = max(y_true.max(), y_pred.max()) + 1
        table = np.zeros((size, size), np.int64)
        for i in range(len(y_true)):
            table[y_true[i], y_pred[i]] += 1
        return solve_dense(table, len(y_true))

    return run_peer if len(y_true) < 2000 else None


def solve_sparse(y_true, y_pred, shape, weights=None):
    weights = np.ones(len(y_true)) if weights is None else weights
    table = sparse.csr_array((weights, (y_true, y_pred)), shape)
    table.data += 1
    table = sparse.hstack([table, sparse.eye_array(shape[0], format="csr")], format="csr")
    rows, cols = min_weight_full_bipartite_matching(table, maximize=True)
    return table, rows, cols


def prepare_sparse_scipy(y_true, y_pred, shape, weights=None):
    def run_peer():
        table, rows, cols = solve_sparse(y_true, y_pred, shape, weights)
        total = len(y_true) if weights is None else weights.sum()
        return (table[rows, cols].sum() - shape[0]) / total

    return run_peer


def prepare_sparse_scipy_map(y_true, y_pred, shape):
    def run_peer():
        _, rows, cols = solve_sparse(y_true, y_pred, shape)
        class_indices = np.full(sum(shape), -1)
        class_indices[cols] = rows
        return class_indices[y_pred]

    return run_peer


def prepare_scikit_learn_map(y_true, y_pred, shape):
    def run_peer():
        rows, cols = linear_sum_assignment(contingency_matrix(y_true, y_pred), maximize=True)
        class_indices = np.full(shape[1], -1)
        class_indices[np.unique(y_pred)[cols]] = np.unique(y_true)[rows]
        return class_indices[y_pred]

    return run_peer if shape[0] * shape[1] < 1e7 else None


def prepare_bincount_map(y_true, y_pred, shape):
    def run_peer():
        table = np.bincount(y_true * shape[1] + y_pred, minlength=shape[0] * shape[1])
        rows, cols = linear_sum_assignment(table.reshape(shape), maximize=True)
        class_indices = np.full(shape[1], -1)
        class_indices[cols] = rows
        return class_indices[y_pred]

    return run_peer if shape[0] * shape[1] < 1e7 else None


def prepare_torchmetrics(y_true, y_pred, shape):
    if max(shape) ** 2 < MAX_DENSE_SIZE:
        target, preds = torch.from_numpy(y_true), torch.from_numpy(y_pred)
        return lambda: cluster_accuracy(preds, target, max(shape)).item()


def run_torchmetrics_updates(batches, class_count):
    metric = ClusterAccuracy(class_count)
    for target, preds in batches:
        metric.update(preds, target)
    return metric.compute().item()


def prepare_genieclust(y_true, y_pred, shape):
    class_count = len(np.unique(y_true))
    if (
        class_count == len(np.unique(y_pred)) and class_count**2 < MAX_DENSE_SIZE
    ):  # square tables only
        return lambda: (
            (normalized_pivoted_accuracy(y_true, y_pred) * (class_count - 1) + 1) / class_count
        )


def prepare_crosstab(y_true, y_pred, shape):
    def run_peer():
        names = pd.Series(y_true, dtype=object) if isinstance(y_true, list) else y_true
        return solve_dense(pd.crosstab(names, y_pred).to_numpy(), len(y_true))

    return run_peer


INTEGER_PEERS = {
    "scikit-learn": prepare_scikit_learn,
    "bincount": prepare_bincount,
    "sparse SciPy": prepare_sparse_scipy,
    "torchmetrics": prepare_torchmetrics,
    "genieclust": prepare_genieclust,
    "Python loop": prepare_python_loop,
}
BEST_MAP_PEERS = {
    "scikit-learn": prepare_scikit_learn_map,
    "bincount": prepare_bincount_map,
    "sparse SciPy": prepare_sparse_scipy_map,
}
STRING_PEERS = {"scikit-learn": prepare_scikit_learn, "crosstab": prepare_crosstab}
