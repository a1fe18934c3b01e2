"""Run the recipe's line for Accelerate on several loaders, and its check of the total.

python accelerate_loaders.py WORLD_SIZE
"""

import os
import sys
import tempfile
from pathlib import Path

import torch
from accelerate import Accelerator
from recipe_runner import find_inline_code
from torch.utils.data import DataLoader, DistributedSampler, Subset

from clustermatch import Contingency

WORLD_SIZE = int(sys.argv[1])


def count_samples(accelerator, loader):
    """Each item is its own class, so the support is the number of times it was counted."""
    table = Contingency()
    for ids in loader:
        namespace = {"table": table, "accelerator": accelerator, "y_true": ids, "y_pred": ids}
        eval(find_inline_code("table.update(*accelerator"), namespace)
    matching = table.match()
    return matching.support.tolist(), eval(
        find_inline_code("matching.support"), {"matching": matching}
    )


def evaluate_rank(rank, rendezvous):
    if WORLD_SIZE > 1:
        os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(WORLD_SIZE))
        os.environ.update(LOCAL_WORLD_SIZE=str(WORLD_SIZE), MASTER_ADDR="127.0.0.1")
        torch.distributed.init_process_group("gloo", rendezvous, rank=rank, world_size=WORLD_SIZE)
    accelerator = Accelerator(cpu=True)
    assert accelerator.num_processes == WORLD_SIZE

    def count_prepared(dataset, **options):
        return count_samples(accelerator, accelerator.prepare(DataLoader(dataset, 8, **options)))

    for size in 3, 96, 97, 101:
        assert count_prepared(torch.arange(size)) == ([1] * size, size)
    dataset = torch.arange(97)
    assert count_prepared(dataset, shuffle=True) == ([1] * 97, 97)
    assert count_prepared(Subset(dataset, range(30))) == ([1] * 30, 30)
    masks = dataset[:, None, None].expand(97, 4, 5)
    assert count_prepared(masks) == ([20] * 97, 97 * 20)

    # The loaders that the recipe warns about. Its check of the total detects them.
    assert count_prepared(dataset, sampler=range(30))[1] < 30
    if WORLD_SIZE > 1:
        assert count_prepared(dataset, sampler=DistributedSampler(dataset))[1] < 97
        assert count_samples(accelerator, DataLoader(dataset, 8))[1] > 97
        torch.distributed.destroy_process_group()
    print("every default loader equals the single-process result")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        torch.multiprocessing.spawn(
            evaluate_rank, (Path(directory, "store").as_uri(),), nprocs=WORLD_SIZE
        )
