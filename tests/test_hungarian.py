"""`hungarian` is exact for costs of any dtype and any range of magnitudes."""

import sys
from fractions import Fraction
from functools import partial

import munkres
import numpy as np
import pandas as pd
import pytest
from benchmarks.workloads import make_affinities, make_sharp_softmax
from reference import generate_assignment_totals
from scipy.optimize import linear_sum_assignment

from clustermatch import hungarian
from clustermatch._solvers import cost_scaling, dense

INF = np.inf


@pytest.fixture(autouse=True, params=["default", "large"])
def matrix_size_mode(request, monkeypatch):
    """Run each test again with the code paths that only large matrices take."""
    if request.param == "large":
        monkeypatch.setattr(cost_scaling, "_MAX_UNREDUCED_ROWS", 0)
        monkeypatch.setattr(cost_scaling, "_BLOCK_SIZE", 4)


def compute_total(cost, pairs):
    assert pairs == sorted(pairs)
    assert len(dict(pairs)) == len({col for _, col in pairs}) == len(pairs) == min(np.shape(cost))
    return sum(np.array(cost, object)[pair] for pair in pairs)


def test_result_is_a_sorted_list_of_pairs():
    cost = [[12, 24, 5], [23, 21, 15], [17, 19, 13]]
    assert hungarian(cost) == hungarian(pd.DataFrame(cost)) == [(0, 2), (1, 1), (2, 0)]
    assert {type(index) for pair in hungarian(cost) for index in pair} == {int}
    tied = [[5, 9, 1], [10, 3, 2], [8, 7, 4]]
    assert compute_total(tied, hungarian(tied)) == 12
    assert hungarian(np.empty((0, 3))) == hungarian([[]]) == []


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize(
    ("dtype", "base"),
    [
        ("?", 0),
        ("u1", 250),
        ("i1", -128),
        (">i4", 0),
        ("f2", -2),
        ("i8", -(2**63)),
        ("u8", 2**64 - 9),
        (object, 2**90),
    ],
)
def test_every_dtype_against_brute_force(dtype, base, maximize):
    rng = np.random.default_rng(0)
    for _ in range(40):
        cost = (rng.integers(0, 5, rng.integers(1, 6, 2)).astype(object) + base).astype(dtype)
        before = cost.tolist()
        optimum = (max if maximize else min)(generate_assignment_totals(before))
        assert compute_total(before, hungarian(cost, maximize=maximize)) == optimum
        assert compute_total(before, hungarian(before, maximize=maximize)) == optimum
        assert cost.tolist() == before


@pytest.mark.parametrize("shape", [(60, 60), (20, 90), (90, 20)])
@pytest.mark.parametrize("sign", [1, -1])
def test_forbidden_pairs_against_scipy(shape, sign):
    rng = np.random.default_rng(0)
    cost = sign * np.where(rng.random(shape) < 0.5, INF, rng.normal(size=shape))
    expected = list(zip(*linear_sum_assignment(cost, maximize=sign < 0), strict=True))
    assert hungarian(cost, maximize=sign < 0) == expected


def convert_to_fractions(cost):
    return [
        [x if abs(x) == INF else Fraction(*x.as_integer_ratio()) for x in row]
        for row in cost.tolist()
    ]


@pytest.mark.parametrize(
    "convert",
    [lambda x: np.array(x.tolist()), np.ndarray.tolist, lambda x: pd.DataFrame(x.tolist())],
)
@pytest.mark.parametrize("penalty", [10**18, sys.maxsize, 10**30, 1e16, 1e18, sys.float_info.max])
@pytest.mark.parametrize("unit", [1, 0.37, 1e-30])
@pytest.mark.parametrize("sign", [1, -1])
def test_penalties_against_brute_force(convert, penalty, unit, sign):
    rng = np.random.default_rng(0)
    for _ in range(12):
        cost = rng.integers(-20, 50, rng.integers(1, 6, 2)).astype(object) * unit
        cost[rng.random(cost.shape) < rng.random()] = sign * penalty
        optimum = (min if sign > 0 else max)(generate_assignment_totals(convert_to_fractions(cost)))
        actual = compute_total(
            convert_to_fractions(cost), hungarian(convert(cost), maximize=sign < 0)
        )
        assert abs(actual - optimum) < unit * 1e-9


@pytest.mark.parametrize(
    "values", [[1e18, 1e300], [1e300, -1e300], [-1e18], [10**18, 10**18 + 1], [10**30, 10**30 + 1]]
)
def test_several_huge_costs_of_both_signs(values):
    rng = np.random.default_rng(0)
    for _ in range(60):
        cost = rng.choice(np.array([*values, *values, 1, 2, 4, 7], object), (4, 4))
        optimum = min(generate_assignment_totals(convert_to_fractions(cost)))
        assert compute_total(convert_to_fractions(cost), hungarian(cost.tolist())) == optimum


