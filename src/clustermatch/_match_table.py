"""Apply the options to a contingency table, and select the assignment of clusters to classes."""

from typing import Any

import numpy as np

from ._inputs.conversion import read_column
from ._inputs.encoding import encode_labels
from ._inputs.label_set import NOISE_LABEL, LabelSet, check_no_missing_labels
from ._inputs.labels import LabelIndex
from ._inputs.parameters import Parameter
from ._matching import Matching
from ._solvers.dispatch import find_majority_assignment, find_optimal_assignment
from ._solvers.tie_breaking import find_canonical_assignment
from ._table.contingency_table import EMPTY_TABLE, ContingencyTable
from ._utils.arrays import Array

_MAPPING_KEY = Parameter("each key of mapping")
_MAPPING_VALUE = Parameter("each value of mapping")


def match_table(
    table: ContingencyTable,
    ignore: LabelSet,
    noise_label: object,
    many_to_one: bool,
    mapping: Any = None,
    *,
    break_ties: bool = True,
) -> Matching:
    """Assign each cluster its class. Without `break_ties`, only the overall scores are defined."""
    noise, entries = LabelSet(noise_label, NOISE_LABEL), table.entries
    if table is EMPTY_TABLE:
        raise ValueError(
            "y_true and y_pred must have at least one sample to score, but got none: the input is "
            "empty, its samples are all ignored by ignore_label, or all weights are 0"
        )
    if not noise.includes_missing:
        check_no_missing_labels(NOISE_LABEL, entries.counts, entries.cols == table.missing_column)
    is_noise = np.zeros(table.shape[1], bool)
    if noise.members:
        is_noise = noise.compute_mask(table.clusters)
        noise.check_spelling(table.clusters, check_case=True)
        entries = entries.filter_entries(~is_noise[entries.cols])

    if mapping is not None:
        if many_to_one:
            raise ValueError(
                "mapping and many_to_one are mutually exclusive, but got both; pass only one"
            )
        class_indices = np.where(is_noise, -1, _convert_mapping(mapping, table))
    elif many_to_one or not len(entries.counts):
        class_indices = find_majority_assignment(entries, table.shape)
    elif break_ties:
        class_indices = find_canonical_assignment(entries, table.shape)
    else:
        class_indices = find_optimal_assignment(entries, table.shape)
    return Matching(table, class_indices, ignore, noise, bool(many_to_one))


def _convert_mapping(mapping: Any, table: ContingencyTable) -> Array:
    """Return the class index that the user's `mapping` gives each column of `table`, or -1."""
    if not hasattr(mapping, "items"):
        raise TypeError(
            f"mapping must be a dict from cluster to class, but got type {type(mapping).__name__}; "
            "for a Matching, pass its .mapping"
        )
    mapping = dict(mapping.items())
    cols = _find_label_indices(list(mapping), table.clusters, _MAPPING_KEY, "y_pred")
    rows = _find_label_indices(list(mapping.values()), table.classes, _MAPPING_VALUE, "y_true")
    class_indices = np.full(table.shape[1], -1, np.intp)
    np.maximum.at(class_indices, cols[cols >= 0], rows[cols >= 0])
    return class_indices


def _find_label_indices(
    items: list[Any], labels: Array, parameter: Parameter, labels_name: str
) -> Array:
    """Return the index in `labels` of each of `items`, or -1."""
    query_labels = encode_labels(read_column(items, parameter))
    if query_labels.codes.size != len(items):
        raise TypeError(
            f"{parameter.name} must be a single label, but got shape {query_labels.shape[1:]}; "
            "several clusters may have the same class"
        )
    hint = ". JSON converts the keys of a dict to strings, and the dict may also be inverted"
    indices = LabelIndex(labels, labels_name).find_indices(
        query_labels.values, parameter.name, hint
    )
    return query_labels.map_codes(np.append(indices, -1)).ravel()
