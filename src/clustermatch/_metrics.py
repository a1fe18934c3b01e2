"""The functions that score `y_pred` against `y_true`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._inputs.conversion import ArrayLike
from ._inputs.format_checks import check_input_format
from ._inputs.label_set import IGNORE_LABEL, LabelSet
from ._inputs.samples import Samples
from ._match_table import match_table
from ._matching import AccuracyCounts, Matching
from ._solvers.dense import should_use_munkres, solve_max_weight_assignment
from ._table.batch import count_batch
from ._table.contingency_table import build_table
from ._utils.arrays import Array
from ._utils.coo import CooMatrix


def _match_counts(
    samples: Samples,
    counts: Array | CooMatrix,
    ignore_label: object,
    noise_label: object,
    many_to_one: bool,
    mapping: Mapping[Any, Any] | None = None,
    *,
    break_ties: bool = True,
) -> Matching:
    ignore = LabelSet(ignore_label, IGNORE_LABEL)
    table = build_table(samples, counts, ignore, is_complete=True)
    check_input_format(samples, table.classes, table.clusters)
    return match_table(table, ignore, noise_label, many_to_one, mapping, break_ties=break_ties)


def _compute_accuracy_counts(
    samples: Samples,
    counts: Array | CooMatrix,
    ignore_label: object,
    noise_label: object,
    many_to_one: bool,
) -> AccuracyCounts:
    """Count the correct and incorrect samples. All optima agree on those, so ties may remain."""
    has_options = ignore_label is not None or noise_label is not None or many_to_one
    has_missing = samples.y_true.has_missing or samples.y_pred.has_missing
    needs_table = has_options or has_missing or samples.weights is not None
    # The fast path: if no entry is dropped, the labels do not matter, and munkres takes `counts`.
    if (
        not needs_table
        and isinstance(counts, np.ndarray)
        and should_use_munkres(counts.shape, counts)
    ):
        check_input_format(samples, samples.y_true.values, samples.y_pred.values)
        correct_count = sum(counts[solve_max_weight_assignment(counts)].tolist())
        return AccuracyCounts(correct_count, samples.y_true.codes.size - correct_count)
    matching = _match_counts(
        samples, counts, ignore_label, noise_label, many_to_one, break_ties=False
    )
    return matching._accuracy_counts


def match(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    ignore_label: object = None,
    noise_label: object = None,
    many_to_one: bool = False,
    mapping: Mapping[Any, Any] | None = None,
) -> Matching:
    """Assign clusters to classes one-to-one, maximizing the number of correct samples.

    Parameters
    ----------
    y_true, y_pred : array-like of integers, booleans, str or bytes
        Each sample's class and cluster, in any number of dimensions. The shapes must be equal,
        except for axes of length 1. A frame must have only one column.
    sample_weight : array-like of the same shape, optional
        Finite and non-negative. A weight of 0 drops a sample.
    ignore_label : label or collection of labels, optional
        Drop the samples that have this true label, like ``ignore_index`` in torch. ``np.nan``
        selects all missing values.
    noise_label : label or collection of labels, optional
        Clusters that are never assigned a class, so that their samples count as incorrect.
    many_to_one : bool
        Assign each cluster its most frequent class instead (purity).
    mapping : dict, optional
        Score under this mapping from cluster to class instead of the optimal one.

    Returns
    -------
    Matching
        The mapping, the overall scores and the per-class scores.

    Examples
    --------
    >>> match([0, 0, 1, 1, 1], [5, 5, 5, 9, 9]).mapping
    {5: 0, 9: 1}
    """
    samples, counts = count_batch(y_true, y_pred, sample_weight)
    return _match_counts(samples, counts, ignore_label, noise_label, many_to_one, mapping)


def best_map(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    ignore_label: object = None,
    noise_label: object = None,
    many_to_one: bool = False,
) -> Array:
    """Relabel each sample of `y_pred` with the class of its cluster. See `match` for parameters.

    Returns
    -------
    ndarray
        In the shape and dtype of `y_true`. Samples of an unmatched cluster get a label that is
        not a class, normally -1 or "unmatched", and the dtype is widened if necessary.

    Examples
    --------
    >>> best_map([1, 1, 1, 2, 2, 2], [7, 7, 8, 9, 9, 9]).tolist()
    [1, 1, -1, 2, 2, 2]
    """
    samples, counts = count_batch(y_true, y_pred, sample_weight)
    matching = _match_counts(samples, counts, ignore_label, noise_label, many_to_one)
    del counts  # free the dense matrix before the result is allocated
    return matching._relabel_samples(samples.y_pred)


def accuracy(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    ignore_label: object = None,
    noise_label: object = None,
    many_to_one: bool = False,
) -> float:
    """Return the fraction of correct samples under the optimal matching.

    See `match` for parameters.

    Examples
    --------
    >>> accuracy([0, 0, 1, 1], [1, 1, 1, 0])
    0.75
    """
    samples, counts = count_batch(y_true, y_pred, sample_weight)
    return _compute_accuracy_counts(
        samples, counts, ignore_label, noise_label, many_to_one
    ).accuracy


def error_rate(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    ignore_label: object = None,
    noise_label: object = None,
    many_to_one: bool = False,
) -> float:
    """Return the fraction of incorrect samples under the optimal matching.

    See `match` for parameters.

    Examples
    --------
    >>> error_rate([0, 0, 1, 1], [1, 1, 1, 0])
    0.25
    """
    samples, counts = count_batch(y_true, y_pred, sample_weight)
    return _compute_accuracy_counts(
        samples, counts, ignore_label, noise_label, many_to_one
    ).error_rate
