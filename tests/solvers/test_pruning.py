"""Dense tables, which munkres solves from a warm start and which are pruned by reduced cost."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from benchmarks.workloads import make_pixel_table, make_product_table, make_soft_table
from munkres import native_status
from reference import find_optimum_by_brute_force, solve_with_scipy
from scipy.optimize import linear_sum_assignment
from shared_checks import compute_matched_total

from clustermatch import Contingency, accuracy, best_map
from clustermatch._solvers import dense, presolve
from clustermatch._solvers.pruning import prune_by_reduced_cost
from clustermatch._utils.coo import CooMatrix

requires_kernel = pytest.mark.skipif(not native_status()["available"], reason="no C kernel")
SHAPES = [(47, 47), (48, 48), (135, 135), (130, 90), (50, 100), (50, 101), (49, 700), (700, 49)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(
    ("pixel_count", "correct_fraction"), [(1e5, 0), (1e10, 0), (1e10, 0.02), (1e10, 0.5)]
)
def test_dense_tables_against_scipy(shape, pixel_count, correct_fraction):
    table = make_pixel_table(np.random.default_rng(shape), *shape, pixel_count, correct_fraction)
    optimum, (y_true, y_pred) = solve_with_scipy(table), np.indices(table.shape)
    assert compute_matched_total(table) == optimum
    assert accuracy(y_true, y_pred, sample_weight=table) == optimum / table.sum()
    assert compute_matched_total(table / 7) == pytest.approx(optimum / 7, rel=1e-14)
    actual = accuracy(y_true, y_pred, sample_weight=table / 7)
    assert actual == pytest.approx(optimum / table.sum(), rel=1e-13)


@pytest.mark.parametrize("shape", [(60, 60), (50, 120), (120, 50)], ids=str)
def test_dense_tables_from_samples_against_scipy(shape):
    table = make_pixel_table(np.random.default_rng(0), *shape, 300_000)
    y_true, y_pred = (ids.ravel().repeat(table.ravel()) for ids in np.indices(shape))
    expected = solve_with_scipy(table) / len(y_true)
    assert accuracy(y_true, y_pred) == np.mean(best_map(y_true, y_pred) == y_true) == expected


@pytest.mark.parametrize("shape", [(50, 50), (50, 75), (90, 50)], ids=str)
@pytest.mark.parametrize("bits", [50, 52, 55, 61, 100])
def test_low_bits_of_huge_counts_decide(shape, bits):
    rng = np.random.default_rng(bits)
    high, low = np.outer(*(rng.integers(1, 4, x) for x in shape)), rng.integers(100, size=shape)
    high_total, low_total = divmod(int(solve_with_scipy(high * 10**5 + low)), 10**5)
    assert (
        compute_matched_total(high.astype(object) * 2 ** (bits - 4) + low)
        == high_total * 2 ** (bits - 4) + low_total
    )


@pytest.mark.parametrize("size", [3, 4])
def test_one_sample_decides_between_quantized_int64_counts(size):
    rng = np.random.default_rng(size)
    for _ in range(60):
        table = 2**62 // size**2 * 3 // 2 + rng.integers(12, size=(size, size))
        assert compute_matched_total(table) == find_optimum_by_brute_force(table)


def test_small_weights_are_not_absorbed_by_a_large_entry():
    table = make_soft_table(np.random.default_rng(0), 60) * 1e-40
    table[0, 0] = 1
    mapping = Contingency.from_counts(table).match().mapping
    cols = linear_sum_assignment(table[1:, 1:], maximize=True)[1]
    assert mapping == {0: 0} | {col + 1: row + 1 for row, col in enumerate(cols)}


def find_all_optima(table):
    """Return the set of non-zero entries of each optimal assignment."""
    exact = np.vectorize(Fraction, [object])(table.astype(object))
    row_count, column_count = table.shape
    assignments = permutations(range(max(row_count, column_count)), row_count)
    assignments = [
        [(i, j) for i, j in enumerate(assignment) if j < column_count and table[i, j]]
        for assignment in assignments
    ]
    optimum = find_optimum_by_brute_force(exact)
    return {
        frozenset(assignment)
        for assignment in assignments
        if sum(exact[entry] for entry in assignment) == optimum
    }


@pytest.mark.parametrize(
    "parts", [[100, 1], [2**55, 1], [2**80, 2**25], [0.1, 0.3], [1.0, 2.0**-52], [1e-310, 5e-324]]
)
def test_pruning_preserves_exactly_the_optima(parts):
    rng = np.random.default_rng(0)
    for _ in range(60):
        table = rng.integers(3, size=(*rng.integers(2, 5, 2), 2)) @ np.array(parts)
        table[0, 0] += parts[0]
        entries = prune_by_reduced_cost(CooMatrix(*table.nonzero(), table[table != 0]), table.shape)
        assert find_all_optima(entries.to_dense(table.shape)) == find_all_optima(table)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("remainder", [2**43 - 1, 2**45 - 1, 2**47 - 1])
def test_remainders_can_accumulate_along_a_path(sign, remainder):
    table = np.ones((40, 40), object) + np.eye(40, dtype=int).astype(object) * (2**100 - 1)
    table[range(39), range(1, 40)] = 2**100 + remainder
    table[39, 0] = 2**100 - 39 * remainder + sign
    assert compute_matched_total(table) == 40 * 2**100 + max(sign, 0)


@requires_kernel
@pytest.mark.parametrize("scale", [1, 0.1, 2**33, 2**40, 7 * 10**11, 2**70])
@pytest.mark.parametrize("shape", [(140, 140), (50, 190), (95, 190)], ids=str)
def test_munkres_solves_dense_tables_within_its_kernel_range(scale, shape, monkeypatch):
    matrices, entries = [], []

    def solve(cost, maximize, original=dense.linear_sum_assignment):
        matrices.append(cost)
        return original(cost, maximize)

    def solve_sparse(table, shape, original=presolve.solve_sparse):
        entries.append(len(table.counts))
        return original(table, shape)

    monkeypatch.setattr(dense, "linear_sum_assignment", solve)
    monkeypatch.setattr(presolve, "solve_sparse", solve_sparse)
    table = make_product_table(None, 190)[: shape[0], : shape[1]].astype(object) * scale
    Contingency.from_counts(table).match()
    accuracy(*np.indices(shape), sample_weight=table)
    assert len(matrices) >= 2
    assert all(abs(x.astype(float)).max() * (sum(x.shape) + 4) < 4e18 for x in matrices)
    assert max(entries, default=0) < 3 * max(shape)
