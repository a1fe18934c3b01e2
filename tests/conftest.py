import tracemalloc

import pytest


@pytest.fixture
def get_peak_memory():
    """A function that returns the peak memory of the test so far, in bytes."""
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
