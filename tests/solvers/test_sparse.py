"""The sparse solver and the presolve. Their duals certify each optimum, and SciPy agrees."""

import signal

import numpy as np
import pytest
from benchmarks import workloads
from input_generators import convert_to_coo
from reference import make_random_table, solve_with_scipy
from scipy.sparse import coo_array

from clustermatch import accuracy, best_map
from clustermatch._solvers import sparse
from clustermatch._solvers.presolve import QUANTIZED_COUNT_SETTINGS, solve_with_presolve
from clustermatch._utils.coo import CooMatrix


def compute_certified_total(entries, solution):
    """Assert dual feasibility and a duality gap of 0, and return the total of `solution`."""
    (rows, cols, counts), (row_of_column, column_of_row, row_duals, column_duals) = (
        entries,
        solution,
    )
    matched = (row_of_column >= 0).nonzero()[0]
    assert np.array_equal(column_of_row[row_of_column[matched]], matched)
    assert np.count_nonzero(column_of_row >= 0) == len(matched)
    assert min(row_duals.min(), column_duals.min()) >= 0
    assert (row_duals[rows] + column_duals[cols] >= counts).all()
    total = sum(counts[row_of_column[cols] == rows].tolist())
    assert total == sum(row_duals.tolist()) + sum(column_duals.tolist())
    return total


SOLVERS = {
    "alone": sparse.solve_sparse,
    "presolved": lambda *x: solve_with_presolve(*x, compute_duals=True),
    "presolved for more rounds": lambda *x: solve_with_presolve(
        *x, QUANTIZED_COUNT_SETTINGS, compute_duals=True
    ),
}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("max_count", [1, 3, 100, 10**12])
@pytest.mark.parametrize("band_size", [4, 4096])
def test_small_tables_against_scipy(solver, max_count, band_size, monkeypatch):
    monkeypatch.setattr(
        sparse, "_INITIAL_BAND_SIZE", band_size
    )  # so that these have several bands too
    monkeypatch.setattr(sparse, "_SAMPLES_PER_BAND", band_size // 2)
    rng = np.random.default_rng(max_count)
    for _ in range(120):
        table = make_random_table(rng, 30, max_count)
        table *= rng.random(table.shape) < rng.choice([0.15, 1])
        table[0, 0] += 1
        entries = convert_to_coo(table)
        assert compute_certified_total(
            entries, SOLVERS[solver](entries, table.shape)
        ) == solve_with_scipy(table)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", [(300, 300), (20, 3000), (3000, 20), (500, 700)])
@pytest.mark.parametrize("density", [0.003, 0.05, 1])
@pytest.mark.parametrize("max_count", [2, 2**61 - 1])
def test_large_tables_of_every_shape_and_density(solver, shape, density, max_count):
    rng = np.random.default_rng(shape)
    table = rng.integers(1, max_count + 1, shape) * (rng.random(shape) < density)
    entries = convert_to_coo(table)
    total = compute_certified_total(entries, SOLVERS[solver](entries, shape))
    assert total == pytest.approx(solve_with_scipy(table.astype(float)), rel=1e-12)


@pytest.mark.parametrize(
    "workload",
    [
        (workloads.make_untrained_labels, 1_000_000, 100_000),
        (workloads.make_untrained_labels, 200_000, 100_000),
        (workloads.make_partly_correct_labels, 500_000, 50_000, 0.1),
        (workloads.make_trained_labels, 100_000, 10_000, None, 0.5),
        (workloads.make_long_tailed_labels, 500_000, 20_000),
        (workloads.make_long_tailed_labels, 500_000, 2000, True),
        (workloads.make_shifted_labels, 200, 200),
    ],
)
def test_duals_certify_the_score_of_large_inputs(workload):
    y_true, y_pred = workload[0](np.random.default_rng(0), *workload[1:])
    table = coo_array((np.ones(len(y_true), np.int64), (y_true, y_pred))).tocsr().tocoo()
    entries = CooMatrix(table.row.astype(np.intp), table.col.astype(np.intp), table.data)
    total = compute_certified_total(
        entries,
        solve_with_presolve(entries, table.shape, QUANTIZED_COUNT_SETTINGS, compute_duals=True),
    )
    assert accuracy(y_true, y_pred) == total / len(y_true)
    assert np.count_nonzero(best_map(y_true, y_pred) == y_true) == total


def test_keyboard_interrupt_stops_the_solver(monkeypatch):
    calls = []

    def find_paths(*arguments, original=sparse._find_augmenting_paths):
        calls.append(None)
        signal.raise_signal(signal.SIGINT)
        return original(*arguments)

    monkeypatch.setattr(sparse, "_find_augmenting_paths", find_paths)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            accuracy(*workloads.make_untrained_labels(np.random.default_rng(0), 900_000, 50_000))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert len(calls) == 1
