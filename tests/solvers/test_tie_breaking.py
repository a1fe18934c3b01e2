"""Among optimal assignments, only the entries of the table decide."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from munkres import native_status
from reference import get_scores, make_noisy_labels
from scipy.optimize import linear_sum_assignment

from clustermatch import Contingency, match
from clustermatch._solvers import presolve, sparse

# (sample_count, class_count, cluster_count, noise_scale, repeat_count), to reach each solver
SIZES = [
    (12, 4, 5, 9, 150),
    (60, 12, 9, 9, 50),
    (1500, 400, 400, 1, 4),
    (2000, 200, 220, 999, 3),
    (30_000, 200, 180, 999, 2),
    (900, 8, 300, 9, 3),
]


def generate_tied_cases():
    rng = np.random.default_rng(0)
    for *size, repeat_count in SIZES:
        for _ in range(repeat_count):
            yield make_noisy_labels(rng, *size)


def get_outcome(matching):
    return get_scores(matching), matching.confusion.tolist()


def test_f1_is_invariant_under_swapping_cluster_ids():
    one, other = match([0, 0, 0, 1], [0, 0, 1, 0]), match([0, 0, 0, 1], [1, 1, 0, 1])
    assert one.accuracy == other.accuracy == 1 / 2
    assert one.macro_f1 == other.macro_f1


def test_result_is_invariant_under_renumbering_reordering_and_batching():
    rng = np.random.default_rng(1)
    for y_true, y_pred in generate_tied_cases():
        expected = get_outcome(match(y_true, y_pred))
        order = rng.permutation(len(y_true))
        y_true, y_pred = y_true[order], rng.permutation(10**4)[y_pred[order]]
        assert get_outcome(match(y_true, y_pred)) == expected
        assert get_outcome(match(y_true, y_pred.astype(str))) == expected
        batches = zip(np.array_split(y_true, 3), np.array_split(y_pred, 3), strict=True)
        assert (
            get_outcome(sum(Contingency().update(*batch) for batch in batches).match()) == expected
        )


@pytest.mark.parametrize("unit", [0.5, 2**40, 2**64, 2**64 * (2**61 - 1)])
def test_weighted_result_is_invariant_under_renumbering(unit):
    rng = np.random.default_rng(2)
    for y_true, y_pred in list(generate_tied_cases())[::4]:
        weights, cluster_ids = [unit] * len(y_true), rng.permutation(10**4)
        expected = get_outcome(match(y_true, y_pred, sample_weight=weights))
        assert get_outcome(match(y_true, cluster_ids[y_pred], sample_weight=weights)) == expected


def generate_dense_tables():
    """Yield tables of large counts with many optima, from few distinct sizes or counts."""
    rng = np.random.default_rng(3)
    for shape in (12, 12), (20, 70), (135, 135), (60, 200), (140, 60):
        product = np.outer(*(rng.integers(1, 6, size) for size in shape))
        levels = rng.integers(4, size=shape)
        trained_table = levels + 9 * (np.eye(*shape, dtype=int) * rng.integers(2, size=shape))
        for table in product, levels, trained_table, 10 * product + (levels == 3):
            yield table * 10**9
        yield product * 0.1
        yield levels * 0.3 + 2.0**-40 * product
        yield levels.astype(object) * 2**70 + product


def test_dense_test_tables_have_ties():
    for table in itertools.islice(generate_dense_tables(), 14, 18):
        one = linear_sum_assignment(table, maximize=True)[1]
        other = linear_sum_assignment(table[::-1], maximize=True)[1][::-1]
        assert (one != other).any()


def test_dense_result_is_invariant_under_renumbering_and_batching():
    rng = np.random.default_rng(4)
    for table in generate_dense_tables():
        expected = get_outcome(Contingency.from_counts(table).match())
        cluster_ids, is_odd_row = (
            rng.permutation(table.shape[1]),
            np.arange(len(table))[:, None] % 2,
        )
        parts = [
            Contingency.from_counts(table * x, clusters=cluster_ids)
            for x in (is_odd_row, 1 - is_odd_row)
        ]
        actual = get_outcome(sum(parts).match())
        if table.dtype == float:  # sums of floats depend on their order
            assert np.allclose(actual[1], expected[1], 1e-12, 0)
        else:
            assert actual == expected


def test_no_tie_depends_on_the_order_of_duplicate_writes(monkeypatch):
    class ReversedWriteArray(np.ndarray):
        def __setitem__(self, indices, values):
            if isinstance(indices, np.ndarray) and np.shape(values) == indices.shape:
                indices, values = indices[::-1], values[::-1]
            super().__setitem__(indices, values)

    class ReversedWriteNumPy:
        def __getattr__(self, name):
            if name in ("empty", "full", "zeros"):
                return lambda *arguments: getattr(np, name)(*arguments).view(ReversedWriteArray)
            return getattr(np, name)

    expected = compute_mappings()
    for module in sparse, presolve:
        monkeypatch.setattr(module, "np", ReversedWriteNumPy())
    assert compute_mappings() == expected


def compute_mappings():
    """Match tied tables: small counts, halves, counts too large to perturb, and dense ones."""
    dense_mappings = [
        Contingency.from_counts(table).match().mapping for table in generate_dense_tables()
    ]
    return [[list(pair) for pair in mapping.items()] for mapping in dense_mappings] + [
        [list(pair) for pair in match(y_true, y_pred, sample_weight=weights).mapping.items()]
        for y_true, y_pred in generate_tied_cases()
        for weights in (
            None,
            np.full(len(y_true), 0.5),
            np.full(len(y_true), 10**12),
            10**12 + (y_true == 0),
        )
    ]


@pytest.mark.skipif(not native_status()["available"], reason="there is only one build here")
def test_munkres_without_its_kernel_gives_the_same_mapping():
    environment = os.environ | {
        "PALDITA_NO_NATIVE": "1",
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }
    output = subprocess.check_output([sys.executable, __file__], env=environment)
    assert json.loads(output) == compute_mappings()


if __name__ == "__main__":
    print(json.dumps(compute_mappings()))
