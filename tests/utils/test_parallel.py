"""Large calls work whether or not a second thread can start."""

import subprocess
import sys
import threading

import numpy as np
import pytest

from clustermatch import accuracy
from clustermatch._utils.parallel import run_concurrently

SHUTDOWN_SCRIPT = """
import atexit, threading
def score():
    import numpy as np, clustermatch
    ids = np.arange(1_000_000)
    print(clustermatch.accuracy(ids % 2, ids % 4), clustermatch.accuracy(ids % 5000, ids % 10_000))
atexit.register(score)
threading.Thread(target=lambda: (threading.main_thread().join(), score())).start()
"""


def test_large_calls_work_during_interpreter_shutdown():
    assert (
        subprocess.check_output([sys.executable, "-c", SHUTDOWN_SCRIPT], text=True).split()
        == ["0.5"] * 4
    )


def test_large_calls_work_without_threads(monkeypatch):
    def start(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", start)
    ids = np.arange(1_000_000)
    assert accuracy(ids // 250_000, ids // 500_000) == accuracy(ids % 5000, ids % 10_000) == 0.5


def test_error_on_the_second_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_concurrently(int, lambda: 1 / 0)
    with pytest.raises(ValueError, match=r"y_pred.*0\.5"):
        accuracy(np.zeros(10**6), np.full(10**6, 0.5))
