"""The options `ignore_label` and `noise_label`, and the missing labels that they must include."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Array
from .container_types import is_array_type
from .conversion import convert_to_array
from .labels import check_comparable, sort_unique_labels, to_builtin_label
from .parameters import Parameter


class LabelOption(NamedTuple):
    """Describes an option that selects labels."""

    parameter: Parameter
    target_name: str  # the parameter whose labels it selects
    effect: str  # what it does to the selected samples
    mask_hint: str  # how to get that effect with a boolean mask


IGNORE_LABEL = LabelOption(
    Parameter("ignore_label"),
    target_name="y_true",
    effect="drop those samples",
    mask_hint=(
        "To drop the samples where a boolean array is True, pass sample_weight=~mask instead, "
        "multiplied by any other weights"
    ),
)
NOISE_LABEL = LabelOption(
    Parameter("noise_label"),
    target_name="y_pred",
    effect="count those samples as incorrect",
    mask_hint=(
        "To count the samples where a boolean array is True as incorrect, set y_pred to an unused "
        "label there, and pass that label"
    ),
)


class LabelSet:
    """The value of a `LabelOption`: no label, one label or several.

    The time of each method depends on the labels passed to it, not on the size of the set.
    """

    def __init__(self, option_value: Any, option: LabelOption) -> None:
        items = [] if option_value is None else _read_items(option_value, option)
        self.option, self.name = option, option.parameter.name
        self.includes_missing = None in items
        self._booleans = [item for item in items if type(item) is bool]
        if len(self._booleans) > 2:
            raise _make_mask_error(option)
        self.labels: list[Any] = sort_unique_labels(items, self.name) if items else []
        self.members = [*self.labels, None] if self.includes_missing else self.labels
        self._label_set = frozenset(self.labels)
        self._labels_by_normalized_string: dict[Any, list[Any]] = {}
        for label in self.labels:
            if isinstance(label, (str, bytes)):
                self._labels_by_normalized_string.setdefault(label.strip().upper(), []).append(
                    label
                )

    def compute_mask(self, labels: Array) -> Array:
        """Return which of the sorted `labels` are members. An extra last element is for missing."""
        mask = np.zeros(len(labels) + 1, bool)
        mask[-1] = self.includes_missing
        if self.labels and len(labels):
            self._check_label_type(labels.item(0))
            start = bisect_left(range(len(labels)), self.labels[0], key=labels.item)
            stop = bisect_right(range(len(labels)), self.labels[-1], start, key=labels.item)
            mask[start:stop] = [label in self._label_set for label in labels[start:stop].tolist()]
            if labels.dtype.kind == "f" and len(rounded := self._round_large_labels(labels.dtype)):
                mask[:-1] |= np.isin(labels, rounded)
        return mask

    def _check_label_type(self, label: object) -> None:
        if self._booleans and type(label) is not bool:
            raise TypeError(
                f"{self.name} must have the label type of {self.option.target_name}, which holds "
                f"{label!r:.60}, but got the boolean {self._booleans[0]}; pass the label itself, "
                f"or None for no label. {self.option.mask_hint}"
            )
        check_comparable(self.labels[0], label, self.name, self.option.target_name)

    def _round_large_labels(self, dtype: np.dtype[Any]) -> Array:
        """Return the members that the float `dtype` may round, cast to it. No label is infinite."""
        labels, limit = self.labels, 2 ** np.finfo(dtype).nmant
        large_labels = labels[: bisect_left(labels, -limit)] + labels[bisect_right(labels, limit) :]
        with np.errstate(over="ignore"):
            return np.array([x for x in large_labels if abs(x) <= sys.float_info.max], dtype)

    def check_spelling(self, labels: Array, *, check_case: bool) -> None:
        """Reject a string member that is not in `labels`, but is up to whitespace or case."""
        if not self._labels_by_normalized_string:
            return
        observed_labels = set(labels.tolist())
        if self._label_set <= observed_labels:
            return
        mismatches = sorted(
            (member, label)
            for label in observed_labels - self._label_set
            for member in self._labels_by_normalized_string.get(label.strip().upper(), [])
            if member not in observed_labels and (check_case or member.strip() == label.strip())
        )
        if mismatches:
            similar_labels = ", ".join(f"{label!r:.60}" for _, label in mismatches[:9])
            raise ValueError(
                f"{self.name} {mismatches[0][0]!r:.60} matches no label exactly, but "
                f"{self.option.target_name} holds {similar_labels}, with different case or "
                "surrounding whitespace; pass the exact spelling, or normalize the labels"
            )


def _read_items(option_value: Any, option: LabelOption) -> list[Any]:
    """Return the labels of `option_value` as builtins, with None for a missing one."""
    items: Iterable[Any] = [option_value]
    if is_array_type(type(option_value)):
        array = convert_to_array(option_value, option.parameter).ravel()
        if array.dtype == bool and len(array) > 2:  # without a Python loop over a large mask
            raise _make_mask_error(option)
        items = array
    elif isinstance(option_value, Iterable) and not isinstance(option_value, (str, bytes)):
        items = option_value
    return [to_builtin_label(item, option.parameter) for item in items]


def _make_mask_error(option: LabelOption) -> TypeError:
    return TypeError(
        f"{option.parameter.name} must be a label or a collection of labels, but got a boolean "
        f"mask. {option.mask_hint}"
    )


def check_no_missing_labels(
    option: LabelOption, counts: Array, is_missing: Array, *, is_complete: bool = True
) -> None:
    """Raise ValueError if `is_missing` marks any of the matrix entries that have `counts`.

    Unless the matrix `is_complete`, other batches may have labels that are not missing.
    """
    missing_counts = counts[is_missing]
    if not len(missing_counts):
        return
    expected = f"{option.target_name} must not have missing labels (NaN, None, pd.NA or masked)"
    hint = (
        f"to {option.effect}, pass {option.parameter.name}=np.nan, or add np.nan to the labels "
        "that it already lists"
    )
    if len(missing_counts) == len(counts):
        raise ValueError(
            f"{expected}, but all are missing, apart from any ignored samples; check the step that "
            "produced them, such as a join or reindex on ids that do not match"
            + ("" if is_complete else f". If only this batch has no labels, {hint}")
        )
    received = f"{missing_counts.sum()}, each counted by its weight"
    if counts.dtype.kind == "f":
        received = f"some of total weight {missing_counts.sum():.3g}"
    raise ValueError(f"{expected}, but has {received}; {hint}")
