"""Time clustermatch and its peers in one process, and print Markdown tables.

python tests/benchmarks/run.py [--seed N] [--only TEXT]
"""

import argparse
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import peers
import torch
from scipy.optimize import linear_sum_assignment
from timing import (
    format_milliseconds,
    measure_best_times,
    measure_peak_memory,
    print_header,
    print_row,
)
from workloads import (
    COMMON_COSTS,
    make_affinities,
    make_long_tailed_labels,
    make_masks,
    make_nearly_identical_labels,
    make_partly_correct_labels,
    make_pixel_table,
    make_product_table,
    make_sharp_softmax,
    make_shifted_labels,
    make_soft_table,
    make_trained_labels,
    make_untrained_labels,
)

from clustermatch import Contingency, accuracy, best_map, hungarian, match

MILLION = 1_000_000
INTEGER_WORKLOADS = {
    "12 / 4": (make_trained_labels, 12, 4),
    "75 / 5": (make_trained_labels, 75, 5),
    "1,440 / 20": (make_trained_labels, 1440, 20),
    "70,000 / 10": (make_trained_labels, 70_000, 10),
    "10 M / 27, shuffled int64": (make_trained_labels, 10 * MILLION, 27),
    "50 M uint8 pixels / 27, in runs": (make_masks, 50 * MILLION, 27),
    "50,000 / 100, half correct": (make_partly_correct_labels, 50_000, 100, 0.5),
    "50,000 / 150, untrained, two long tails": (make_long_tailed_labels, 50_000, 150, True),
    "20,000 / 200": (make_trained_labels, 20_000, 200),
    "3 M / 500": (make_trained_labels, 3 * MILLION, 500),
    "50,000 / 1,000": (make_trained_labels, 50_000, 1000),
    "50,000 / 1,000, untrained": (make_untrained_labels, 50_000, 1000),
    "1.28 M / 1,000": (make_trained_labels, 1_280_000, 1000),
    "1.28 M / 1,000, untrained": (make_untrained_labels, 1_280_000, 1000),
    "10 M / 1,000, untrained, long tail": (make_long_tailed_labels, 10 * MILLION, 1000),
    "1.28 M / 1,000 by 10,000": (make_trained_labels, 1_280_000, 1000, 10_000),
    "300,000 / 2,500, untrained": (make_untrained_labels, 300_000, 2500),
    "1 M / 10,000": (make_trained_labels, MILLION, 10_000),
    "1 M / 10,000, untrained": (make_untrained_labels, MILLION, 10_000),
    "1 M / 10,000, 2% correct": (make_partly_correct_labels, MILLION, 10_000, 0.02),
    "1 M / 30,000, untrained, long tail": (make_long_tailed_labels, MILLION, 30_000),
    "130,000 / 12,000 by 16,000, nearly identical": (
        make_nearly_identical_labels,
        130_000,
        12_000,
        16_000,
    ),
    "1 M / 100,000": (make_trained_labels, MILLION, 100_000),
    "1 M / 100,000, untrained": (make_untrained_labels, MILLION, 100_000),
    "1 M / 100,000, 10% correct": (make_partly_correct_labels, MILLION, 100_000, 0.1),
    "half-shifted grid of 250 by 250": (make_shifted_labels, 250, 250),
    "half-shifted chain of 60,000": (make_shifted_labels, 60_000),
}
BEST_MAP_WORKLOADS = (
    "1,440 / 20",
    "50,000 / 100, half correct",
    "50,000 / 150, untrained, two long tails",
    "1.28 M / 1,000, untrained",
    "1 M / 10,000",
    "1 M / 10,000, untrained",
)
WEIGHTED_WORKLOADS = {
    "500,000 / 50,000, untrained, fractional weights": (500_000, 50_000),
    "1 M / 10,000, untrained, fractional weights": (MILLION, 10_000),
}
DENSE_WORKLOADS = {
    "171 by 171, 5e8 pixels": (make_pixel_table, 171, 171, 5e8),
    "150 by 400, 5e8 pixels": (make_pixel_table, 150, 400, 5e8),
    "150 by 3,000, 1e9 pixels": (make_pixel_table, 150, 3000, 1e9),
    "847 by 847, 1e9 pixels": (make_pixel_table, 847, 847, 1e9),
    "847 by 600, 1e9 pixels": (make_pixel_table, 847, 600, 1e9),
    "2,000 by 2,000, 1e10 pixels": (make_pixel_table, 2000, 2000, 1e10),
    "847 by 847, 1e9 pixels, 1% correct": (make_pixel_table, 847, 847, 1e9, 0.01),
    "847 by 847, 1e9 pixels, half correct": (make_pixel_table, 847, 847, 1e9, 0.5),
    "27 by 27, 1e9 pixels": (make_pixel_table, 27, 27, 1e9),
    "700 by 700, soft assignments": (make_soft_table, 700),
    "300 by 300, i times j": (make_product_table, 300),
}
STRING_CONTAINERS = {
    "NumPy str": np.array,
    "list": list,
    "Series": pd.Series,
    "Categorical": pd.Categorical,
}


