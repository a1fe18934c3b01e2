"""The accumulator merges its tables rarely."""

import numpy as np
import pytest
from reference import count_pairs, get_stored_entries

from clustermatch import Contingency
from clustermatch._table import accumulator
from clustermatch._table.contingency_table import sum_tables


@pytest.fixture
def merge_sizes(monkeypatch):
    """The number of tables in each merge so far."""
    sizes = []

    def record_merge(tables):
        if len(tables) > 1:
            sizes.append(len(tables))
        return sum_tables(tables)

    monkeypatch.setattr(accumulator, "sum_tables", record_merge)
    return sizes


def test_small_updates_rarely_merge(merge_sizes):
    table, batches = Contingency(), np.random.default_rng(0).integers(1000, size=(1000, 2, 256))
    for batch in batches:
        table.update(*batch)
    assert 0 < len(merge_sizes) < 6
    assert table.match().support.sum() == 256_000


@pytest.mark.parametrize(("sample_count", "expected_merge_count"), [(110_000, 1), (1000, 0)])
def test_repeated_addition_to_a_table_merges_it_at_most_once(
    sample_count, expected_merge_count, merge_sizes
):
    rng = np.random.default_rng(0)
    batches = [rng.integers(3000, size=(2, size)) for size in (100_000, sample_count, 10)]
    first, second, small = (Contingency().update(*batch) for batch in batches)
    base = first + second
    sums = [base + small for _ in range(5)]
    assert len(merge_sizes) == expected_merge_count
    assert get_stored_entries(sums[-1]) == count_pairs(*np.hstack(batches))
    assert get_stored_entries(base) == count_pairs(*np.hstack(batches[:2]))


@pytest.mark.parametrize("entry_count", [3001, 3002, 3003])  # 100 * 101 = 2 * 3002 + 4096
@pytest.mark.parametrize("weight", [1, 0.5, 2**62])
def test_sum_on_both_sides_of_the_dense_threshold(entry_count, weight):
    keys = np.random.default_rng(0).permutation(np.arange(1, 100 * 101))[: entry_count - 1000]
    batches = [np.divmod(indices, 101) for indices in (keys, keys[:1000])]
    total = Contingency()
    for y_true, y_pred in batches:
        weights = [weight] * len(y_true)
        total += Contingency().update(
            y_true, np.ma.masked_equal(y_pred, 100), sample_weight=weights
        )
    assert get_stored_entries(total) == {
        (row, None if col == 100 else col): count * weight
        for (row, col), count in count_pairs(*np.hstack(batches)).items()
    }
