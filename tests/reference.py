"""Independent reference implementations, and seeded test inputs."""

from collections import Counter
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, eye, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

Y_TRUE = [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]
Y_PRED = [1, 1, 1, 1, 3, 3, 2, 2, 2, 2, 0, 0]
RELABELED = [0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3]
SCORE_NAMES = "accuracy", "error_rate", "classes", "support", "precision", "recall", "f1", "iou"


def generate_assignment_totals(table):
    """Yield the total of every assignment of the shorter side, in Python numbers."""
    rows = np.array(table, object)
    rows = (rows.T if len(rows) > len(rows[0]) else rows).tolist()
    for cols in permutations(range(len(rows[0])), len(rows)):
        yield sum(row[col] for row, col in zip(rows, cols, strict=True))


def find_optimum_by_brute_force(table):
    return max(generate_assignment_totals(table))


def solve_with_scipy(table):
    return table[linear_sum_assignment(table, maximize=True)].sum()


def score_with_scipy(y_true, y_pred, weights=None):
    rows, cols = (np.unique(np.ravel(x), return_inverse=True)[1] for x in (y_true, y_pred))
    weights = np.ones(len(rows)) if weights is None else np.ravel(weights).astype(float)
    table = csr_array((weights, (rows.astype(np.int32), cols.astype(np.int32))))
    table.data += 1
    table = hstack([table, eye(table.shape[0])], format="csr")
    total = table[min_weight_full_bipartite_matching(table, maximize=True)].sum()
    return (total - table.shape[0]) / weights.sum()


def count_pairs(y_true, y_pred):
    return Counter(zip(np.ravel(y_true).tolist(), np.ravel(y_pred).tolist(), strict=True))


def get_stored_entries(table):
    state = table.to_dict()
    cluster_count = [*state["clusters"], None]
    entries = zip(state["rows"], state["cols"], state["counts"], strict=True)
    return {(state["classes"][row], cluster_count[col]): count for row, col, count in entries}


def make_random_table(rng, max_length, max_count):
    shape = rng.integers(1, max_length + 1, 2)
    table = rng.integers(1, max_count + 1, shape) * (rng.random(shape) < rng.uniform(0.15, 1))
    table[0, 0] += not table.any()
    return table


def make_noisy_labels(rng, sample_count, class_count, cluster_count, noise_scale):
    """Return labels on a ring, with clusters near their classes up to `noise_scale`."""
    y_true = rng.integers(class_count, size=sample_count)
    position = (y_true + rng.normal(0, noise_scale, sample_count)) * cluster_count / class_count
    return y_true, rng.permutation(cluster_count)[np.floor(position).astype(int) % cluster_count]


def get_scores(matching):
    return {name: np.asarray(getattr(matching, name)).tolist() for name in SCORE_NAMES}
