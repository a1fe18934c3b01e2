"""Draw a table and its assignment as a heatmap of bounded size. Only `plot` imports this."""

from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import PowerNorm

from .._table.contingency_table import ContingencyTable
from .._utils.arrays import Array, sum_by_group
from .._utils.coo import CooMatrix
from .formatting import format_count
from .ticks import label_axis

_MAX_BINS = 100  # above this, adjacent classes or clusters share a row or column
_MAX_UNMATCHED_BINS = 20
_MAX_ANNOTATED_BINS = 30  # rows or columns, for the cells to show their counts
_CELL_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def draw_heatmap(
    ax: Axes | None,
    table: ContingencyTable,
    class_indices: Array,
    title: str,
    names: Any,
    colorbar: bool,
) -> Axes:
    """Draw the row-normalized `table`: matched clusters in blue, then unmatched ones in orange."""
    class_names = _look_up_class_names(table.classes.tolist(), names)
    rows, cols, counts = table.entries
    cluster_sizes = sum_by_group(cols, counts, len(class_indices))
    order = np.lexsort((-cluster_sizes, class_indices))  # by class, then by descending size
    order = order[cluster_sizes[order] > 0]
    matched_cols, unmatched_cols = order[class_indices[order] >= 0], order[class_indices[order] < 0]
    row_bins = _assign_bins(len(table.classes), _MAX_BINS)
    column_bins = np.full(len(class_indices), -1)
    column_bins[matched_cols] = np.arange(len(matched_cols))
    matched_row_bins = row_bins[class_indices[matched_cols]]
    if len(matched_cols) > _MAX_BINS:  # bin the clusters like their classes, to keep the diagonal
        column_bins[matched_cols] = np.unique(matched_row_bins, return_inverse=True)[1]
    first_unmatched_bin = column_bins.max() + 1
    unmatched_bins = _assign_bins(len(unmatched_cols), _MAX_UNMATCHED_BINS)
    column_bins[unmatched_cols] = first_unmatched_bin + unmatched_bins
    shape = int(row_bins.max()) + 1, int(column_bins.max()) + 1
    matrix = CooMatrix(row_bins[rows], column_bins[cols], counts).to_dense(shape)
    fractions = (matrix / matrix.sum(axis=1, keepdims=True)).astype(np.float64)

    if ax is None:
        ax = pyplot.subplots(figsize=(7.5, 6), layout="tight")[1]
    _draw_cells(ax, fractions, first_unmatched_bin, colorbar)
    matched_cells = np.unique(np.stack([column_bins[matched_cols], matched_row_bins], 1), axis=0)
    outlines, line_width = matched_cells[:, None] + _CELL_CORNERS, min(1.2, 40 / max(shape))
    ax.add_collection(PolyCollection(outlines, fc="none", ec="k", lw=line_width))
    if max(shape) <= _MAX_ANNOTATED_BINS:
        ax.add_artist(_CellAnnotations(ax, matrix, fractions))

    cluster_names = [*table.clusters.tolist(), "(missing)"]
    label_axis(ax.yaxis, _format_bin_labels(row_bins, class_names, np.arange(len(row_bins))))
    label_axis(ax.xaxis, _format_bin_labels(column_bins, cluster_names, order))
    xlabel, ylabel = "cluster", "class"
    xlabel += f" (orange: {len(unmatched_cols):,} unmatched)" if len(unmatched_cols) else ""
    xlabel += ", in groups" if shape[1] < len(order) else ""
    ylabel += f" ({len(row_bins):,}, in {shape[0]} groups)" if shape[0] < len(row_bins) else ""
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    ax.grid(False)
    return ax


def _draw_cells(ax: Axes, fractions: Array, first_unmatched_bin: int, colorbar: bool) -> None:
    """Color the cells, in orange from `first_unmatched_bin` on. The colorbar has both scales."""
    norm = PowerNorm(0.5, 0, 1)  # a square-root scale keeps small fractions visible
    image = ax.imshow(fractions, "Blues", norm, aspect="auto", interpolation="nearest")
    bar = None
    if colorbar:
        bar = ax.figure.colorbar(image, ax=ax, label="fraction of the class", aspect=14)
    if first_unmatched_bin < fractions.shape[1]:
        is_matched = np.indices(fractions.shape)[1] < first_unmatched_bin
        unmatched = np.ma.masked_where(is_matched, fractions)
        overlay = ax.imshow(unmatched, "Oranges", norm, aspect="auto", interpolation="nearest")
        ax.axvline(first_unmatched_bin - 0.5, color="darkorange")
        if bar:
            right_half = bar.ax.inset_axes((0.5, 0, 0.5, 1), frame_on=False, zorder=2)
            ax.figure.colorbar(overlay, cax=right_half, ticks=[])


class _CellAnnotations(Artist):
    """Shows the counts if all fit, or else the percentages. The cell size is known at draw time."""

    def __init__(self, ax: Axes, matrix: Array, fractions: Array) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.ax, self.texts = ax, []
        for row, col in np.argwhere(matrix):
            color = "white" if fractions[row, col] > 0.4 else "black"
            style: Any = {"ha": "center", "va": "center", "size": "x-small", "in_layout": False}
            text = ax.text(col, row, format_count(matrix.item(row, col)), c=color, **style)
            self.texts.append(text)
        percentages = [f"{x:.0%}" if x > 0.005 else "" for x in fractions[matrix != 0]]
        counts = [text.get_text() for text in self.texts]
        self.alternatives = counts, percentages, [""] * len(percentages)

    def draw(self, renderer: Any) -> None:
        max_size = np.ptp(self.ax.transData.transform(_CELL_CORNERS), axis=0) * 0.95
        visible_texts = [text for text in self.texts if text.axes]  # the user may have removed some
        for strings in self.alternatives:
            for text, string in zip(self.texts, strings, strict=True):
                text.set_text(string)
            if all((x.get_window_extent(renderer).size <= max_size).all() for x in visible_texts):
                return


def _look_up_class_names(classes: list[Any], names: Any) -> list[Any]:
    """Look up `classes` in `names`, which is a sequence, or a dict that may omit some."""
    if names is None:
        return classes
    if hasattr(names, "keys"):
        if any(label in names for label in classes):
            return [names.get(label, label) for label in classes]
    elif not isinstance(names, str) and all(label in range(len(names)) for label in classes):
        return [names[int(label)] for label in classes]
    raise ValueError(
        f"names must cover the classes, {classes[0]!r:.60} to {classes[-1]!r:.60}, but the given "
        f"{type(names).__name__} does not; pass a dict from class to "
        "name, or a sequence that the classes can index"
    )


def _assign_bins(item_count: int, max_bins: int) -> Array:
    return np.arange(item_count, dtype=np.int64) * min(item_count, max_bins) // max(item_count, 1)


def _format_bin_labels(bins: Array, labels: list[Any], order: Array) -> list[str]:
    """Label each bin with its first label in `order`."""
    _, first_indices, sizes = np.unique(bins[order], return_index=True, return_counts=True)
    names = [str(labels[index]) for index in order[first_indices]]
    return [f"{name}, …" if size > 1 else name for name, size in zip(names, sizes, strict=True)]
