"""The step from the arguments of one call to their counts, shared by all entry points."""

from typing import Any

import numpy as np

from .._inputs.container_types import is_tensor
from .._inputs.samples import Samples, read_samples
from .._utils.arrays import Array
from .._utils.coo import CooMatrix
from .counting import count_pairs
from .device_counting import count_on_device


def count_batch(y_true: Any, y_pred: Any, sample_weight: Any) -> tuple[Samples, Array | CooMatrix]:
    """Validate the arguments and count their (class, cluster) pairs, on the GPU if possible."""
    # If only y_true is a tensor, the host copies it first, which also waits for its device.
    has_tensor = (type(y_pred) is not np.ndarray and is_tensor(y_pred)) or (
        sample_weight is not None and is_tensor(sample_weight)
    )
    if has_tensor and (result := count_on_device(y_true, y_pred, sample_weight)):
        return result
    samples = read_samples(y_true, y_pred, sample_weight)
    return samples, count_pairs(samples)