def compare_with_peers(name, own_call, peer_calls, score=float):
    times, results = measure_best_times({"ours": own_call, **peer_calls})
    expected = score(results["ours"])
    for peer, result in results.items():
        if abs(score(result) - expected) > (2e-7 if peer == "torchmetrics" else 1e-12):
            sys.exit(f"{name}: {peer} scores {score(result)} and clustermatch {expected}")
    peer_calls = {peer: peer_calls[peer] for peer in times if peer != "ours"}
    fastest, *slower_peers = sorted(peer_calls, key=times.get)
    ratios = {
        peer: f"{times[peer] / times['ours']:.{3 if peer == fastest else 2}g}"
        for peer in peer_calls
    }
    print_row(
        name,
        f"{expected:.2f}",
        format_milliseconds(times["ours"]),
        f"{fastest}, {format_milliseconds(times[fastest])}",
        f"**{float(ratios[fastest]):g}**",
        ", ".join(f"{peer} {float(ratios[peer]):g}" for peer in slower_peers),
        f"{measure_peak_memory(own_call)} / {measure_peak_memory(peer_calls[fastest])}",
    )


def benchmark_peers(rng, is_selected):
    print_header(
        "Samples / classes",
        "Score",
        "Ours, ms",
        "Fastest peer, ms",
        "Ratio",
        "Other ratios",
        "Peak MB, ours / peer",
    )
    for name, (factory, *size) in INTEGER_WORKLOADS.items():
        if is_selected(name):
            y_true, y_pred = factory(rng, *size)
            data = y_true, y_pred, (int(y_true.max()) + 1, int(y_pred.max()) + 1)
            peer_calls = {peer: prepare(*data) for peer, prepare in peers.INTEGER_PEERS.items()}
            compare_with_peers(name, partial(accuracy, y_true, y_pred), peer_calls)
            if name in BEST_MAP_WORKLOADS:
                peer_calls = {
                    peer: prepare(*data) for peer, prepare in peers.BEST_MAP_PEERS.items()
                }
                own_call = partial(best_map, y_true, y_pred)
                compare_with_peers(
                    f"{name}, `best_map`", own_call, peer_calls, lambda x, y=y_true: np.mean(x == y)
                )
    for name, (sample_count, class_count) in WEIGHTED_WORKLOADS.items():
        if is_selected(name):
            y_true, y_pred = make_untrained_labels(rng, sample_count, class_count)
            weights = rng.random(sample_count)
            own_call = partial(accuracy, y_true, y_pred, sample_weight=weights)
            peer_call = peers.prepare_sparse_scipy(y_true, y_pred, (class_count,) * 2, weights)
            compare_with_peers(name, own_call, {"sparse SciPy": peer_call})
    for container_name, convert in STRING_CONTAINERS.items():
        if is_selected(name := f"1 M strings / 30, {container_name}"):
            y_true, y_pred = make_trained_labels(rng, MILLION, 30)
            names = convert(
                np.array([f"cell type {i}" for i in range(30)], object)[y_true].tolist()
            )
            peer_calls = {
                peer: factory(names, y_pred, (30, 30))
                for peer, factory in peers.STRING_PEERS.items()
            }
            compare_with_peers(name, partial(accuracy, names, y_pred), peer_calls)
    if is_selected(name := "1,000 updates of 256 / 1,000"):
        labels = make_trained_labels(rng, 256_000, 1000)
        batches = list(zip(*(torch.tensor(x).split(256) for x in labels), strict=True))
        peer_calls = {"torchmetrics": partial(peers.run_torchmetrics_updates, batches, 1000)}
        compare_with_peers(name, partial(run_updates, batches), peer_calls)


def run_updates(batches):
    table = Contingency()
    for batch in batches:
        table.update(*batch)
    return table.match().accuracy


