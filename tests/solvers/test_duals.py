"""The minimal duals certify an optimum, are unique, and converge fast."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from clustermatch._solvers.duals import compute_minimal_duals


@pytest.mark.parametrize("shape", [(1, 1), (5, 9), (9, 5), (150, 150), (70, 200), (200, 70)])
@pytest.mark.parametrize("max_count", [3, 10**12])
def test_duals_certify_the_optimum_and_are_equal_for_all_optima(shape, max_count):
    rng = np.random.default_rng(shape)
    matrix = np.outer(*(rng.integers(9, size=x) for x in shape)) * rng.integers(
        max_count, size=shape
    )
    rows, cols = linear_sum_assignment(matrix, maximize=True)
    row_duals, column_duals = compute_minimal_duals(matrix, rows, cols)
    assert min(row_duals.min(), column_duals.min()) >= 0
    assert (row_duals[:, None] + column_duals >= matrix).all()
    assert row_duals.sum() + column_duals.sum() == matrix[rows, cols].sum()
    rows, cols = linear_sum_assignment(matrix[::-1, ::-1], maximize=True)
    assert np.array_equal(
        compute_minimal_duals(matrix, shape[0] - 1 - rows, shape[1] - 1 - cols)[1], column_duals
    )


def test_long_paths_relax_each_row_only_a_few_times():
    class CountingMatrix(np.ndarray):
        def __getitem__(self, index):
            if isinstance(index, np.ndarray):
                relaxed_row_counts.append(len(index))
            return np.asarray(self)[index]

    relaxed_row_counts = []
    sources, targets = np.sort(np.random.default_rng(0).integers(10**6, size=(2, 500)))
    matrix, indices = 10**12 - (sources[:, None] - targets) ** 2, np.arange(500)
    row_duals, column_duals = compute_minimal_duals(matrix.view(CountingMatrix), indices, indices)
    assert sum(relaxed_row_counts) < 25 * 500
    slack = row_duals[:, None] + column_duals - matrix
    assert (slack.min(), slack.trace()) == (0, 0)
    # The duals are minimal only if a path of tight entries leads from a zero dual to every column.
    reached = column_duals == 0
    for _ in indices:
        reached |= (slack[reached] == 0).any(axis=0)
    assert reached.all()
