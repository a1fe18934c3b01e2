"""Format labels, counts and options as strings of bounded length."""

from collections import defaultdict
from collections.abc import Iterable

from .._inputs.label_set import LabelSet
from .._table.contingency_table import ContingencyTable

_CONTEXT_LENGTH = 4  # characters shown before the position at which two long labels differ


def format_labels(labels: Iterable[object], max_length: int = 60) -> dict[str, str]:
    """Map `str(label)` to a display string for each of `labels`. Distinct labels stay distinct.

    A long label is truncated in the middle. If that makes several equal, each keeps the position
    of their first difference instead. Any that are still equal get a numeric suffix.
    """
    labels_by_truncation = defaultdict(list)
    for label in sorted(set(map(str, labels))):
        labels_by_truncation[_truncate_middle(label, max_length)].append(label)
    display_strings, used_strings = {}, set()
    for truncation, group in labels_by_truncation.items():
        truncations = _truncate_at_difference(group, max_length) if len(group) > 1 else [truncation]
        for label, text in zip(group, map(_escape_control_characters, truncations), strict=True):
            display_string, suffix = text, 1
            while display_string in used_strings:
                suffix += 1
                display_string = f"{text} ({suffix})"
            display_strings[label] = display_string
            used_strings.add(display_string)
    return display_strings


def _truncate_at_difference(texts: list[str], max_length: int) -> list[str]:
    """Truncate the sorted `texts` to their start, their first difference and their end."""
    first, last, head_length = texts[0], texts[-1], max_length // 4
    prefix_length = next((i for i, char in enumerate(first) if char != last[i]), len(first))
    start, tail_length = prefix_length - _CONTEXT_LENGTH, max_length - head_length - 1
    return [f"{text[:head_length]}…{_truncate_middle(text[start:], tail_length)}" for text in texts]


def _truncate_middle(text: str, max_length: int) -> str:
    if len(text) <= max_length:
        return text
    return f"{text[: max_length // 2]}…{text[1 - max_length // 2 :]}"


def _escape_control_characters(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def format_count(count: float) -> str:
    return f"{count:.6g}" if isinstance(count, float) else str(count)


def format_label_set(label_set: LabelSet) -> str:
    labels = label_set.members
    literals = ["nan" if label is None else repr(label) for label in labels[:4]]
    display_strings = format_labels(literals, 30)
    items = [display_strings[literal] for literal in literals]
    if len(labels) > 4:
        items.append(f"… {len(labels) - 4} more")
    text = ", ".join(items) or "None"
    return f"[{text}]" if len(items) > 1 else text


def format_table_summary(table: ContingencyTable, *options: LabelSet) -> str:
    """Format the sizes of `table` and the non-empty `options` as the fields of a `repr`."""
    fields = [
        f"total={format_count(table.entries.counts.sum())}",
        f"classes={len(table.classes)}",
        f"clusters={len(table.clusters)}",
    ]
    return ", ".join(fields + [f"{x.name}={format_label_set(x)}" for x in options if x.members])