def benchmark_dense_tables(rng):
    """Time `match` on a counted table, and the functions on one weighted sample for each entry."""
    print_header(
        "Table", "`match`, ms", "SciPy, ms", "Ratio", "`accuracy` ratio", "`best_map` ratio"
    )
    for name, (factory, *size) in DENSE_WORKLOADS.items():
        table = factory(rng, *size)
        y_true, y_pred = np.indices(table.shape).reshape(2, -1)
        weights = table.ravel()
        times, results = measure_best_times(
            {
                "match": Contingency.from_counts(table).match,
                "SciPy": partial(peers.solve_dense, table, table.sum()),
                "accuracy": partial(accuracy, y_true, y_pred, sample_weight=weights),
                "best_map": partial(best_map, y_true, y_pred, sample_weight=weights),
                "bincount": partial(
                    peers.score_with_weighted_bincount, y_true, y_pred, table.shape, weights
                ),
            }
        )
        best_map_score = np.average(results["best_map"] == y_true, weights=weights)
        scores = [results["match"].accuracy, results["accuracy"], best_map_score]
        if not np.allclose(scores, results["SciPy"], 1e-12, 0):
            sys.exit(f"{name}: SciPy scores {results['SciPy']} and clustermatch {scores}")
        print_row(
            name,
            format_milliseconds(times["match"]),
            format_milliseconds(times["SciPy"]),
            f"**{times['SciPy'] / times['match']:.2g}**",
            *(f"{times['bincount'] / times[call]:.2g}" for call in ("accuracy", "best_map")),
        )


def make_interface_calls(rng, sample_count, class_count):
    y_true, y_pred = make_trained_labels(rng, sample_count, class_count)
    matching, table = match(y_true, y_pred), Contingency().update(y_true, y_pred)
    hashes, state = rng.integers(2**64, size=class_count, dtype=np.uint64), table.to_dict()
    score, balanced = partial(accuracy, y_true, y_pred), 1 / np.bincount(y_true)[y_true]
    tensors = torch.tensor(y_true), torch.tensor(y_pred)
    return {
        "`accuracy`": score,
        "`best_map`": partial(best_map, y_true, y_pred),
        "`match` and `mean_iou`": lambda: match(y_true, y_pred).mean_iou,
        "`match(mapping=...)`": partial(match, y_true, y_pred, mapping=matching.mapping),
        "`match` and `counts`": (lambda: match(y_true, y_pred).counts)
        if class_count < 10_000
        else None,
        "`transform`": partial(matching.transform, y_pred),
        "integer weights": partial(score, sample_weight=rng.integers(5, size=sample_count)),
        "fractional weights": partial(score, sample_weight=rng.random(sample_count)),
        "`match`, class-balanced": partial(match, y_true, y_pred, sample_weight=balanced),
        "`ignore_label`": partial(score, ignore_label=0),
        "`noise_label`": partial(score, noise_label=0),
        "`many_to_one`": partial(score, many_to_one=True),
        "`(a + b).match()`": lambda: (table + table).match(),
        "`to_dict`": table.to_dict,
        "`from_dict`": partial(Contingency.from_dict, state),
        "lists": partial(accuracy, y_true.tolist(), y_pred.tolist()),
        "float labels": partial(accuracy, y_true.astype(float), y_pred.astype(float)),
        "hashed 64-bit ids": partial(accuracy, hashes[y_true], hashes[y_pred]),
        "tensors": partial(accuracy, *tensors),
        "lists of 0-d tensors": partial(accuracy, *map(list, tensors))
        if sample_count < 10**4
        else None,
    }


def benchmark_interfaces(rng):
    sizes = [(3000, 23), (2 * MILLION, 65), (600_000, 4500), (MILLION, 70_000)]
    print_header(
        "Call, in ms",
        *(f"{sample_count:,} / {class_count:,}" for sample_count, class_count in sizes),
    )
    columns = [measure_best_times(make_interface_calls(rng, *size))[0] for size in sizes]
    for name in columns[0]:
        print_row(
            name,
            *(
                format_milliseconds(times[name]) if name in times else "too large"
                for times in columns
            ),
        )


