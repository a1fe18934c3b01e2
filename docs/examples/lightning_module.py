"""Log the clustering accuracy of each validation epoch from a Lightning module, on two ranks.

python lightning_module.py [SAMPLE_COUNT]
"""

import sys

import lightning
import torch
import torch.distributed as dist
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

from clustermatch import Contingency, match


def find_padded_batch(loader):
    """Return the index of this rank's batch that ends in a padding item, or None."""
    sampler = getattr(loader, "sampler", None)
    if isinstance(sampler, DistributedSampler):  # only a rank's last item can be padding
        last = len(sampler) - 1
        if sampler.rank + last * sampler.num_replicas >= len(sampler.dataset):
            return last // (loader.batch_size or 1)
    return None


class Clusterer(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.head = torch.nn.Linear(4, 3)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)

    def training_step(self, batch):
        logits = self.head(batch[0])
        return cross_entropy(logits, logits.argmax(1))

    def on_validation_epoch_start(self):
        self.table = Contingency()

    def validation_step(self, batch, batch_idx):
        inputs, y_true = batch
        y_pred = self.head(inputs).argmax(1)
        if batch_idx == find_padded_batch(self.trainer.val_dataloaders):
            y_true, y_pred = y_true[:-1], y_pred[:-1]  # each row must be one dataset item
        self.table.update(y_true, y_pred)

    def on_validation_epoch_end(self):
        parts = [self.table] * self.trainer.world_size
        if self.trainer.world_size > 1:
            dist.all_gather_object(parts, self.table)
        self.matching = sum(parts).match()
        self.log("accuracy", self.matching.accuracy, sync_dist=True)


if __name__ == "__main__":
    torch.manual_seed(0)
    y_true = torch.randint(3, (int(sys.argv[1]) if sys.argv[1:] else 501,))
    inputs = torch.eye(4)[y_true] + torch.randn(len(y_true), 4) / 4
    model, loader = Clusterer(), DataLoader(TensorDataset(inputs, y_true), 50)
    trainer = lightning.Trainer(
        accelerator="cpu",
        devices=2,
        max_epochs=2,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
    )
    trainer.fit(model, loader, loader)
    if trainer.world_size > 1:
        dist.destroy_process_group()  # Lightning leaves gloo's threads, which can abort the exit

    expected = match(y_true, model.head(inputs).argmax(1))
    assert model.matching.counts.tolist() == expected.counts.tolist()
    assert abs(trainer.callback_metrics["accuracy"] - expected.accuracy) < 1e-6
    assert len(trainer.train_dataloader.sampler) == (len(y_true) + 1) // 2
    print(model.matching, "equals the single-process result")
