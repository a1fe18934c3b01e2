"""Threads, signal handlers and forked child processes can share a table without deadlock."""

import copy
import os
import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from reference import count_pairs, get_stored_entries

from clustermatch import Contingency
from clustermatch._table import accumulator

requires_posix = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and timers")

# Each script runs in its own process, so that a deadlock ends in a timeout.
SETUP = """
import os, signal, sys, threading, tracemalloc
from multiprocessing.pool import ThreadPool
import numpy as np
from clustermatch import Contingency

table = Contingency()
batch = np.random.default_rng(0).integers(1000, size=(2, 50_000))
def get_total():
    return sum(table.to_dict()["counts"])
"""
SIGNALS = """
totals = []
def save_checkpoint(*_):
    totals.append(get_total())
    table.update(*batch)
    signal.setitimer(signal.ITIMER_REAL, 0.002 * (len(totals) < 15))
signal.signal(signal.SIGALRM, save_checkpoint)
signal.setitimer(signal.ITIMER_REAL, 0.002)
update_count = 0
while len(totals) < 15:
    table.update(*batch)
    update_count += 1
assert [count % 50_000 for count in totals] == [0] * 15
assert get_total() == (update_count + 15) * 50_000
"""
EVERY_LINE = """
import itertools
from clustermatch._table import accumulator
assert accumulator._MIN_PENDING_ENTRIES
accumulator._MIN_PENDING_ENTRIES = 0  # so that every update merges
def save_checkpoint():
    totals.append(get_total())
    table.update([0] * 10, [5] * 10)
    totals.append(get_total())
def shut_down():
    worker = threading.Thread(target=save_checkpoint)
    worker.start()
    worker.join()
for step in itertools.count(1):
    table, lines = Contingency().update([0, 1], [0, 1]).update([2, 3], [2, 3]), itertools.count(1)
    totals = []
    def trace_line(frame, event, argument):
        if frame.f_code.co_filename.endswith(("_contingency.py", "accumulator.py")):
            if next(lines) == step:
                CALLBACK()
            return trace_line
    sys.settrace(trace_line)
    table.update([0, 9], [0, 9]).match()
    sys.settrace(None)
    if not totals:
        break
    assert (totals in ([4, 14], [6, 16]), get_total()) == (True, 16), step
assert step > 30
"""
FORK = """
parent, merging, forked = os.getpid(), threading.Event(), threading.Event()
def pause_merge(frame, event, argument):
    if frame.f_code.co_name == "sum_tables" and not merging.is_set():
        merging.set()
        forked.wait()
threading.settrace(pause_merge)
worker = threading.Thread(target=lambda: [table.update(*batch) for _ in range(4)])
worker.start()
merging.wait()
if not os.fork():
    signal.alarm(20)
    before = get_total()
    tracemalloc.start()
    for _ in range(100):
        table.update(*batch)
    has_merged = tracemalloc.get_traced_memory()[0] < 10e6  # unmerged entries would take 117 MB
    os._exit(not (has_merged and before == 150_000 and get_total() == before + 5_000_000))
forked.set()
worker.join()
assert (os.wait()[1], get_total()) == (0, 200_000)
"""
SCRIPTS = {
    "signals": SIGNALS,
    "a handler at every line": EVERY_LINE.replace("CALLBACK", "save_checkpoint"),
    "a handler that waits for a thread": EVERY_LINE.replace("CALLBACK", "shut_down"),
    "fork": FORK,
    "threads of a forked child": FORK.replace("get_total()", "ThreadPool(1).apply(get_total)"),
}


@requires_posix
@pytest.mark.parametrize("script", SCRIPTS)
def test_interrupted_update_does_not_deadlock(script):
    subprocess.run([sys.executable, "-c", SETUP + SCRIPTS[script]], check=True, timeout=60)


@pytest.mark.parametrize("reads", [False, True])
def test_eight_threads_take_little_more_memory_than_one(reads, get_peak_memory):
    batches, peaks = np.random.default_rng(0).integers(500, size=(160, 2, 10_000)), []

    def run_worker(table, batch):
        table.update(*batch)
        if reads and batch[0, 0] < 100:
            repr(table)

    for threads in 1, 8:
        table = Contingency()
        tracemalloc.reset_peak()
        before = get_peak_memory()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(run_worker, [table] * len(batches), batches))
        peaks.append(get_peak_memory() - before)
        assert table.match().support.sum() == 1_600_000
    assert peaks[1] < 3 * peaks[0]


def test_batch_that_runs_out_of_memory_is_not_counted(monkeypatch):
    def raise_memory_error(tables):
        raise MemoryError

    table, counted_batches = Contingency(), []
    with monkeypatch.context() as patch:
        patch.setattr(accumulator, "sum_tables", raise_memory_error)
        for batch in np.random.default_rng(0).integers(1000, size=(6, 2, 30_000)):
            with suppress(MemoryError):
                table.update(*batch)
                counted_batches.append(batch)
    assert 0 < len(counted_batches) < 6
    assert get_stored_entries(table.update(*batch)) == count_pairs(
        *np.hstack([*counted_batches, batch])
    )


def test_update_is_thread_safe():
    table = Contingency().update([0], [0])
    y_true, y_pred = np.random.default_rng(0).integers(40, size=(2, 500))
    reads = [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x)), lambda x: sum([x])]

    def run_worker(step):
        table.update(y_true, y_pred)
        if step % 7 == 0:
            assert reads[step % 3](table).match().support.sum() % 500 == 1

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(run_worker, range(1000)))
    finally:
        sys.setswitchinterval(interval)
    assert table.match().support.sum() == 500_001