def benchmark_penalties(rng):
    cases = (
        "No penalty",
        "One pair huge",
        "A third huge",
        "Also a row and a column",
        "Two penalties",
    )
    print_header("`hungarian`, 500 by 500, in ms", *cases)
    floats, draws = rng.random((500, 500)), rng.random((500, 500))
    integers = (floats * 1000).astype(np.int64)
    for description, cost, penalty in (
        ("floats, with the largest float", floats, sys.float_info.max),
        ("floats, with `sys.maxsize`", floats, sys.maxsize),
        ("integers, with `sys.maxsize`", integers, sys.maxsize),
        ("integers, with `1e18`", integers, 1e18),
        ("integers, with `10**30`", integers, 10**30),
    ):
        is_penalized = draws < 1 / 3
        is_penalized[0] = is_penalized[:, 0] = True
        choices = draws < 0, draws == draws.min(), draws < 1 / 3, is_penalized
        lists = [np.where(mask, np.array(penalty, object), cost).tolist() for mask in choices]
        second = np.where(draws > 0.5, np.array(penalty // 3, object), np.array(lists[-1], object))
        lists.append(second.tolist())
        for container_name, convert in {
            "array": np.array,
            "list": list,
            "frame": pd.DataFrame,
        }.items():
            calls = dict(enumerate(partial(hungarian, convert(x)) for x in lists))
            print_row(
                f"{container_name} of {description}",
                *map(format_milliseconds, measure_best_times(calls)[0].values()),
            )


def benchmark_affinities(rng):
    sizes = 6, 500, 2000
    print_header("`hungarian`, ms and ratio to SciPy", *(f"{size:,} rows" for size in sizes))
    for name, factory, sharpness in (
        ("exp(-2,000 d²)", make_affinities, 2000),
        ("exp(-20,000 d²)", make_affinities, 20_000),
        ("softmax(20 z)", make_sharp_softmax, 20),
        ("softmax(100 z)", make_sharp_softmax, 100),
    ):
        matrices = (factory(rng, (size, size), sharpness) for size in sizes)
        print_row(name, *(compare_hungarian(name, matrix, True) for matrix in matrices))


def benchmark_common_costs(rng):
    shapes = (30, 30), (300, 300), (1000, 1000), (2000, 2000), (700, 1000)
    print_header("`hungarian`, ms and ratio to SciPy", *(f"{x:,} by {y:,}" for x, y in shapes))
    for name, make_cost in COMMON_COSTS.items():
        print_row(
            name, *(compare_hungarian(name, make_cost(rng, shape), False) for shape in shapes)
        )


def compare_hungarian(name, cost, maximize):
    """Return a table cell with the time of `hungarian` and the ratio to SciPy."""
    solvers = hungarian, linear_sum_assignment
    times, results = measure_best_times({x: partial(x, cost, maximize=maximize) for x in solvers})
    total = sum(cost[pair] for pair in results[hungarian])
    if not np.isclose(total, cost[results[linear_sum_assignment]].sum(), 1e-12, 0):
        sys.exit(f"{name}: SciPy finds a different total")
    ratio = times[linear_sum_assignment] / times[hungarian]
    return f"{format_milliseconds(times[hungarian])}, **{ratio:.2g}**"


def benchmark_growth(rng):
    print_header("Samples / classes", "Score", "ms", "Peak MB")
    for name, (factory, *size) in {
        "10 M uint8 pixels / 27": (make_masks, 10 * MILLION, 27),
        "100 M uint8 pixels / 27": (make_masks, 100 * MILLION, 27),
        "1 M / 1,000": (make_trained_labels, MILLION, 1000),
        "10 M / 1,000": (make_trained_labels, 10 * MILLION, 1000),
        "1 M / 100,000, blobs twice as wide": (make_trained_labels, MILLION, 100_000, None, 0.5),
        "10 M / 1 M, untrained": (make_untrained_labels, 10 * MILLION, MILLION),
    }.items():
        call = partial(accuracy, *factory(rng, *size))
        times, results = measure_best_times({name: call})
        print_row(
            name,
            f"{results[name]:.2f}",
            format_milliseconds(times[name]),
            measure_peak_memory(call),
        )


def benchmark_imports(rng):
    print_header("Import", "ms, with interpreter startup")
    modules = (
        "numpy",
        "clustermatch",
        "genieclust",
        "scipy.optimize",
        "sklearn.metrics",
        "torchmetrics",
    )
    start = [sys.executable, "-c"]
    calls = {name: partial(subprocess.check_call, [*start, f"import {name}"]) for name in modules}
    for name, seconds in measure_best_times(calls)[0].items():
        print_row(f"`{name}`", format_milliseconds(seconds))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--only", default="", help="a substring of a row's name, or the name of a section"
    )
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    benchmark_peers(rng, lambda name: options.only in name)
    for section in (
        benchmark_dense_tables,
        benchmark_interfaces,
        benchmark_penalties,
        benchmark_growth,
        benchmark_imports,
        benchmark_affinities,
        benchmark_common_costs,
    ):
        if options.only in ("", section.__name__.removeprefix("benchmark_")):
            section(rng)


if __name__ == "__main__":
    main()
