"""Count on each rank, gather the tables, and match once. Runs two gloo processes."""

import tempfile
from pathlib import Path

import torch
import torch.distributed as dist

from clustermatch import Contingency, match

WORLD_SIZE = 2


def generate_batches(epoch, rank):
    """Simulate a loader. The ranks have different classes, and rank 1 has no data in epoch 1."""
    generator = torch.Generator().manual_seed(rank)
    for _ in range(0 if (epoch, rank) == (1, 1) else 5):
        y_true = torch.randint(4 * rank, 4 * rank + 6, (64,), generator=generator)
        yield y_true, (3 * y_true + torch.randint(4, (64,), generator=generator) // 3) % 10


def evaluate_rank(rank, rendezvous):
    # With "nccl", call torch.cuda.set_device(local_rank) first: all_gather_object uses that GPU.
    dist.init_process_group("gloo", init_method=rendezvous, rank=rank, world_size=WORLD_SIZE)
    for epoch in range(2):
        table = Contingency()
        for y_true, y_pred in generate_batches(epoch, rank):
            table.update(y_true, y_pred)
        parts = [None] * WORLD_SIZE
        dist.all_gather_object(parts, table)  # every rank calls this, even one with no batch
        matching = sum(parts).match()

        all_batches = [
            batch
            for other_rank in range(WORLD_SIZE)
            for batch in generate_batches(epoch, other_rank)
        ]
        expected = match(*map(torch.cat, zip(*all_batches, strict=True)))
        assert (matching.accuracy, matching.mapping) == (expected.accuracy, expected.mapping)
        if rank == 0:
            print(matching, "equals the single-process result")
    dist.destroy_process_group()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        torch.multiprocessing.spawn(
            evaluate_rank, (Path(directory, "store").as_uri(),), nprocs=WORLD_SIZE
        )
