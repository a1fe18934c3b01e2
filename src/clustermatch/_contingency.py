"""`Contingency`: a contingency table for streaming and distributed evaluation."""

from collections.abc import Mapping, Set
from typing import Any

from ._display.formatting import format_label_set, format_table_summary
from ._inputs.conversion import ArrayLike
from ._inputs.crosstab import read_crosstab
from ._inputs.format_checks import (
    ALL_INVALID_FORMATS,
    InvalidFormat,
    check_input_format,
    find_excluded_formats,
)
from ._inputs.label_set import IGNORE_LABEL, LabelSet
from ._inputs.labels import Label, check_single_label_type
from ._match_table import match_table
from ._matching import Matching
from ._table.accumulator import TableAccumulator
from ._table.batch import count_batch
from ._table.contingency_table import EMPTY_TABLE, ContingencyTable, build_table
from ._table.counting import count_pairs
from ._table.serialization import deserialize_table, serialize_table, translate_state_errors


class Contingency:
    """A contingency table that accumulates batches, for one matching over all their samples.

    Its memory is proportional to the non-zero entries, and a label may first occur in any batch.
    ``a + b`` and ``sum(tables)`` return a new table. `update` is thread-safe.

    Parameters
    ----------
    ignore_label : label or collection of labels, optional
        Drop the samples that have this true label.

    Examples
    --------
    >>> table = Contingency()
    >>> table = table.update([0, 0, 1, 1], [0, 0, 1, 1]).update([0, 0, 1, 1], [1, 1, 0, 0])
    >>> table.match().accuracy
    0.5
    """

    __module__ = "clustermatch"  # the module name in pickles, so that private modules can move

    def __init__(self, *, ignore_label: object = None) -> None:
        self._ignore = LabelSet(ignore_label, IGNORE_LABEL)
        self._accumulator = TableAccumulator()
        self._example_labels: dict[str, Label] = {}  # by parameter name, to check the label type
        self._pending_formats = ALL_INVALID_FORMATS  # those that no batch has excluded yet

    def update(
        self, y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
    ) -> "Contingency":
        """Count one batch, and return this table. If the call raises, the table is unchanged."""
        samples, counts = count_batch(y_true, y_pred, sample_weight)
        table = build_table(samples, counts, self._ignore, is_complete=False)
        if not self._pending_formats:
            return self._add_table(table, ALL_INVALID_FORMATS)
        check_input_format(samples, table.classes, table.clusters, self._pending_formats)
        return self._add_table(table, find_excluded_formats(samples, table.classes, table.clusters))

    def _add_table(
        self, table: ContingencyTable, excluded_formats: Set[InvalidFormat]
    ) -> "Contingency":
        """Add `table`, whose samples are known to have none of `excluded_formats`."""
        if table is EMPTY_TABLE:
            return self
        for parameter_name, labels in ("y_true", table.classes), ("y_pred", table.clusters):
            for label in labels[:1].tolist():
                example = self._example_labels.setdefault(parameter_name, label)
                if type(example) is not type(label):
                    check_single_label_type([example, label], f"{parameter_name}, across batches,")
        self._accumulator.add_table(table)
        self._pending_formats -= excluded_formats
        return self

    def __add__(self, other: "Contingency") -> "Contingency":
        if not isinstance(other, Contingency):
            return NotImplemented
        if self._ignore.members != other._ignore.members:
            raise ValueError(
                "tables must have the same ignore_label to be added, but got "
                f"{format_label_set(self._ignore)} and {format_label_set(other._ignore)}; create "
                "every table with the same one"
            )
        return self.__radd__(0)._add_table(
            other._accumulator.compute_total(), ALL_INVALID_FORMATS - other._pending_formats
        )

    def __radd__(self, other: int) -> "Contingency":
        if type(other) is not int or other != 0:  # sum() starts from 0
            return NotImplemented
        copy = object.__new__(type(self))
        vars(copy).update(
            vars(self),
            _accumulator=self._accumulator.copy(),
            _example_labels=self._example_labels.copy(),
        )
        return copy

    def match(
        self,
        *,
        noise_label: object = None,
        many_to_one: bool = False,
        mapping: Mapping[Any, Any] | None = None,
    ) -> Matching:
        """Match all samples counted so far. The options are those of `clustermatch.match`."""
        table = self._accumulator.compute_total()
        return match_table(table, self._ignore, noise_label, many_to_one, mapping)

    @classmethod
    def from_counts(
        cls, counts: Any, classes: ArrayLike | None = None, clusters: ArrayLike | None = None
    ) -> "Contingency":
        """Create a table from a contingency matrix: a 2-D array, frame or SciPy sparse matrix.

        Rows are classes, and columns are clusters. The labels default to a frame's index and
        columns, or else to 0, 1, ... A row or column of zeros has no samples, and is dropped.

        Examples
        --------
        >>> Contingency.from_counts([[1, 5], [4, 0]], classes=["a", "b"]).match().mapping
        {0: 'b', 1: 'a'}
        """
        result, samples = cls(), read_crosstab(counts, classes, clusters)
        table = build_table(samples, count_pairs(samples), result._ignore, is_complete=False)
        return result._add_table(table, ALL_INVALID_FORMATS)

    def to_dict(self) -> dict[str, Any]:
        """Serialize the table to a dict of builtins, for JSON or a checkpoint."""
        return serialize_table(self._accumulator.compute_total(), self._ignore)

    @classmethod
    def from_dict(cls, state: Mapping[str, Any]) -> "Contingency":
        """Restore a table from the result of `to_dict` in this or any earlier release."""
        table = cls()
        table.__setstate__(state)
        return table

    def __getstate__(self) -> dict[str, Any]:
        return self.to_dict()

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        with translate_state_errors(state):
            table, ignore = deserialize_table(state)
        Contingency.__init__(self, ignore_label=ignore.members)
        self._add_table(table, ALL_INVALID_FORMATS)

    def __repr__(self) -> str:
        summary = format_table_summary(self._accumulator.compute_total(), self._ignore)
        return f"Contingency({summary})"
