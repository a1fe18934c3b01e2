"""Run two functions on two threads."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")

MIN_SAMPLES_FOR_THREADING = 3 << 18  # above this, a second thread saves more than its startup time


def run_concurrently(
    first: Callable[[], Result], second: Callable[[], Result]
) -> tuple[Result, Result]:
    """Return the results of `first` and `second`, calling `second` on another thread.

    They run sequentially if no thread can start, as during interpreter shutdown or in Pyodide.
    """
    results: list[Result] = []

    def run_second() -> None:
        with suppress(Exception):  # `second` is then called again below, where it can raise
            results.append(second())

    # Python guards its list of non-daemon threads with a lock, which a signal handler could find
    # held by the code that it interrupted.
    thread = Thread(target=run_second, daemon=True)
    with suppress(RuntimeError):
        thread.start()
    first_result = first()
    if thread.is_alive():
        thread.join()
    return first_result, results[0] if results else second()
