"""Users publish per-class scores, so on small tables ties break as in 0.1.0.

The fixture holds the results of 0.1.0. Never regenerate it.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from clustermatch import Contingency, best_map

CASES = json.loads((Path(__file__).parents[1] / "fixtures" / "ties_0.1.0.json").read_text())


def make_tied_table(class_count, cluster_count, levels, unit, seed):
    """Return few distinct counts, from arithmetic that no release of NumPy can change."""
    hashes = [
        pow(seed + 3 + index, 65537, 2**61 - 1) for index in range(class_count * cluster_count)
    ]
    table = np.maximum(
        np.reshape(hashes, (class_count, cluster_count)) % (2 * levels + 1) - levels, 0
    )
    table[0, 0] = levels
    return table * unit


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["table"]))
def test_ties_break_as_in_the_first_release(case):
    table = make_tied_table(*case["table"])
    matching = Contingency.from_counts(table).match(noise_label=case["noise"])
    ids = np.arange(table.shape[1])
    assert matching.transform(ids).tolist() == case["class_of"]
    assert matching.macro_f1 == pytest.approx(case["macro_f1"], rel=1e-12)
    relabeled = best_map(*np.indices(table.shape), sample_weight=table, noise_label=case["noise"])
    assert relabeled[0].tolist() == case["class_of"]
