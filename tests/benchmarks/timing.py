"""Timing and Markdown output for the benchmarks."""

import time
import tracemalloc

import numpy as np


def measure_best_times(calls):
    """Interleave `calls`, so that machine load affects all. Return minimum times and results."""
    calls = {name: call for name, call in calls.items() if call}
    best_times, total_times, results = dict.fromkeys(calls, np.inf), dict.fromkeys(calls, 0), {}
    for _ in range(7):
        for name, call in calls.items():
            round_time = 0
            while round_time < 0.08 and total_times[name] < 4:
                start = time.perf_counter()
                results[name] = call()
                elapsed = time.perf_counter() - start
                best_times[name], round_time = min(best_times[name], elapsed), round_time + elapsed
            total_times[name] += round_time
    return best_times, results


def measure_peak_memory(call):
    """Return the peak MB that Python and NumPy allocate, which excludes C++ allocations."""
    tracemalloc.start()
    call()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{size / 1e6:,.1f}"


def format_milliseconds(seconds):
    return f"{seconds * 1e3:,.0f}" if seconds > 0.1 else f"{seconds * 1e3:.3g}"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
