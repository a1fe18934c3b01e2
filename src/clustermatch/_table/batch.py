"""The step from the arguments of one call to their counts, shared by all entry points."""

from typing import Any

import numpy as np

from .._inputs.samples import Samples, read_samples
from .._utils.arrays import Array
from .._utils.coo import CooMatrix
from .counting import count_pairs
from .device_counting import count_on_device


def count_batch(y_true: Any, y_pred: Any, sample_weight: Any) -> tuple[Samples, Array | CooMatrix]:
    """Validate the arguments and count their (class, cluster) pairs, on the GPU if possible."""
    may_be_on_device = sample_weight is not None or type(y_pred) is not np.ndarray
    if may_be_on_device and (result := count_on_device(y_true, y_pred, sample_weight)):
        return result
    samples = read_samples(y_true, y_pred, sample_weight)
    return samples, count_pairs(samples)
