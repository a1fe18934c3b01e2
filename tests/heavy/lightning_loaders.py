"""Run the Lightning example's module on other loaders, and check which samples it counts.

python lightning_loaders.py WORLD_SIZE, with docs/examples on the path
"""

import sys
from collections import defaultdict

import lightning
import torch
from lightning_module import Clusterer, find_padded_batch
from recipe_runner import find_inline_code
from reference import count_pairs, get_stored_entries, score_with_scipy
from torch.utils.data import (
    BatchSampler,
    DataLoader,
    DistributedSampler,
    IterableDataset,
    Subset,
    SubsetRandomSampler,
    TensorDataset,
)

from clustermatch import Contingency

WORLD_SIZE = int(sys.argv[1])
torch.manual_seed(0)
Y_TRUE = torch.randint(3, (503,)).sort().values
INPUTS = torch.eye(4)[Y_TRUE] + torch.randn(503, 4) / 2
DATASET, ALL_INDICES = TensorDataset(INPUTS, Y_TRUE), list(range(503))


class Stream(IterableDataset):
    def __init__(self, ids):
        self.ids = ids

    def __iter__(self):
        return (DATASET[i] for i in self.ids)


class CustomBatchSampler(BatchSampler):
    """It might reorder the items, so its padding is counted."""


class SyncedAtEachStep(Clusterer):
    """Hangs unless every rank gets the same number of batches."""

    def validation_step(self, batch, batch_idx):
        self.log("step", 1.0, on_step=True, sync_dist=True)
        super().validation_step(batch, batch_idx)


class MultiLoaderModule(Clusterer):
    """Finds its loader in `test`, in a list or a dict, as the recipe says."""

    def on_test_epoch_start(self):
        self.tables = defaultdict(Contingency)

    def test_step(self, batch, batch_idx, dataloader_idx=0):
        loaders, ids = self.trainer.test_dataloaders, batch[1]
        expression = find_inline_code("list(loaders" if isinstance(loaders, dict) else "loaders[")
        if batch_idx == find_padded_batch(eval(expression)):
            ids = ids[:-1]
        self.tables[dataloader_idx].update(ids, ids)


def check_several_loaders(container, sizes):
    """Check that each loader's items are counted once."""
    model, trainer = MultiLoaderModule(), make_trainer()
    loaders = [DataLoader(TensorDataset(INPUTS[:n], torch.arange(n)), 2) for n in sizes]
    trainer.test(model, container(loaders), verbose=False)
    for index, size in enumerate(sizes):
        parts = [model.tables[index]] * WORLD_SIZE
        if WORLD_SIZE > 1:
            torch.distributed.all_gather_object(parts, model.tables[index])
        assert sum(parts).match().support.tolist() == [1] * size


def check_random_sampler(rank):
    """Check the recipe's warning: the total is correct, but the ranks' samples overlap."""
    model, dataset = MultiLoaderModule(), TensorDataset(INPUTS, torch.arange(503))
    sampler = SubsetRandomSampler(range(200), torch.Generator().manual_seed(rank))
    make_trainer().test(model, [DataLoader(dataset, 16, sampler=sampler)], verbose=False)
    tables = [None] * WORLD_SIZE
    torch.distributed.all_gather_object(tables, model.tables[0])
    support = sum(tables).match().support
    assert len(support) < support.sum() == 200


def make_trainer(**options):
    return lightning.Trainer(
        accelerator="cpu",
        devices=WORLD_SIZE,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        **options,
    )


def check_counted_samples(loader, ids, model=Clusterer, **options):
    """Check that the samples `ids` are counted, each as often as it is listed."""
    model, trainer = model(), make_trainer(**options)
    trainer.validate(model, loader, verbose=False)
    y_true, y_pred = Y_TRUE[ids].numpy(), model.head(INPUTS[ids]).argmax(1).numpy()
    matching = model.matching
    table = Contingency.from_counts(matching.counts, matching.classes, matching.clusters)
    assert get_stored_entries(table) == count_pairs(y_true, y_pred), (matching, len(ids))
    assert abs(trainer.callback_metrics["accuracy"] - score_with_scipy(y_true, y_pred)) < 1e-6


def concatenate_items(items):
    return [torch.cat(parts) for parts in zip(*items, strict=True)]


def make_multi_row_items(item_count):
    """Return the items, and the samples to expect: a repeated item loses only its last row."""
    parts = torch.arange(503).tensor_split(item_count)
    duplicates = [i for part in parts[: -item_count % WORLD_SIZE] for i in part[:-1].tolist()]
    return [DATASET[part] for part in parts], ALL_INDICES + duplicates


if __name__ == "__main__":
    for size in 1, 50, 251, 1000:
        check_counted_samples(DataLoader(DATASET, size), ALL_INDICES, SyncedAtEachStep)
    rank = torch.distributed.get_rank() if WORLD_SIZE > 1 else 0

    check_counted_samples(DataLoader(DATASET, 50, shuffle=True), ALL_INDICES)
    check_counted_samples(
        DataLoader(DATASET, 50, sampler=DistributedSampler(DATASET, WORLD_SIZE, rank)), ALL_INDICES
    )
    check_counted_samples(
        DataLoader(DATASET, 50), ALL_INDICES[: 100 * WORLD_SIZE], limit_val_batches=2
    )
    check_counted_samples(
        DataLoader(DATASET, 50), ALL_INDICES * WORLD_SIZE, use_distributed_sampler=False
    )
    check_counted_samples(
        DataLoader(DATASET, 50, drop_last=True),
        ALL_INDICES[: 503 // (50 * WORLD_SIZE) * 50 * WORLD_SIZE],
    )
    for subset in ALL_INDICES[::5], ALL_INDICES[::4]:
        check_counted_samples(DataLoader(Subset(DATASET, subset), 16), subset)
        check_counted_samples(DataLoader(Subset(DATASET, subset), 16, shuffle=True), subset)
        check_counted_samples(DataLoader(DATASET, 16, sampler=subset), subset)
        sampler = SubsetRandomSampler(subset, torch.Generator().manual_seed(0))
        check_counted_samples(DataLoader(DATASET, 16, sampler=sampler), subset)
    check_counted_samples(
        DataLoader(DATASET, batch_sampler=CustomBatchSampler(ALL_INDICES, 50, False)),
        ALL_INDICES + ALL_INDICES[: -503 % WORLD_SIZE],
    )

    check_counted_samples(DataLoader(Stream(ALL_INDICES), 50), ALL_INDICES * WORLD_SIZE)
    check_counted_samples(
        DataLoader(Stream(ALL_INDICES[rank::WORLD_SIZE]), 251), ALL_INDICES
    )  # ranks get unequal numbers of batches
    check_counted_samples((batch for batch in DataLoader(DATASET, 50)), ALL_INDICES * WORLD_SIZE)

    for item_count in 12, 11:
        items, expected = make_multi_row_items(item_count)
        check_counted_samples(DataLoader(items, batch_size=None), expected)
        check_counted_samples(DataLoader(items, 4, collate_fn=concatenate_items), expected)

    for sizes in [7], [6, 7], [7, 6]:
        check_several_loaders(list, sizes)
        check_several_loaders(lambda loaders: dict(zip("za", loaders, strict=False)), sizes)
    if WORLD_SIZE > 1:
        check_random_sampler(rank)
        torch.distributed.destroy_process_group()
    print("every loader equals the single-process result")
