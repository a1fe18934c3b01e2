"""Validate the arguments of one call together, and encode their labels."""

from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Array
from .._utils.parallel import MIN_SAMPLES_FOR_THREADING, run_concurrently
from .container_types import get_library
from .conversion import compute_if_dask, read_column
from .encoding import EncodedLabels, encode_labels
from .index_alignment import check_index_alignment
from .index_axes import may_have_index
from .numeric import read_weights
from .parameters import SAMPLE_WEIGHT, Y_PRED, Y_TRUE
from .shapes import reshape_like_y_true


class Samples(NamedTuple):
    """The validated arguments of one call, all of the same shape."""

    y_true: EncodedLabels
    y_pred: EncodedLabels
    weights: Array | None
    count_dtype: Any  # holds the sum of the weights


def read_samples(y_true: Any, y_pred: Any, sample_weight: Any) -> Samples:
    should_check_indexes = may_have_index(y_pred) or (
        sample_weight is not None and may_have_index(sample_weight)
    )
    if should_check_indexes:
        y_true, y_pred, sample_weight = map(_compute_dask_indexes, (y_true, y_pred, sample_weight))
    true_column, pred_column = read_column(y_true, Y_TRUE), read_column(y_pred, Y_PRED)
    if pred_column.array.shape != true_column.array.shape:
        reshaped = reshape_like_y_true(
            pred_column.array, true_column.array, Y_PRED, (y_true, y_pred)
        )
        pred_column = pred_column._replace(array=reshaped)
    weights = None
    count_dtype: type = np.int64
    if sample_weight is not None:
        weights, count_dtype = read_weights(sample_weight, SAMPLE_WEIGHT)
        weights = reshape_like_y_true(
            weights, true_column.array, SAMPLE_WEIGHT, (y_true, sample_weight)
        )
    if should_check_indexes:
        check_index_alignment({"y_true": y_true, "y_pred": y_pred, "sample_weight": sample_weight})
    if true_column.array.size > MIN_SAMPLES_FOR_THREADING:
        true_labels, pred_labels = run_concurrently(
            lambda: encode_labels(true_column), lambda: encode_labels(pred_column)
        )
    else:
        true_labels, pred_labels = encode_labels(true_column), encode_labels(pred_column)
    return Samples(true_labels, pred_labels, weights, count_dtype)


def _compute_dask_indexes(data: Any) -> Any:
    """Compute `data` or its batches if they are Dask collections, whose indexes are lazy too."""
    if isinstance(data, (list, tuple)) and may_have_index(data):
        # An xarray object has its indexes in memory, and computing it would only add a copy.
        return [x if get_library(x) == "xarray" else _compute_dask_indexes(x) for x in data]
    return compute_if_dask(data)
