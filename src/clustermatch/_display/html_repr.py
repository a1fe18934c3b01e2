"""Format the per-class scores as an HTML table of bounded size, for notebooks."""

from html import escape

import numpy as np

from .._table.contingency_table import ContingencyTable
from .._utils.arrays import Array
from .formatting import format_count, format_labels

_MAX_ROWS = 20
_CELL_STYLE = "padding:.2em .7em;white-space:pre;text-align:"
# Semi-transparent colors over the notebook's own text and background suit light and dark themes.
_HEADER_STYLE = "border-bottom:1px solid rgba(128,128,128,.5);"
_FOOTER_STYLE = _HEADER_STYLE.replace("bottom", "top") + "font-weight:bold;"
_BAR_STYLE = (
    "background:linear-gradient(90deg,rgba(66,133,244,.35) {0:.0%},transparent {0:.0%})"
    " center/90% 80% no-repeat;min-width:4em;"
)


def format_scores_html(
    title: str,
    table: ContingencyTable,
    class_indices: Array,
    support: Array,
    scores: dict[str, Array],
) -> str:
    """Tabulate the per-class `scores`. Above `_MAX_ROWS` classes, show those of lowest F1."""
    class_count = len(table.classes)
    visible_rows, notes = np.arange(class_count), []
    if class_count > _MAX_ROWS:
        visible_rows = np.lexsort((-support, scores["F1"]))[:_MAX_ROWS]
        notes.append(f"The {_MAX_ROWS} of {class_count:,} classes with the lowest F1.")
    class_indices = class_indices[: table.missing_column]
    if unmatched_count := np.count_nonzero(class_indices < 0):
        notes.append(f"Clusters with no class: {unmatched_count:,}.")
    rows = [_format_row("th", ["class", "cluster", "support", *scores], _HEADER_STYLE)]
    clusters_by_row = [table.clusters[class_indices == index] for index in visible_rows]
    class_names = format_labels(table.classes[visible_rows].tolist())
    cluster_names = format_labels(x for clusters in clusters_by_row for x in clusters[:3].tolist())
    for index, clusters in zip(visible_rows, clusters_by_row, strict=True):
        cluster_text = "(none)"
        if len(clusters):
            cluster_text = ", ".join(cluster_names[str(x)] for x in clusters[:3].tolist())
        cluster_text += f" and {len(clusters) - 3:,} more" if len(clusters) > 3 else ""
        class_name = class_names[str(table.classes.item(index))]
        texts = [class_name, cluster_text, format_count(support.item(index))]
        rows.append(_format_row("td", [*texts, *(float(x[index]) for x in scores.values())]))
    means = [float(values.mean()) for values in scores.values()]
    footer = _format_row("td", ["mean of all", "", "", *means], _FOOTER_STYLE)
    return (  # the CSS classes stop MathJax from typesetting a label such as $x$
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(title)}<br/>{" ".join(notes)}</p>'
        f'<table style="border-collapse:collapse;color:inherit"><thead>{rows[0]}</thead>'
        f"<tbody>{''.join(rows[1:])}</tbody><tfoot>{footer}</tfoot></table></div>"
    )


def _format_row(tag: str, values: list[str | float], style: str = "") -> str:
    cells = []
    for index, value in enumerate(values):
        text = escape(value) if isinstance(value, str) else f"{value:.3f}"
        bar_style = "" if isinstance(value, str) else _BAR_STYLE.format(value)
        alignment = "left" if index < 2 else "right"
        cells.append(f'<{tag} style="{style}{bar_style}{_CELL_STYLE}{alignment}">{text}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"
