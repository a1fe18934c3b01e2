"""Which solver gets a table, and how much the presolve and the warm start leave to it."""

from types import SimpleNamespace

import numpy as np
import pytest
from benchmarks import workloads
from munkres import native_status
from reference import count_pairs, score_with_scipy, solve_with_scipy

from clustermatch import Contingency, accuracy, match
from clustermatch._solvers import dense, presolve, pruning

HAS_KERNEL = native_status()["available"]


@pytest.fixture
def solver_calls(monkeypatch):
    """The first argument of each call to munkres, to the sparse solver, and to pruning."""
    recorded = SimpleNamespace(munkres=[], sparse=[], pruning=[])

    def record_calls(module, name, calls):
        def record_call(first, *others, original=getattr(module, name)):  # noqa: B008
            calls.append(first)
            return original(first, *others)

        monkeypatch.setattr(module, name, record_call)

    record_calls(dense, "linear_sum_assignment", recorded.munkres)
    record_calls(presolve, "solve_sparse", recorded.sparse)
    record_calls(pruning, "compute_minimal_duals", recorded.pruning)
    return recorded


def score_with_accuracy(table):
    return accuracy(*np.indices(table.shape), sample_weight=table)


def score_with_match(table):
    return Contingency.from_counts(table).match().accuracy


def check_solved(table):
    assert (
        score_with_accuracy(table)
        == score_with_match(table)
        == solve_with_scipy(table) / table.sum()
    )


def make_random_counts(shape, density, max_count):
    rng = np.random.default_rng(0)
    return rng.integers(1, max_count + 1, shape) * (rng.random(shape) < density)


@pytest.mark.parametrize(
    "shape", [(x, x) for x in (47, 48, 127, 128, 129, 361, 362)] + [(48, 192), (48, 193)], ids=str
)
@pytest.mark.parametrize("density", [0.24, 0.26])
@pytest.mark.parametrize("max_count", [30, 31, 10**9])
def test_scores_on_both_sides_of_each_threshold(shape, density, max_count):
    check_solved(make_random_counts(shape, density, max_count))


@pytest.mark.parametrize("side_length", [1200, 1201])
def test_scores_at_the_maximum_dense_side(side_length):
    rng = np.random.default_rng(0)
    check_solved(
        rng.integers(3, size=(side_length, side_length)) + 40 * np.eye(side_length, dtype=int)
    )


def generate_selected_solvers(table, solver_calls):
    """Check the scores of `accuracy` and `match`, and yield the solver that each used."""
    expected = solve_with_scipy(table) / table.sum()
    for score in score_with_accuracy, score_with_match:
        for recorded in vars(solver_calls).values():
            recorded.clear()
        assert score(table) == expected
        if solver_calls.pruning:
            yield "pruning"
        elif solver_calls.sparse:
            yield "sparse"
        else:
            (matrix,) = solver_calls.munkres
            yield "munkres" if min(matrix.shape) >= min(table.shape) else "munkres on the residual"


@pytest.mark.parametrize(
    ("shape", "density", "max_count", "accuracy_solver", "match_solver"),
    [
        ((47, 47), 0.24, 31, "munkres", "munkres"),
        ((48, 48), 0.24, 10**9, "munkres", "pruning"),  # too large for a perturbation
        ((128, 127), 0.3, 31, "munkres", "munkres"),
        ((128, 128), 0.3, 31, "munkres", "pruning"),  # with the column of missing labels
        ((129, 126), 0.24, 30, "munkres", "sparse"),
        ((129, 126), 0.24, 31, "munkres", "pruning"),  # 16,383 elements
        ((129, 127), 0.24, 31, "munkres", "sparse"),
        ((48, 192), 0.26, 10**9, "munkres", "pruning"),
        ((361, 361), 0.24, 10**9, "munkres", "sparse"),
        ((362, 362), 0.24, 10**9, "sparse", "sparse"),
        ((362, 362), 0.26, 31, "munkres", "pruning"),
        ((362, 362), 0.32, 30, "sparse", "sparse"),
        ((362, 362), 0.35, 30, "munkres", "sparse"),
        ((1200, 1200), 0.5, 2, "munkres", "sparse"),
        ((1201, 1201), 0.5, 2, "sparse", "sparse"),
        ((1200, 1200), 0.3, 40, "munkres", "pruning"),
        ((1201, 1201), 0.3, 40, "sparse", "sparse"),  # here the mean count decides
        ((1201, 1201), 0.3, 70, "munkres", "pruning"),
    ],
    ids=str,
)
def test_solver_selection(shape, density, max_count, accuracy_solver, match_solver, solver_calls):
    table = make_random_counts(shape, density, max_count)
    if not HAS_KERNEL and (shape[0] > 128 or shape[1] > 127):
        accuracy_solver = match_solver if match_solver != "munkres" else "sparse"
    assert list(generate_selected_solvers(table, solver_calls)) == [accuracy_solver, match_solver]


@pytest.mark.parametrize("entry_count", [99, 100, 101])
def test_munkres_solves_a_small_residual_problem(entry_count, solver_calls):
    # Equal counts in a cycle, plus a square for an odd total, have no gaps for the presolve.
    table, square = 9 * np.eye(400, dtype=int), 3 * (entry_count % 2)
    ring = np.arange(square, square + (entry_count - square**2) // 2)
    table[:square, :square] = table[ring, ring] = table[ring, np.roll(ring, 1)] = 1
    assert set(generate_selected_solvers(table, solver_calls)) == {
        "munkres on the residual" if entry_count <= 100 else "sparse"
    }
    counts = solver_calls.munkres[0] if entry_count <= 100 else solver_calls.sparse[0].counts
    assert np.count_nonzero(counts) == entry_count


@pytest.mark.parametrize("weighted", [False, True])
def test_presolve_removes_most_entries_of_a_trained_model(weighted, solver_calls):
    rng = np.random.default_rng(0)
    y_true, y_pred = workloads.make_trained_labels(rng, 50_000, 2000)
    weights = rng.random(50_000) if weighted else None
    expected = pytest.approx(score_with_scipy(y_true, y_pred, weights), rel=1e-12)
    assert match(y_true, y_pred, sample_weight=weights).accuracy == expected
    assert (
        sum(len(entries.counts) for entries in solver_calls.sparse)
        < len(count_pairs(y_true, y_pred)) / 4
    )


def compute_duality_gap(weights):
    """Return the sum of the row maxima minus the optimum, which a solver must reduce to 0."""
    return weights.max(axis=1).sum() - solve_with_scipy(weights)


@pytest.mark.parametrize("shape", [(48, 48), (120, 120), (48, 192), (120, 60)], ids=str)
def test_warm_start_nearly_solves_an_untrained_table(shape, solver_calls):
    table = workloads.make_pixel_table(np.random.default_rng(0), *shape, 1e8)
    assert score_with_accuracy(table) == solve_with_scipy(table) / table.sum()
    if HAS_KERNEL or max(shape) < 128:
        (cost,) = solver_calls.munkres
        assert (
            compute_duality_gap(-cost)
            < compute_duality_gap(table if shape[0] <= shape[1] else table.T) / 20
        )
