"""The COO matrix type."""

import numpy as np

from clustermatch._utils.coo import CooMatrix


def test_linear_indices_of_32_bit_entries_do_not_overflow():
    entries = CooMatrix(np.int32([0, 69_999]), np.int32([5, 69_999]), np.array([1, 2]))
    keys = entries.to_linear_indices(70_000)
    assert keys.tolist() == [5, 70_000**2 - 1]
    assert np.array_equal(CooMatrix.from_linear_indices(keys, entries.counts, 70_000), entries)
