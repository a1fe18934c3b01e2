"""Labels and options are displayed literally, and distinct labels stay distinct."""

import itertools

import numpy as np
import pytest
from display_helpers import MARKUP_LABELS, get_tick_labels, parse_table_body
from matplotlib import pyplot
from reference import Y_PRED, Y_TRUE

from clustermatch import Contingency, match


def test_repr_shows_the_sizes_and_options():
    assert (
        repr(match(Y_TRUE, Y_PRED))
        == "Matching(accuracy=0.833333, total=12, classes=4, clusters=4)"
    )
    text = repr(
        match(Y_TRUE, Y_PRED, ignore_label=range(3, 999), noise_label=np.nan, many_to_one=1)
    )
    assert text.endswith(
        "ignore_label=[3, 4, 5, 6, … 992 more], noise_label=nan, many_to_one=True)"
    )
    table = Contingency(ignore_label="?")
    assert repr(table) == "Contingency(total=0, classes=0, clusters=0, ignore_label='?')"


def test_labels_are_displayed_literally():
    matching = match(MARKUP_LABELS, MARKUP_LABELS, ignore_label="<script>")
    assert [row[:2] for row in parse_table_body(matching)] == [
        [label, label] for label in MARKUP_LABELS
    ]
    assert "<script>" not in matching._repr_html_()
    ax = matching.plot()
    ax.figure.canvas.draw()
    for ticks in ax.get_xticklabels(), ax.get_yticklabels():
        assert [tick.get_text() for tick in ticks] == MARKUP_LABELS
        assert not any(tick.get_parse_math() for tick in ticks)


@pytest.mark.parametrize(
    "labels",
    [
        ["x" * n for n in (30, 31, 60, 61, 62, 200, 201)],
        [("-" * 80).join(["", *parts, ""]) for parts in itertools.product("ab", repeat=3)],
        ["a\n", "a\\n", "a\\n (2)"],
        [10**90 + i * 10**45 for i in range(3)],
    ],
    ids=["lengths", "several differences", "escapes", "numbers"],
)
def test_distinct_labels_stay_distinct(labels):
    matching = match(labels, labels)
    ax = matching.plot(pyplot.subplots(figsize=(12, 12))[1])
    classes, clusters, *_ = zip(*parse_table_body(matching), strict=True)
    for names, max_length in (get_tick_labels(ax.xaxis), 34), (classes, 64), (clusters, 64):
        assert len(set(names)) == len(labels)
        assert max(map(len, names)) <= max_length


@pytest.mark.parametrize("step", [1, -1])
def test_long_labels_that_are_prefixes_stay_distinct(step):
    # Many pairs, so that no order of a set puts each shorter name first by chance.
    names = [f"{i:02}" * 10 + "y" * length for i in range(16) for length in (40, 39)][::step]
    ax = match(range(32), range(32)).plot(pyplot.subplots(figsize=(12, 12))[1], names=names)
    assert len(set(get_tick_labels(ax.yaxis))) == 32