@pytest.mark.parametrize(
    ("dtype", "penalty"), [("i8", -(2**63)), ("u8", 2**64 - 99), ("u2", 65_000), ("f8", 2**50)]
)
@pytest.mark.parametrize("maximize", [False, True])
def test_penalty_added_to_the_costs(dtype, penalty, maximize):
    rng = np.random.default_rng(0)
    for _ in range(40):
        cost = rng.integers(30, size=(4, 5)) + penalty * (rng.random((4, 5)) < 0.7).astype(object)
        optimum = (max if maximize else min)(generate_assignment_totals(cost))
        assert compute_total(cost, hungarian(cost.astype(dtype), maximize=maximize)) == optimum


def test_penalty_outweighs_any_sum_of_the_other_costs():
    cost = np.where(np.eye(30, k=1), -9.0, INF)
    np.fill_diagonal(cost, 9)
    cost[-1, 0] = 1e18  # taking it would turn every other 9 into -9
    assert hungarian(cost) == [(i, i) for i in range(30)]


def is_exact(cost, argument, maximize):
    exact = convert_to_fractions(cost)
    optimum = (max if maximize else min)(generate_assignment_totals(exact))
    if abs(optimum) == INF:
        with pytest.raises(ValueError, match="infeasible"):
            hungarian(argument, maximize=maximize)
        return True
    return compute_total(exact, hungarian(argument, maximize=maximize)) == optimum


@pytest.mark.parametrize(("large_value", "larger_cost"), [(1e18, 9), (1e6, 7 + 2**-45)])
def test_small_costs_decide_with_huge_costs_of_two_magnitudes(large_value, larger_cost):
    assert (2, 2) in hungarian(
        [
            [large_value, large_value, 2 * large_value],
            [large_value, large_value, larger_cost],
            [large_value, large_value, 7],
        ]
    )
    assert (1, 2) in hungarian(
        [
            [large_value, large_value, 2 * large_value],
            [large_value, large_value, 7],
            [large_value, large_value, larger_cost],
        ]
    )


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize(
    ("dtype", "penalties"),
    [
        ("f8", [1e18, 1e18]),
        ("f8", [1e18, 3.3e17, -3e25]),
        ("f8", [1e9, 1e13, 1e300]),
        ("f8", [8e307, 9e307]),
        ("f4", [1e18, 1e30]),
        ("g", [1e18, 1e18, 1e30]),
        ("i8", [2**61 + 1, 2**61 + 3, -(2**62)]),
        ("u8", [2**63 - 99, 2**62]),
        (object, [10**30, 2 * 10**30, 3 * 10**30 + 1]),
        (object, [sys.maxsize, 7**200]),
    ],
)
def test_summed_penalties_are_exact(dtype, penalties, maximize):
    rng = np.random.default_rng(0)
    for _ in range(40):
        shape = rng.integers(2, 6, 2)
        cost = rng.integers(1, 50, shape).astype(dtype)
        for penalty in penalties:
            cost[rng.random(shape) < 0.55] += np.array(penalty, dtype)
        if dtype is object:  # large integers beside fractions
            cost[cost < 25] /= 8
        if dtype in ("f8", object) and penalties[0] < 1e300:
            cost[rng.random(shape) < 0.15] = -INF if maximize else INF
        assert is_exact(cost, cost, maximize)


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("exponents", [(-1074, 1020), (-60, 60), (-1074, -1000)])
def test_costs_of_every_magnitude_are_exact(exponents, maximize):
    rng = np.random.default_rng(0)
    for _ in range(60):
        sizes = np.ldexp(rng.uniform(-1, 1, 6), rng.integers(*exponents, 6))
        cost = rng.choice(sizes, rng.integers(1, 6, 2))  # few values, so that the small ones decide
        assert is_exact(cost, cost, maximize)


@pytest.mark.parametrize("shape", [(90, 90), (50, 120), (120, 50)])
def test_two_penalties_against_scipy(shape):
    rng = np.random.default_rng(0)
    small, penalty_counts = (
        rng.integers(1000, size=shape),
        (rng.random((2, *shape)) < 0.85).sum(axis=0),
    )
    small[penalty_counts > 0] = 0
    reference_cost = small + penalty_counts * 10**6  # equivalent, and exact in floats
    optimum = reference_cost[linear_sum_assignment(reference_cost)].sum()
    for cost in (
        small + penalty_counts * 1e18,
        small + penalty_counts * 10**18,
        small / 2**200 + penalty_counts,
    ):
        assert compute_total(reference_cost, hungarian(cost)) == optimum


