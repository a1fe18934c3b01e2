"""Time clustermatch and its peers on CUDA tensors in one process, and print a Markdown table.

python tests/benchmarks/gpu.py [--seed N]
"""

import argparse
import sys
from functools import partial

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from timing import format_milliseconds, measure_best_times, print_header, print_row
from torchmetrics.functional.classification import multiclass_confusion_matrix
from workloads import make_masks, make_partly_correct_labels

from clustermatch import Contingency

VOID_LABEL = 255
# name: (batch_count, batch_shape, class_count, dtype of y_true). Each is timed with `ignore_label`,
# and with a boolean mask as `sample_weight`.
MASK_WORKLOADS = {
    "10 of (8, 1024, 2048) / 19": (10, (8, 1024, 2048), 19, torch.int64),
    "10 of (8, 1024, 2048) / 19, uint8 `y_true`": (10, (8, 1024, 2048), 19, torch.uint8),
    "30 of (16, 512, 512) / 150": (30, (16, 512, 512), 150, torch.int64),
    "20 of (16, 512, 512) / 2": (20, (16, 512, 512), 2, torch.int64),
    "50 of (16, 320, 320) / 27": (50, (16, 320, 320), 27, torch.int64),
    "50 of (1, 512, 512) / 27": (50, (1, 512, 512), 27, torch.int64),
}
# name: (sample_count, batch_size, class_count)
SHUFFLED_WORKLOADS = {
    "1 of 10 M / 27, shuffled": (10_000_000, 10_000_000, 27),
    "1 of 1.28 M / 1,000, shuffled": (1_280_000, 1_280_000, 1000),
    "200 of 256 / 1,000, shuffled": (51_200, 256, 1000),
}


def generate_workloads(rng):
    """Yield (name, batches, class_count, ignore_label). A batch is (y_true, y_pred, mask or None).

    The top 5% of the rows of each image are void: they have the void label, or the mask is False.
    """
    for name, (batch_count, shape, class_count, dtype) in MASK_WORKLOADS.items():
        arrays = make_masks(rng, np.prod(shape), class_count)
        y_true, y_pred = (torch.from_numpy(array).cuda().view(shape) for array in arrays)
        is_valid = torch.ones_like(y_true, dtype=torch.bool)
        is_valid[:, : shape[1] // 20] = False
        pair = y_true.to(dtype), y_pred.long()
        pairs = [[x.roll(i, -1) for x in pair] for i in range(batch_count)]
        batches = [(true.masked_fill(~is_valid, VOID_LABEL), pred, None) for true, pred in pairs]
        yield name, batches, class_count, VOID_LABEL
        yield f"{name}, boolean mask", [(*x, is_valid.clone()) for x in pairs], class_count, None
    for name, (sample_count, batch_size, class_count) in SHUFFLED_WORKLOADS.items():
        arrays = make_partly_correct_labels(rng, sample_count, class_count, 0.6)
        tensors = (torch.from_numpy(array).cuda().split(batch_size) for array in arrays)
        yield name, [(*x, None) for x in zip(*tensors, strict=True)], class_count, None


def score_with_clustermatch(batches, class_count, ignore_label):
    table = Contingency(ignore_label=ignore_label)
    for y_true, y_pred, mask in batches:
        table.update(y_true, y_pred, sample_weight=mask)
    return table.match().accuracy


def solve_with_scipy(matrix):
    matrix = matrix.cpu().numpy()
    return matrix[linear_sum_assignment(matrix, maximize=True)].sum() / matrix.sum()


def score_with_torchmetrics(batches, class_count, ignore_label):
    """Run the update step of `ClusterAccuracy`, which has no `ignore_index` or mask of its own."""
    matrix = 0
    for y_true, y_pred, mask in batches:
        if mask is not None:
            y_true, y_pred = y_true[mask], y_pred[mask]
        matrix = matrix + multiclass_confusion_matrix(
            y_pred, y_true, class_count, ignore_index=ignore_label
        )
    return solve_with_scipy(matrix)


def score_with_masked_bincount(batches, class_count, ignore_label):
    matrix = 0
    for y_true, y_pred, mask in batches:
        is_valid = (y_true >= 0) & (y_true < class_count) if mask is None else mask
        keys = y_true[is_valid].long() * class_count + y_pred[is_valid]
        matrix = matrix + torch.bincount(keys, minlength=class_count**2)
    return solve_with_scipy(matrix.view(class_count, class_count))


def measure_peak_gpu_memory(call):
    torch.cuda.reset_peak_memory_stats()
    allocated = torch.cuda.memory_allocated()
    call()
    return f"{(torch.cuda.max_memory_allocated() - allocated) / 1e6:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    rng = np.random.default_rng(parser.parse_args().seed)
    functions = {
        "ours": score_with_clustermatch,
        "torchmetrics": score_with_torchmetrics,
        "masked `bincount`": score_with_masked_bincount,
    }
    peers = list(functions)[1:]
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}")
    print_header("Batches / classes", "Ours, ms", *peers, "Peak GPU MB, ours / torchmetrics")
    for name, *arguments in generate_workloads(rng):
        calls = {key: partial(function, *arguments) for key, function in functions.items()}
        # Each call ends with a copy to the host, so its time includes all of its kernels.
        times, scores = measure_best_times(calls)
        if not np.allclose(list(scores.values()), scores["ours"], 1e-12, 0):
            sys.exit(f"{name}: the scores differ: {scores}")
        ratios = [f"**{times[peer] / times['ours']:.2g}**" for peer in peers]
        peaks = [measure_peak_gpu_memory(calls[key]) for key in ("ours", "torchmetrics")]
        print_row(name, format_milliseconds(times["ours"]), *ratios, " / ".join(peaks))


if __name__ == "__main__":
    main()
