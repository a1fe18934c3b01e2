"""The array helpers at the limits of their integer types."""

import sys

import numpy as np
import pytest

from clustermatch import Contingency, accuracy, match
from clustermatch._utils.arrays import sort_keys


def test_32_bit_indices_give_the_same_result(monkeypatch):
    class NumPy32:
        """NumPy, with intp and default integers as on a 32-bit build."""

        intp = np.int32

        def arange(self, *bounds, dtype=np.int32):
            return np.arange(*bounds, dtype=dtype)

        def append(self, array, last):
            return np.append(array, np.int32(last) if type(last) is int else last)

        def __getattr__(self, name):
            return getattr(np, name)

    ids = np.arange(70_000)
    cluster_ids = np.random.default_rng(0).permutation(len(ids))
    y_true, y_pred = np.tile(ids, 3), cluster_ids[np.concatenate([ids, ids, ids ^ 1])]
    y_true[::7] = (y_true[::7] + 1) % len(ids)
    expected = match(y_true, y_pred)
    for name, module in list(sys.modules.items()):
        if name.startswith("clustermatch.") and hasattr(module, "np"):
            monkeypatch.setattr(module, "np", NumPy32())
    table = Contingency().update(y_true[:999], y_pred[:999]).update(y_true[999:], y_pred[999:])
    assert Contingency.from_dict(table.to_dict()).match().mapping == expected.mapping
    assert accuracy(y_true, y_pred) == expected.accuracy


@pytest.mark.parametrize("bits", [59, 60, 61])
def test_sort_keys_around_the_packing_limit(bits):
    keys = np.array([2**bits - 1, 3, 2**bits - 1, 0, 3])
    assert [x.tolist() for x in sort_keys(keys)] == [sorted(keys.tolist()), [3, 1, 4, 0, 2]]
