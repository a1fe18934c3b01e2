"""Count one table for each chunk on a Dask cluster, add the tables, and match once."""

import dask
import dask.array as da
from dask.distributed import Client, LocalCluster

from clustermatch import Contingency, match


@dask.delayed
def count_chunk(y_true, y_pred):
    return Contingency().update(y_true, y_pred)


if __name__ == "__main__":
    rng = da.random.default_rng(0)
    y_true = rng.integers(20, size=1_000_000, chunks=100_000)
    y_pred = (7 * y_true + rng.integers(4, size=y_true.shape, chunks=y_true.chunks) // 3) % 20

    cluster = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster):
        chunks = (y.rechunk(y_true.chunks).to_delayed().ravel() for y in (y_true, y_pred))
        tables = [count_chunk(*pair) for pair in zip(*chunks, strict=True)]
        matching = dask.delayed(sum)(tables).compute().match()
        expected = match(*dask.compute(y_true, y_pred))

    assert (matching.accuracy, matching.mapping) == (expected.accuracy, expected.mapping)
    print(matching, "equals the single-process result")
