"""Reject arrays that are valid as labels but would score incorrectly: see `InvalidFormat`.

Both public functions take the `classes` and `clusters` that were counted, so that an ignored label
does not hide a format.
"""

import math
from enum import Enum, auto

import numpy as np

from .._utils.arrays import Array, find_unique_indices
from .encoding import EncodedLabels
from .error_hints import LABEL_COLUMN_HINT, ONE_HOT_VOID_HINT, RGB_HINT
from .samples import Samples


class InvalidFormat(Enum):
    ONE_HOT = auto()
    RGB_MASK = auto()
    ID_COLUMN = auto()  # a column of sample ids beside the column of labels

    __hash__ = object.__hash__  # Enum's own is Python code, which would slow down small calls


ALL_INVALID_FORMATS = frozenset(InvalidFormat)


def check_input_format(
    samples: Samples,
    classes: Array,
    clusters: Array,
    formats: frozenset[InvalidFormat] = ALL_INVALID_FORMATS,
) -> None:
    """Raise ValueError if `samples` appear to have one of `formats`."""
    shape = samples.y_true.shape
    if len(shape) < 2:
        return
    if InvalidFormat.ONE_HOT in formats and (
        axes := _find_one_hot_axes(samples, classes, clusters, 0.5)
    ):
        axis = max(reversed(axes), key=shape.__getitem__)  # the longest has the fewest void samples
        if shape[axis] < math.prod(shape):
            raise _make_format_error(
                shape,
                f"one-hot; pass argmax(axis={axis}) of each as an array. {ONE_HOT_VOID_HINT}. Only "
                "if 0 and 1 are the labels, pass ravel() of each",
            )
    images = _get_rgb_candidates(samples) if InvalidFormat.RGB_MASK in formats else []
    for image in images:
        is_large = image.ndim > 2 and min(image.shape[-3:-1]) >= 16
        if is_large and any((image[..., 0] != x).any() for x in np.moveaxis(image, -1, 0)[1:]):
            raise _make_format_error(
                shape,
                f"RGB masks; {RGB_HINT}, and a void color likewise. Only if each element is a "
                "label, pass ravel() of each",
            )
    if InvalidFormat.ID_COLUMN in formats and _has_id_column(samples.y_true, samples.y_pred):
        raise _make_format_error(
            shape,
            f"tables with a column of sample ids; {LABEL_COLUMN_HINT}. Only if every column holds "
            "labels, pass np.ravel() of each",
        )


def _make_format_error(shape: tuple[int, ...], format_and_hint: str) -> ValueError:
    return ValueError(
        f"y_true and y_pred must hold one label for each sample, but these arrays of shape {shape} "
        f"appear to be {format_and_hint}"
    )


def find_excluded_formats(
    samples: Samples, classes: Array, clusters: Array
) -> frozenset[InvalidFormat]:
    """Return the formats that this batch excludes. A later batch can have them only by chance."""
    is_all_zero = _is_subset(classes, {0}) and _is_subset(clusters, {0})  # void, or a black image
    evidence = {
        InvalidFormat.ONE_HOT: is_all_zero or _find_one_hot_axes(samples, classes, clusters, -1),
        InvalidFormat.RGB_MASK: is_all_zero or _get_rgb_candidates(samples),
    }
    return ALL_INVALID_FORMATS - {candidate for candidate in evidence if evidence[candidate]}


def _find_one_hot_axes(
    samples: Samples, classes: Array, clusters: Array, min_fraction: float
) -> list[int]:
    """Return the axes along which no position has two 1s, and over `min_fraction` have one."""
    if not (_is_subset(classes, {0, 1}) and _is_subset(clusters, {0, 1})):
        return []
    shape, size = samples.y_true.shape, math.prod(samples.y_true.shape)
    axes = [axis for axis, length in enumerate(shape) if length > 1]
    for labels in samples.y_pred, samples.y_true:
        if not axes:
            break
        is_one = labels.codes
        if labels.has_missing or labels.values[:3].tolist() not in ([0], [0, 1]):
            is_one = labels.map_codes(np.append(labels.values == 1, False))  # codes are not labels
        one_count = np.count_nonzero(is_one)
        axes = [axis for axis in axes if min_fraction * size < one_count * shape[axis] <= size]
        axes = [axis for axis in axes if np.count_nonzero(is_one.any(axis)) == one_count]
    return axes


def _is_subset(labels: Array, allowed_labels: set[int]) -> bool:
    return len(labels) <= len(allowed_labels) and allowed_labels.issuperset(labels.tolist())


def _get_rgb_candidates(samples: Samples) -> list[Array]:
    """Return both arrays if they have the dtype and the channel axis of an image, or else []."""
    arguments = samples.y_true, samples.y_pred
    if len(samples.y_true.shape) < 3 or any(x.values.dtype != np.uint8 for x in arguments):
        return []
    has_channels = _squeeze_shape(samples.y_true.shape)[-1:] in ([3], [4])
    return [labels.codes.squeeze() for labels in arguments] if has_channels else []


def _squeeze_shape(shape: tuple[int, ...]) -> list[int]:
    return [length for length in shape if length != 1]


def _has_id_column(y_true: EncodedLabels, y_pred: EncodedLabels) -> bool:
    """Return True if one column is unique in both, while a column of `y_true` repeats often."""
    shape = _squeeze_shape(y_true.shape)  # in wider or shorter arrays, labels look so by chance
    max_unique_count = min(y_true.code_count, y_pred.code_count)
    if shape[1:] not in ([2], [3]) or not 10 <= shape[0] <= max_unique_count:
        return False
    row_count, cols = shape[0], range(shape[1])
    # By the birthday bound, a column of labels has a duplicate within this many rows.
    first_rows = y_true.codes.squeeze()[: 3 * int(row_count**0.5)].T.tolist()
    candidate_cols = [col for col in cols if len(set(first_rows[col])) == len(first_rows[col])]
    if not candidate_cols:
        return False
    unique_counts = [_count_unique(y_true, col) for col in cols]
    if 4 * min(unique_counts) > row_count:
        return False
    return any(
        unique_counts[col] == row_count == _count_unique(y_pred, col) for col in candidate_cols
    )


def _count_unique(labels: EncodedLabels, column: int) -> int:
    indices = labels.codes.squeeze()[:, column].astype(np.int64) - labels.code_offset
    return len(find_unique_indices(indices, labels.code_count))
