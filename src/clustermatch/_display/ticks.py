"""The tick labels of one axis of a heatmap, which other subplots may share."""

import math
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axis import Ticker
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FixedLocator

from .formatting import format_labels

_MAX_LABEL_LENGTH = 30  # characters
_LINE_HEIGHT, _CHARACTER_WIDTH = 1.1, 0.75  # relative to the font size
_LITERAL_TEXT_STYLE: dict[str, Any] = {"parse_math": False, "usetex": False, "fontsize": "small"}
_LABEL_EDGES = {"x": ("labelbottom", "labeltop"), "y": ("labelleft", "labelright")}


class _LabelRecord(Artist):
    """Stores the full labels of an axis. It draws nothing, and clearing its Axes removes it."""

    def __init__(self, axis: Any, labels: list[str]) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.axis, self.labels = axis, labels


def label_axis(axis: Any, labels: list[str]) -> None:
    """Set the tick labels and limits of `axis`. Heatmaps that share it keep their own labels."""
    ax, axis_name = axis.axes, axis.axis_name
    ax.add_artist(_LabelRecord(axis, labels))
    records = [
        artist
        for shared_axis in _get_shared_axes(axis)
        for artist in shared_axis.axes.artists
        if isinstance(artist, _LabelRecord) and artist.axis is shared_axis
    ]
    labels_differ = any(record.labels != labels for record in records)
    limit = len(labels) - 0.5
    if labels_differ or isinstance(axis.get_major_locator(), _SubsamplingLocator):
        # The ticker belongs to another heatmap. Use a new one, and keep that heatmap in view.
        axis.major, limit = Ticker(), max(limit, *axis.get_view_interval())
    if labels_differ:
        for record in records:
            _show_tick_labels(record.axis)
    all_labels = [label for record in records for label in record.labels]
    display_strings = format_labels(all_labels, _MAX_LABEL_LENGTH)
    _set_ticks(axis, [display_strings[label] for label in labels])
    ax.set(**{"xlim": (-0.5, limit)} if axis_name == "x" else {"ylim": (limit, -0.5)})


def _get_shared_axes(axis: Any) -> list[Any]:
    """Return `axis` and each Axis that is shared with it."""
    ax, axis_name = axis.axes, axis.axis_name
    siblings = getattr(ax, f"get_shared_{axis_name}_axes")().get_siblings(ax)
    return [getattr(sibling, f"{axis_name}axis") for sibling in siblings]


def _show_tick_labels(axis: Any) -> None:
    """Show the tick labels that matplotlib hides on inner subplots, if the style enables them."""
    axis_name = axis.axis_name
    style: Any = rcParams
    edges = [edge for edge in _LABEL_EDGES[axis_name] if style[f"{axis_name}tick.{edge}"]]
    axis.set_tick_params(**dict.fromkeys(edges, True))


def _set_ticks(axis: Any, labels: list[str]) -> None:
    """Put one of `labels` at each integer position. Rotate column labels that would overlap."""
    font_size = FontProperties(size=_LITERAL_TEXT_STYLE["fontsize"]).get_size()
    label_width = _CHARACTER_WIDTH * font_size * (max(map(len, labels)) + 1)
    is_parallel = axis.axis_name == "x" and label_width * len(labels) < _get_length_in_points(axis)
    rotation = {"rotation": 90} if axis.axis_name == "x" and not is_parallel else {}
    tick_positions = np.arange(len(labels))
    for shared_axis in _get_shared_axes(axis):
        if shared_axis.major is axis.major:
            shared_axis.set_ticks(tick_positions, labels, **(_LITERAL_TEXT_STYLE | rotation))
    min_spacing = label_width if is_parallel else _LINE_HEIGHT * font_size
    locator = _SubsamplingLocator(tick_positions, min_spacing, axis.get_major_formatter())
    axis.set_major_locator(locator)


class _SubsamplingLocator(FixedLocator):
    """Keeps every n-th tick, so that ticks are `min_spacing` points apart at any figure size.

    `set_ticklabels` pairs its labels with `locs`. So `locs` holds the visible ticks, and stops
    changing once the user's labels have replaced `formatter`.
    """

    def __init__(self, tick_positions: Any, min_spacing: float, formatter: object) -> None:
        super().__init__(tick_positions)
        self.tick_positions, self.min_spacing = tick_positions, min_spacing
        self.formatter = formatter

    def __call__(self) -> Any:
        axis: Any = self.axis
        if axis.get_major_formatter() is self.formatter:
            points_per_unit = _get_length_in_points(axis) / np.ptp(axis.get_view_interval())
            visible_positions = self.tick_positions[
                :: math.ceil(self.min_spacing / points_per_unit)
            ]
            ticks = axis.get_major_ticks(len(visible_positions))
            for tick in ticks[
                len(self.locs) :
            ]:  # these were hidden when the user styled the others
                tick.label1.update_from(ticks[0].label1)
            self.locs: Any = visible_positions
        return self.locs


def _get_length_in_points(axis: Any) -> Any:
    box = axis.axes.bbox
    return max(box.width if axis.axis_name == "x" else box.height, 1) * 72 / axis.figure.dpi
