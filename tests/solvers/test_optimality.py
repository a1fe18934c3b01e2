"""Seeded property tests of the optimum, against brute force and SciPy."""

import numpy as np
import pytest
from reference import (
    find_optimum_by_brute_force,
    make_noisy_labels,
    make_random_table,
    score_with_scipy,
    solve_with_scipy,
)
from scipy.optimize import linear_sum_assignment
from shared_checks import compute_matched_total

from clustermatch import Contingency, accuracy, best_map, error_rate, match


@pytest.mark.parametrize("max_count", [1, 3, 100])
@pytest.mark.parametrize("base", [0, 2**31, 2**53, 2**62])
def test_small_tables_against_brute_force(max_count, base):
    rng = np.random.default_rng(max_count)
    for _ in range(60):
        table = make_random_table(rng, 5, max_count)
        table += base * (table > 0)
        optimum = find_optimum_by_brute_force(table)
        assert compute_matched_total(table) == optimum
        y_true, y_pred = np.indices(table.shape)
        assert accuracy(y_true, y_pred, sample_weight=table) == optimum / table.sum(dtype=object)


@pytest.mark.parametrize("shape", [(150, 150), (300, 300), (40, 900), (900, 40), (450, 530)])
@pytest.mark.parametrize("sample_count", [500, 4000, 60_000])
@pytest.mark.parametrize("noise_scale", [0.4, 2, 1000])
def test_large_tables_against_scipy(shape, sample_count, noise_scale):
    rng = np.random.default_rng([*shape, sample_count])
    y_true, y_pred = make_noisy_labels(rng, sample_count, *shape, noise_scale)
    expected = score_with_scipy(y_true, y_pred)
    assert accuracy(y_true, y_pred) == np.mean(best_map(y_true, y_pred) == y_true) == expected
    for weights in (
        rng.random(sample_count),
        rng.integers(0, 3, sample_count),
        np.full(sample_count, 0.1),
    ):
        expected = pytest.approx(score_with_scipy(y_true, y_pred, weights), rel=1e-11)
        assert accuracy(y_true, y_pred, sample_weight=weights) == expected
        assert match(y_true, y_pred, sample_weight=weights).accuracy == expected


@pytest.mark.parametrize("base", [2**30, 2**44, 2**62, 2**200])
@pytest.mark.parametrize("density", [0.02, 0.5])
def test_large_tables_of_huge_counts(base, density):
    rng = np.random.default_rng(base)
    small = rng.integers(1, 9, (140, 150)) * (rng.random((140, 150)) < density)
    # Any base over 140 * 8 ranks the assignments equally, and floats hold this one exactly.
    pairs, remainder = divmod(int(solve_with_scipy(small + 2000 * (small > 0))), 2000)
    assert (
        compute_matched_total(small + base * (small > 0).astype(object)) == pairs * base + remainder
    )


@pytest.mark.parametrize("size", [4, 30, 400])
@pytest.mark.parametrize("scale", [1e-12, 1e-30, 1e-300])
def test_classes_with_tiny_weights_are_assigned_optimally(size, scale):
    rng = np.random.default_rng(size)
    large_weights, small_weights = rng.random((2, size, 2 * size)) * (
        rng.random((2, size, 2 * size)) < 3 / size
    )
    # The large weights have a unique optimum, and the small ones get the remaining columns.
    rows, cols = linear_sum_assignment(large_weights, maximize=True)
    assigned_cols = cols[large_weights[rows, cols] > 0]
    mapping = (
        Contingency.from_counts(np.vstack([large_weights, small_weights * scale])).match().mapping
    )
    actual = sum(small_weights[row - size, col] for col, row in mapping.items() if row >= size)
    assert actual == pytest.approx(
        solve_with_scipy(np.delete(small_weights, assigned_cols, axis=1)), rel=1e-12
    )


@pytest.mark.parametrize("scale", [1e-15, 1e-17, 1e-30])
@pytest.mark.parametrize("seed", range(5))
def test_error_rate_of_tiny_weights_is_not_absorbed(scale, seed):
    small_weights = np.random.default_rng(seed).random((6, 7)) + 0.1
    table = np.vstack([[0] * 6 + [1], small_weights * scale])
    expected = (small_weights.sum() - solve_with_scipy(small_weights[:, :6])) * scale
    actual = error_rate(*np.indices(table.shape), sample_weight=table)
    assert actual == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(("length", "shift"), [(2, 1), (1001, 500)])
@pytest.mark.parametrize("ring", [False, True])
def test_long_chain_of_shifted_segments(length, shift, ring):
    ids = np.arange(50_000)
    cluster_ids = np.random.default_rng(0).permutation(len(ids) + 1)
    y_true = np.tile(ids, 2)
    y_pred = cluster_ids[np.append(ids, np.roll(ids, -1) if ring else ids + 1)]
    weights = np.repeat([length - shift, shift], len(ids))
    expected = (length - shift) / length
    assert accuracy(y_true, y_pred, sample_weight=weights) == expected
    assert match(y_true, y_pred, sample_weight=weights).accuracy == expected


def test_grid_shifted_by_half_a_square():
    x, y = np.indices((320, 320))
    y_true, y_pred = (x // 2 * 999 + y // 2), ((x + 1) // 2 * 999 + (y + 1) // 2)
    assert accuracy(y_true, y_pred) == match(y_true, y_pred).accuracy == 1 / 4


def test_untrained_model_with_many_classes(get_peak_memory):
    y_true, y_pred = np.random.default_rng(0).integers(25_000, size=(2, 300_000))
    actual = accuracy(y_true, y_pred)
    assert get_peak_memory() < 60e6
    assert actual == np.mean(best_map(y_true, y_pred) == y_true) == score_with_scipy(y_true, y_pred)
