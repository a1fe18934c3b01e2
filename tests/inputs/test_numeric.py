"""The limits on weights and on their sums."""

import pytest
from input_generators import list_neighbors

from clustermatch import accuracy, match


@pytest.mark.parametrize("total", [2**63 - 2**44, *list_neighbors(2**63, 2**64)])
def test_totals_around_63_bits(total):
    weights = [total // 2, total - total // 2]
    assert match([0, 0], [0, 0], sample_weight=weights).support.tolist() == [total]


def test_weight_limit():
    assert accuracy([0, 0], [0, 1], sample_weight=[5e299, 5e299]) == 1 / 2
    with pytest.raises(ValueError, match="too large"):
        accuracy([0, 0], [0, 1], sample_weight=[5.1e299, 0])