@pytest.mark.parametrize("sign", [1, -1])
def test_truncated_bits_can_accumulate_along_a_path(sign):
    # The diagonal or the cyclic superdiagonal is optimal, by 1. Only the latter is truncated.
    for low_bits in (3 << bits for bits in range(48, 62)):
        cost = np.where(np.eye(40), 2**100, INF * np.ones((40, 40), object))
        cost[range(39), range(1, 40)] = 2**100 + low_bits
        cost[39, 0] = 2**100 - 39 * low_bits + sign
        assert hungarian(cost) == [(i, (i + (sign < 0)) % 40) for i in range(40)]


@pytest.mark.parametrize("rows", [4, 8, 40])
def test_truncated_bits_can_affect_both_assignments(rows):
    # After truncation the diagonal is better, but it loses nearly two units in each row.
    for unit in (2.0**bits for bits in range(54, 70)):
        cost = np.full((rows + 1, rows + 1), -INF)
        cost[rows, rows] = 2.0**110  # so that one of these units is the first phase's
        ids = np.arange(rows)
        cost[ids, ids], cost[ids, (ids + 1) % rows] = -0.99 * unit, 0.99 * unit
        cost[0, 1] = -(2 * rows - 2) * unit
        assert hungarian(cost, maximize=True)[0] == (0, 1)


def test_loss_of_integer_units_still_dominates_in_a_much_finer_phase():
    # The superdiagonal gains 0.24 units in five rows, less than the loss in its first row.
    for unit in (2.0**bits for bits in range(50, 70)):
        cost, ids = np.full((7, 7), -INF), np.arange(6)
        cost[ids, ids], cost[ids, (ids + 1) % 6] = -0.12 * unit, 0.12 * unit
        cost[0, 1], cost[6, 6] = -2 * unit, 2.0**110
        assert hungarian(cost, maximize=True) == [(i, i) for i in range(7)]


@pytest.mark.parametrize("sign", [1, -1])
def test_small_costs_decide_with_a_favorable_huge_cost(sign):
    for small, optimum in ([0.02, 0.05], [(0, 0), (1, 1)]), ([0.05, 0.02], [(0, 1), (1, 0)]):
        for shift in 0, -0.02, -0.05, -1:  # both signs, a zero minimum or maximum, and one sign
            cost = np.c_[np.add(small, shift), [-1e15, -1e15]]
            assert hungarian(sign * cost, maximize=sign < 0) == optimum


AFFINITY_FACTORIES = [
    partial(make_affinities, sharpness=5000),
    partial(make_sharp_softmax, sharpness=100),
]


@pytest.mark.parametrize("factory", AFFINITY_FACTORIES, ids=["Gaussian", "softmax"])
@pytest.mark.parametrize("shape", [(64, 64), (65, 65), (65, 75), (75, 65)], ids=str)
def test_affinities_against_exact_integers(factory, shape):
    cost = factory(np.random.default_rng(shape), shape)
    integers = [[int(x * 2**1074) for x in row] for row in convert_to_fractions(cost)]
    optimum = list(zip(*munkres.linear_sum_assignment(integers, maximize=True), strict=True))
    assert compute_total(integers, hungarian(cost, maximize=True)) == compute_total(
        integers, optimum
    )
    assert compute_total(integers, hungarian(-cost)) == compute_total(integers, optimum)


def test_costs_just_below_the_limit_can_outweigh_one_above_it():
    limit = dense.get_max_kernel_cost((3, 3))
    for above_limit, optimum in (limit + 1, [1, 2, 0]), (9 * limit, [0, 1, 2]):
        cost = np.array([[limit - 1, 0, 0], [0, limit - 1, 0], [above_limit, 0, limit - 1]])
        cost[[0, 1, 2], [2, 0, 1]] = sys.maxsize
        assert hungarian(cost) == list(enumerate(optimum))


@pytest.fixture
def munkres_inputs(monkeypatch):
    """The matrices passed to munkres. Each is asserted to be within the range of its kernel."""
    matrices = []

    def record_input(matrix, maximize):
        assert matrix.dtype != object
        assert abs(matrix.astype(float)).max() * (sum(matrix.shape) + 4) < 4e18
        matrices.append(matrix)
        return munkres.linear_sum_assignment(matrix, maximize)

    monkeypatch.setattr(dense, "linear_sum_assignment", record_input)
    return matrices


@pytest.mark.parametrize("dtype", ["i8", "u8", "i4", "f2", "f4", "f8", "g", object])
@pytest.mark.parametrize("size", [2, 40])
def test_penalty_never_reaches_munkres(dtype, size, munkres_inputs):
    cost = (2 - np.eye(size)).astype(dtype)
    cost[:, 0] = (
        10**30 if dtype is object else (np.iinfo if dtype[0] in "iu" else np.finfo)(dtype).max
    )
    assert hungarian(cost) == [(i, i) for i in range(size)]
    assert munkres_inputs


