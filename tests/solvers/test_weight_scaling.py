"""Weight scaling solves fractional and very large counts exactly."""

from fractions import Fraction

import numpy as np
import pytest
from input_generators import convert_to_coo
from reference import find_optimum_by_brute_force

from clustermatch._solvers.weight_scaling import solve_with_weight_scaling


@pytest.mark.parametrize(
    "parts",
    [
        [1, 2**9, 2**10, 2**70],  # near the unit of the first phase, 2**10 or so
        [1, 2**64, 2**128, 2**192],
        [2.0**-52, 2.0**-61, 2.0**-62, 1.0],
        [0.1, 1e-30, 1e-31, 1e-300],
        [5e-324, 1e-320, 1e-310, 1e-305],
    ],
)
def test_weight_scaling_against_brute_force(parts):
    rng = np.random.default_rng(0)
    for _ in range(150):
        shape = tuple(rng.integers(2, 6, 2))
        table = rng.choice([0, 0, 0, 1, 2, 3], (*shape, 4)).astype(object) @ np.array(parts, object)
        table[0, 0] += parts[-1]
        row_of_column = solve_with_weight_scaling(
            convert_to_coo(table.astype(float) if type(parts[0]) is float else table), shape
        )
        exact = np.vectorize(Fraction, [object])(table)
        pairs = {row: col for col, row in enumerate(row_of_column) if row >= 0}
        assert sum(exact[pair] for pair in pairs.items()) == find_optimum_by_brute_force(exact)


@pytest.mark.parametrize("sign", [1, -1])
def test_remainders_can_accumulate_along_a_path(sign):
    # Either the diagonal or the superdiagonal is optimal. The latter is one unit less after
    # quantization, but each of its 40 entries has a remainder, and their sum decides.
    unit, table = 2**40, np.zeros((41, 41), object)
    np.fill_diagonal(table, 2**100)
    table[0, 0] = table[40, 40] = 2**99 + 10 * unit
    table[range(40), range(1, 41)] = 2**100 + unit // 2 + sign
    actual = solve_with_weight_scaling(convert_to_coo(table), table.shape)
    assert actual.tolist() == list(range(-1, 40) if sign > 0 else range(41))


@pytest.mark.parametrize("seed", range(10))
def test_weight_scaling_where_presolve_leaves_small_counts(seed):
    rng = np.random.default_rng(seed)
    small = rng.integers(1, 400, (6, 6))
    table = np.zeros((7, 7), object)
    table[:6, :6], table[6, 6] = (
        small.astype(object) * 2**50 + rng.integers(2**50, size=(6, 6)),
        2**110,
    )
    row_of_column = solve_with_weight_scaling(convert_to_coo(table), table.shape)
    assert table[row_of_column, range(7)].sum() == find_optimum_by_brute_force(table)
