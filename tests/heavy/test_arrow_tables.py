"""Arrow tables are not transposed. This requires only pyarrow, so it runs on the oldest too."""

import numpy as np
import pyarrow as pa
import pytest

from clustermatch import Contingency, best_map, hungarian


@pytest.mark.parametrize("convert", [pa.table, pa.RecordBatch.from_pydict])
def test_table_is_not_transposed(convert):
    table = convert({"0": [9, 9, 1], "1": [1, 9, 9], "2": [9, 2, 9]})
    rows = [[9, 1, 9], [9, 9, 2], [1, 9, 9]]
    with pytest.raises(ValueError, match="table of 3 columns, starting with '0', '1', '2';"):
        best_map(table, rows)
    assert best_map(np.asarray(table), rows).tolist() == rows
    assert Contingency.from_counts(table).match().counts.tolist() == rows
    assert hungarian(table) == [(0, 1), (1, 2), (2, 0)]