@pytest.mark.parametrize("maximize", [False, True])
def test_costs_without_huge_values_take_one_munkres_call(maximize, munkres_inputs):
    rng = np.random.default_rng(0)
    floats = rng.normal(size=(50, 60))
    cost_matrices = (
        floats,
        abs(floats) * 1e-200,
        floats.clip(0),
        0 * floats,
        (floats * 1e15).astype(int),
    )
    for cost in cost_matrices:
        hungarian(cost, maximize=maximize)
    assert len(munkres_inputs) == len(cost_matrices)


@pytest.mark.parametrize("factory", AFFINITY_FACTORIES, ids=["Gaussian", "softmax"])
def test_later_phases_solve_only_the_unfixed_rows(factory, munkres_inputs):
    cost = factory(np.random.default_rng(0), (300, 300))
    hungarian(cost, maximize=True)
    assert len(munkres_inputs) > 3
    assert sum(matrix.size for matrix in munkres_inputs) < 2 * cost.size


@pytest.mark.parametrize("dtype", ["f8", "i8", "u8", "f4", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(3, 4), (4, 3)])
def test_unaligned_costs_do_not_disable_the_kernel(dtype, order, shape):
    cost = (2 - np.eye(*shape)).astype(dtype)
    unaligned = np.frombuffer(b"?" + cost.tobytes(order), dtype, offset=1)
    before = munkres.native_status()
    assert hungarian(unaligned.reshape(shape, order=order)) == [(0, 0), (1, 1), (2, 2)]
    assert munkres.native_status() == before


def test_extreme_values_do_not_overflow():
    large_value = 2**60
    assert hungarian(
        [[large_value + 1, large_value, INF], [large_value, large_value + 1, INF]]
    ) == [(0, 1), (1, 0)]
    assert hungarian(np.array([[1.7, 1.0], [1.0, -1.7]]) * 1e308) == [(0, 0), (1, 1)]
    assert hungarian(np.array([[-1.7, 1.7], [-1.6, 1.7]]) * 1e308) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("cost", "maximize", "message"),
    [
        ([[1, np.nan], [1, 2]], False, "cost must hold real numbers, but got NaN"),
        ([[1, -INF], [1, 2]], False, "finite optimum, but got the entry -inf.*use inf"),
        ([[1, INF], [1, 2]], True, "finite optimum, but got the entry inf.*use -inf"),
        ([[1, INF], [1, INF]], False, r"shape \(2, 2\) is infeasible.*some inf entries"),
        ([[-INF], [-INF]], True, "cost.*infeasible.*equal to -inf"),
        ([[1, 2], [3]], False, "cost must have rows of equal length"),
        ([[1, -(10**400)]], False, "cost must be within the float64 limit of 1.8e308"),
        ([[1, Fraction(10**400)]], False, "cost must be within the float64 limit of 1.8e308"),
        ([1, 2], False, r"cost must be a 2-D.*shape \(2,\)"),
        (
            np.ma.array([[1, 2]], mask=[[1, 0]]),
            False,
            "cost must hold real numbers, but got masked",
        ),
    ],
)
def test_invalid_costs_raise_value_error(cost, maximize, message):
    with pytest.raises(ValueError, match=message):
        hungarian(cost, maximize=maximize)


@pytest.mark.parametrize("cost", [[["1", "2"]], [[1j, 2]], [[munkres.DISALLOWED, 2]]])
def test_non_real_costs_raise_type_error(cost):
    with pytest.raises(TypeError, match=r"cost must hold real numbers.*use inf to forbid"):
        hungarian(cost)


def make_1d_distances(shape, power):
    rng = np.random.default_rng([*shape, power])
    return (rng.normal(size=(shape[0], 1)) - rng.normal(size=shape[1])) ** power


@pytest.mark.parametrize("power", [4, 8, 16])
@pytest.mark.parametrize("shape", [(300, 300), (280, 300), (300, 280)], ids=str)
def test_1d_distances_against_scipy(shape, power):
    cost = make_1d_distances(shape, power)
    pairs = hungarian(cost)
    expected = zip(*linear_sum_assignment(cost), strict=True)
    exact_totals = [sum(Fraction(cost[pair]) for pair in x) for x in (pairs, expected)]
    assert exact_totals[0] <= exact_totals[1]
    assert compute_total(cost, pairs) == pytest.approx(float(exact_totals[1]), rel=1e-12)
    if shape[0] == shape[1]:  # for a convex cost, the optimum pairs the points in sorted order
        rng = np.random.default_rng([*shape, power])
        rows, cols = (rng.normal(size=size).argsort().tolist() for size in shape)
        assert pairs == sorted(zip(rows, cols, strict=True))
