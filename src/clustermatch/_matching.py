"""`Matching`: an assignment of clusters to classes, with its scores."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np

from ._display.formatting import format_table_summary
from ._display.html_repr import format_scores_html
from ._inputs.conversion import ArrayLike, read_column
from ._inputs.encoding import EncodedLabels, encode_labels
from ._inputs.label_set import NOISE_LABEL, LabelSet
from ._inputs.labels import LabelIndex, append_unmatched_label
from ._inputs.parameters import Y_PRED
from ._table.contingency_table import ContingencyTable
from ._table.serialization import (
    check_state,
    deserialize_table,
    read_indices,
    serialize_table,
    translate_state_errors,
)
from ._utils.arrays import Array, Shape, sum_by_group
from ._utils.coo import CooMatrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class AccuracyCounts(NamedTuple):
    """The correct and incorrect samples. Neither rate is computed as 1 - other, which rounds."""

    correct_count: float
    incorrect_count: float

    @property
    def accuracy(self) -> float:
        return self.correct_count / (self.correct_count + self.incorrect_count)

    @property
    def error_rate(self) -> float:
        return self.incorrect_count / (self.correct_count + self.incorrect_count)


def _build_dense_result(entries: CooMatrix, shape: Shape, attribute_name: str) -> Array:
    if shape[0] * shape[1] > 2**29:
        raise ValueError(
            f"{attribute_name} is limited to 2**29 elements (4 GiB), but would have shape "
            f"{shape}; use the per-class scores, or the sparse entries in Contingency.to_dict()"
        )
    return _make_read_only(entries.to_dense(shape))


def _make_read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


class Matching:
    """An assignment of clusters to classes, and the scores under it.

    `match` and `Contingency.match` return one. It is immutable and picklable, and holds no
    per-sample data. Per-class arrays are in the order of `classes`.

    Examples
    --------
    >>> matching = match(["cat", "cat", "dog", "dog"], [7, 7, 7, 3])
    >>> matching
    Matching(accuracy=0.75, total=4, classes=2, clusters=2)
    >>> matching.mapping
    {3: 'dog', 7: 'cat'}
    >>> matching.recall.tolist()
    [1.0, 0.5]
    """

    __module__ = "clustermatch"  # the module name in pickles, so that private modules can move

    _table: ContingencyTable
    _class_indices: Array  # for each column, or -1; always -1 for the column of missing predictions
    _ignore: LabelSet
    _noise: LabelSet
    _many_to_one: bool

    def __init__(
        self,
        table: ContingencyTable,
        class_indices: Array,
        ignore: LabelSet,
        noise: LabelSet,
        many_to_one: bool,
    ) -> None:
        vars(self).update(
            _table=table,
            _class_indices=class_indices,
            _ignore=ignore,
            _noise=noise,
            _many_to_one=many_to_one,
        )

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"cannot change attribute {name!r}, because a Matching is immutable")

    __delattr__ = __setattr__

    @cached_property
    def _accuracy_counts(self) -> AccuracyCounts:
        rows, cols, counts = self._table.entries
        is_correct = self._class_indices[cols] == rows
        scalar_type: Any = float if counts.dtype.kind == "f" else int
        return AccuracyCounts(
            scalar_type(counts.dot(is_correct)), scalar_type(counts.dot(~is_correct))
        )

    @property
    def accuracy(self) -> float:
        """The fraction of samples whose cluster is mapped to their class."""
        return self._accuracy_counts.accuracy

    @property
    def error_rate(self) -> float:
        """The fraction of samples whose cluster is not mapped to their class."""
        return self._accuracy_counts.error_rate

    @cached_property
    def mapping(self) -> dict[Any, Any]:
        """A dict from each matched cluster to its class. Modifying it changes no score."""
        matched_cols = (self._class_indices >= 0).nonzero()[0]
        clusters, classes = (
            self.clusters[matched_cols],
            self.classes[self._class_indices[matched_cols]],
        )
        return dict(zip(clusters.tolist(), classes.tolist(), strict=True))

    @cached_property
    def classes(self) -> Array:
        """The distinct true labels, sorted."""
        return _make_read_only(self._table.classes.copy())

    @cached_property
    def clusters(self) -> Array:
        """The distinct predicted labels, sorted, including noise labels."""
        return _make_read_only(self._table.clusters.copy())

    @cached_property
    def counts(self) -> Array:
        """The contingency matrix of `classes` by `clusters`, without missing predictions."""
        entries = self._table.entries
        entries = entries.filter_entries(entries.cols != self._table.missing_column)
        return _build_dense_result(entries, (len(self.classes), len(self.clusters)), "counts")

    @cached_property
    def support(self) -> Array:
        """The sample count or total weight of each class."""
        rows, _, counts = self._table.entries
        return _make_read_only(sum_by_group(rows, counts, len(self.classes)))

    @cached_property
    def _per_class_counts(self) -> tuple[Array, Array, Array]:
        """The true positives, false positives and false negatives of each class."""
        rows, cols, counts = self._table.entries
        class_count, mapped_classes = len(self.classes), self._map_columns(cols)
        correct_counts = np.where(mapped_classes == rows, counts, 0)
        incorrect_counts = counts - correct_counts
        true_positives = sum_by_group(rows, correct_counts, class_count)
        false_positives = sum_by_group(mapped_classes, incorrect_counts, class_count + 1)[:-1]
        false_negatives = sum_by_group(rows, incorrect_counts, class_count)
        return (
            true_positives.astype(float),
            false_positives.astype(float),
            false_negatives.astype(float),
        )

    def _map_columns(self, cols: Array) -> Array:
        """Return the class index of each of `cols`, or `len(classes)` if it is unmatched."""
        return np.where(self._class_indices < 0, len(self._table.classes), self._class_indices)[
            cols
        ]

    def _compute_tversky_index(self, alpha: float, beta: float) -> Array:
        """Return TP / (TP + alpha * FP + beta * FN) for each class, or 0 where TP is 0."""
        true_positives, false_positives, false_negatives = self._per_class_counts
        denominators = true_positives + alpha * false_positives + beta * false_negatives
        scores = np.zeros(len(true_positives))
        np.divide(true_positives, denominators, out=scores, where=true_positives > 0)
        return _make_read_only(scores)

    @cached_property
    def precision(self) -> Array:
        """Of the samples mapped to each class, the fraction that belong to it; 0 if none are."""
        return self._compute_tversky_index(1, 0)

    @cached_property
    def recall(self) -> Array:
        """Of the samples of each class, the fraction that are mapped to it."""
        return self._compute_tversky_index(0, 1)

    @cached_property
    def f1(self) -> Array:
        """The harmonic mean of the precision and recall of each class."""
        return self._compute_tversky_index(0.5, 0.5)

    @cached_property
    def iou(self) -> Array:
        """The intersection over union (Jaccard index) of each class and its mapped samples."""
        return self._compute_tversky_index(1, 1)

    @property
    def macro_f1(self) -> float:
        """The mean of `f1`."""
        return float(self.f1.mean())

    @property
    def mean_iou(self) -> float:
        """The mean of `iou` (mIoU)."""
        return float(self.iou.mean())

    @cached_property
    def confusion(self) -> Array:
        """The confusion matrix, of shape (k, k + 1). The last column is the unmatched label."""
        entries, class_count = self._table.entries, len(self.classes)
        mapped_entries = entries._replace(cols=self._map_columns(entries.cols))
        return _build_dense_result(mapped_entries, (class_count, class_count + 1), "confusion")

    @cached_property
    def _output_labels(self) -> Array:
        return append_unmatched_label(self._table.classes, self._ignore.labels)

    @cached_property
    def _cluster_index(self) -> LabelIndex:
        return LabelIndex(self._table.clusters, "the mapping")

    @property
    def unmatched_label(self) -> Any:
        """The label for samples of unmatched and noise clusters. It is never a class."""
        return self._output_labels.item(-1)

    def transform(self, y_pred: ArrayLike) -> Array:
        """Apply the mapping to `y_pred` of any shape. Unseen and missing clusters are unmatched.

        Examples
        --------
        >>> match([0, 0, 1], [5, 5, 6]).transform([[6, 5], [5, 9]]).tolist()
        [[1, 0], [0, -1]]
        """
        return self._relabel_samples(encode_labels(read_column(y_pred, Y_PRED)))

    def _relabel_samples(self, y_pred: EncodedLabels) -> Array:
        classes, output_labels = self._table.classes, self._output_labels
        cluster_indices = self._cluster_index.find_indices(y_pred.values, "y_pred")
        cols = np.full(y_pred.code_count, self._table.missing_column)  # also for unseen clusters
        np.copyto(cols[: len(cluster_indices)], cluster_indices, where=cluster_indices >= 0)
        class_indices = self._class_indices[cols]
        if output_labels.dtype != classes.dtype:  # widen the dtype only if a sample is unmatched
            is_unmatched = class_indices < 0
            has_unmatched = is_unmatched.any() and y_pred.map_codes(is_unmatched).any()
            output_labels = output_labels if has_unmatched else classes
        return y_pred.map_codes(output_labels[class_indices])  # -1 selects the unmatched label

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        names: Mapping[Any, object] | Sequence[object] | Array | None = None,
        colorbar: bool = True,
    ) -> "Axes":
        """Draw the contingency matrix as a heatmap, and return the Axes. Requires matplotlib.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw; by default, on a new figure. Heatmaps on a shared axis each show their
            own tick labels if those differ; ``layout="constrained"`` makes space for them.
            Clearing one resets the tick labels of the others, so clear all before you plot again.
        names : dict or sequence, optional
            A name for each class. A sequence is indexed by the integer class. A name of more than
            30 characters is truncated in the middle, and distinct names stay distinct. An axis
            shows as many names as fit. So ``set_xticklabels`` takes one label for each column
            before the first draw or layout, and one for each visible tick after it.
            ``set_xticks(range(n), names)`` always labels all columns.
        colorbar : bool
            Whether to draw the colorbar.
        """
        try:
            from ._display.heatmap import draw_heatmap
        except ImportError as error:
            raise ImportError("plot() requires matplotlib: pip install matplotlib") from error
        title = f"{'purity' if self._many_to_one else 'accuracy'} {self.accuracy:.4g}"
        return draw_heatmap(ax, self._table, self._class_indices, title, names, colorbar)

    def __repr__(self) -> str:
        fields = format_table_summary(self._table, self._ignore, self._noise)
        fields += ", many_to_one=True" if self._many_to_one else ""
        return f"Matching(accuracy={self.accuracy:.6g}, {fields})"

    def _repr_html_(self) -> str:
        scores = {
            "precision": self.precision,
            "recall": self.recall,
            "F1": self.f1,
            "IoU": self.iou,
        }
        return format_scores_html(
            repr(self), self._table, self._class_indices, self.support, scores
        )

    def __getstate__(self) -> dict[str, Any]:
        return serialize_table(self._table, self._ignore) | {
            "noise_label": list(self._noise.members),
            "many_to_one": self._many_to_one,
            # The assignment is stored, so that no later release breaks its ties differently.
            "class_of": self._class_indices[: self._table.missing_column].tolist(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        with translate_state_errors(state):
            table, ignore = deserialize_table(state)
            class_indices = read_indices(state, "class_of", -1, len(table.classes))
            check_state(
                len(class_indices) == len(table.clusters),
                f"class_of must have the length of clusters, {len(table.clusters)}, but has length "
                f"{len(class_indices)}",
            )
            noise = LabelSet(state["noise_label"], NOISE_LABEL)
            many_to_one = bool(state["many_to_one"])
        Matching.__init__(self, table, np.append(class_indices, -1), ignore, noise, many_to_one)
