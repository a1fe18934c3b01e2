"""munkres gets only matrices that it solves exactly and fast."""

import numpy as np
import pytest
from benchmarks import workloads
from input_generators import list_neighbors
from reference import solve_with_scipy
from scipy.sparse import coo_array

from clustermatch import Contingency, accuracy, best_map, error_rate, hungarian
from clustermatch._solvers import dense
from clustermatch._solvers.dense import get_max_kernel_cost


@pytest.mark.parametrize("weight", [2**55, 2**70, 2.0**-40])
def test_munkres_gets_only_counts_within_its_kernel_range(weight, monkeypatch):
    def check_input(cost, maximize, original=dense.linear_sum_assignment):
        assert cost.dtype == np.int64
        assert int(abs(cost).max()) * (sum(cost.shape) + 4) < 4e18
        return original(cost, maximize)

    monkeypatch.setattr(dense, "linear_sum_assignment", check_input)
    y_true, weights = np.arange(120), [weight] + [1] * 119
    assert accuracy(y_true, y_true, sample_weight=weights) == 1


@pytest.mark.parametrize("shape", [(1000, 1000), (10, 1000), (1000, 10), (200, 200)])
@pytest.mark.parametrize("factory", [workloads.make_trained_labels, None])
def test_munkres_without_its_kernel_gets_only_small_tables(shape, factory, monkeypatch):
    def check_input(cost, maximize, original=dense.linear_sum_assignment):
        assert max(cost.shape) <= 100
        return original(cost, maximize)

    rng = np.random.default_rng(0)
    y_true, y_pred = (
        factory(rng, 50_000, *shape) if factory else rng.integers(shape, size=(600_000, 2)).T
    )
    expected = solve_with_scipy(
        coo_array((np.ones(len(y_true)), (y_true, y_pred))).toarray()
    ) / len(y_true)
    monkeypatch.setattr(dense, "native_status", lambda: {"available": False})
    monkeypatch.setattr(dense, "linear_sum_assignment", check_input)
    assert accuracy(y_true, y_pred) == np.mean(best_map(y_true, y_pred) == y_true) == expected


@pytest.mark.parametrize(
    "limit",
    list_neighbors(
        get_max_kernel_cost((2, 2)) // 2**31, get_max_kernel_cost((2, 3)), 2**58, 2**61, 2**62
    ),
)
@pytest.mark.parametrize("extra_entry_count", [0, 200])  # a dense table, and a sparse one
def test_one_sample_decides_at_each_limit_on_counts(limit, extra_entry_count):
    table = np.eye(2 + extra_entry_count, dtype=int)
    for step, relabeled in (0, 0), (2, 1):
        table[:2, :2] = [[limit, limit - 1], [limit - 2 + step, limit - 2]]
        assert Contingency.from_counts(table).match().mapping[0] == relabeled


@pytest.mark.parametrize("small_weight", [2.0**-24, 2.0**-25, 2.0**-26, 2.0**-27])
def test_small_weights_around_the_kernel_range(small_weight):
    table = np.array(
        [[1, 0, 0], [0, 2 * small_weight, 3 * small_weight], [0, small_weight, 3 * small_weight]]
    )
    actual = error_rate(*np.indices((3, 3)), sample_weight=table)
    assert actual == 4 * small_weight / (1 + 9 * small_weight)


@pytest.mark.parametrize("limit", list_neighbors(get_max_kernel_cost((2, 2)), 2**14, 2**51, 2**53))
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("maximize", [False, True])
def test_costs_around_each_limit(limit, sign, maximize):
    cost = sign * np.array([[limit, limit], [1, 2]])
    expected = [(0, 0), (1, 1)] if maximize == (sign > 0) else [(0, 1), (1, 0)]
    for dtype in np.int64, np.float64, object:
        assert hungarian(cost.astype(dtype), maximize=maximize) == expected
