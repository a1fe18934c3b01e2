"""The tick labels of the heatmap, also on shared axes."""

import itertools

import pytest
from display_helpers import get_tick_labels
from matplotlib import pyplot
from reference import Y_PRED, Y_TRUE

from clustermatch import match

INVALID_MATH_LABELS = [f"${i:02}{{$" for i in range(45)]  # parsing one as mathtext would raise


@pytest.mark.parametrize("style", ["default", "classic"])
def test_axis_limits_fit_the_cells(style):
    with pyplot.style.context(style):
        ax = match(Y_TRUE, [*Y_PRED[:-1], 9]).plot()
        ax.figure.canvas.draw()
        assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 4.5), (3.5, -0.5))


@pytest.mark.parametrize("has_axes", [False, True])
def test_all_tick_labels_that_fit_are_shown(has_axes):
    ax = match(INVALID_MATH_LABELS, INVALID_MATH_LABELS).plot(
        pyplot.subplots(figsize=(12, 12))[1] if has_axes else None
    )
    for inches, stride in (12, 1), (6, 2), (12, 1):
        ax.figure.set_size_inches(inches, inches)
        ax.figure.canvas.draw()
        for ticks in ax.get_xticklabels(), ax.get_yticklabels():
            assert [tick.get_text() for tick in ticks] == INVALID_MATH_LABELS[::stride]
            boxes = [tick.get_window_extent() for tick in ticks]
            assert not any(one.overlaps(other) for one, other in itertools.pairwise(boxes))


def get_labels_by_position(axis):
    names = get_tick_labels(axis)
    return dict(zip(axis.get_ticklocs(), names, strict=True))


def are_labels_aligned(axis, names):
    visible_labels = get_labels_by_position(axis)
    return (
        len(visible_labels) >= min(len(names), 8)
        and visible_labels.items() <= dict(enumerate(names)).items()
    )


@pytest.mark.parametrize("subplot", range(4))
def test_shared_axes_show_tick_labels_at_the_outer_edge(subplot):
    axes = pyplot.subplots(2, 2, sharex=True, sharey=True, figsize=(9, 8))[1]
    match(INVALID_MATH_LABELS, INVALID_MATH_LABELS).plot(axes.flat[subplot])
    assert are_labels_aligned(axes[0, 0].yaxis, INVALID_MATH_LABELS)
    assert are_labels_aligned(axes[1, 1].xaxis, INVALID_MATH_LABELS)
    assert {tick.get_rotation() for tick in axes[1, 1].get_xticklabels()} == {90}
    assert axes[0, 1].get_xticklabels() == axes[0, 1].get_yticklabels() == []


def test_heatmaps_on_a_shared_axis_keep_their_own_tick_labels():
    axes = pyplot.subplots(1, 3, sharex=True, sharey=True, figsize=(12, 4))[1]
    for ax, y_pred in zip(axes, ["xxyz", "qqpp", "rrrr"], strict=True):
        match(list("aabb"), list(y_pred)).plot(ax)
    visible_labels = [list(get_labels_by_position(ax.xaxis).values()) for ax in axes]
    assert (sorted(visible_labels[0]), visible_labels[1:]) == (list("xyz"), [list("qp"), ["r"]])
    assert get_labels_by_position(axes[0].yaxis) == {0: "a", 1: "b"}
    assert (axes[0].get_xlim(), axes[0].get_ylim()) == ((-0.5, 2.5), (1.5, -0.5))


def make_shared_axes(axis_name, subplots):
    """Return each Axis of a row or column of subplots, starting with the labeled one."""
    if axis_name == "y":
        return [ax.yaxis for ax in pyplot.subplots(1, subplots, sharey=True, figsize=(12, 4))[1]]
    return [ax.xaxis for ax in pyplot.subplots(subplots, sharex=True, figsize=(6, 12))[1][::-1]]


@pytest.mark.parametrize("axis_name", "xy")
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
@pytest.mark.parametrize(
    ("subplots", "expected"),
    [
        (["abc", "bc", "abc"], ["abc", "bc", "abc"]),
        (["abc", "abc", "ab"], ["abc", "abc", "ab"]),
        (["abc", "abc", "abc"], ["abc", "", ""]),
        (["abc", "", "bc"], ["abc", "", "bc"]),  # the middle subplot is not a heatmap
    ],
)
def test_subplots_show_their_own_tick_labels_if_those_differ(axis_name, order, subplots, expected):
    axes = make_shared_axes(axis_name, 3)
    for subplot in order:
        if labels := list(subplots[subplot]):
            match(labels, labels).plot(axes[subplot].axes)
    assert ["".join(get_tick_labels(axis)) for axis in axes] == expected


def test_restyled_subplot_keeps_its_tick_labels():
    axes = make_shared_axes("y", 2)
    for axis, labels in zip(axes, [["a", "b"], ["c", "d"]], strict=True):
        match(labels, labels).plot(axis.axes)
        axis.set_ticks([0, 1], [label.upper() for label in labels])
    assert list(map(get_tick_labels, axes)) == [["A", "B"], ["C", "D"]]


@pytest.mark.parametrize("axis_name", "xy")
def test_restyling_a_subplot_does_not_affect_another_with_equal_labels(axis_name):
    axes = make_shared_axes(axis_name, 2)
    for axis in axes:
        match(["a", "b"], ["a", "b"]).plot(axis.axes)
    axes[1].set_ticks([0, 1], ["A", "B"])
    assert get_tick_labels(axes[0]) == ["a", "b"]


def test_equal_labels_in_a_different_order_are_both_shown():
    axes = make_shared_axes("x", 2)
    for axis, y_pred in zip(axes[::-1], [[0, 1, 2], [2, 0, 1]], strict=True):
        match(list("abc"), y_pred).plot(axis.axes)
    assert list(map(get_tick_labels, axes[::-1])) == [list("012"), list("201")]


def test_clearing_a_subplot_discards_its_tick_labels():
    axes = make_shared_axes("y", 2)
    match(["old"], [0]).plot(axes[0].axes)
    axes[0].axes.clear()
    for axis in axes:
        match(["a", "b"], [0, 1]).plot(axis.axes)
    assert list(map(get_tick_labels, axes)) == [["a", "b"], []]


def test_style_without_tick_labels_shows_none():
    with pyplot.rc_context({"ytick.labelleft": False}):
        axes = make_shared_axes("y", 2)
        for axis, label in zip(axes, "ab", strict=True):
            match([label], [0]).plot(axis.axes)
    assert list(map(get_tick_labels, axes)) == [[], []]


T_CELLS = [f"central memory CD{n}-positive, alpha-beta T cell" for n in (4, 8)]


def test_truncated_labels_show_their_first_difference():
    ax = match(T_CELLS, T_CELLS).plot()
    for axis in ax.xaxis, ax.yaxis:
        assert get_tick_labels(axis) == [f"central…y CD{n}-posit…eta T cell" for n in (4, 8)]
    axes = make_shared_axes("y", 2)
    for axis, name in zip(axes, T_CELLS, strict=True):
        match([name], [0]).plot(axis.axes)
    assert list(map(get_tick_labels, axes)) == [
        ["central memory …ha-beta T cell"],
        ["central…y CD8-posit…eta T cell"],
    ]


def test_classes_with_the_same_name_keep_it():
    ax = match([0, 1], [0, 1]).plot(names=["crane", "crane"])
    assert get_tick_labels(ax.yaxis) == ["crane", "crane"]


@pytest.mark.parametrize("is_drawn", [False, True])
def test_set_xticklabels_takes_one_label_for_each_visible_tick(is_drawn):
    ax = match(INVALID_MATH_LABELS, INVALID_MATH_LABELS).plot(pyplot.subplots(figsize=(5, 5))[1])
    label_count = len(get_tick_labels(ax.xaxis)) if is_drawn else len(INVALID_MATH_LABELS)
    assert (label_count < len(INVALID_MATH_LABELS)) == is_drawn
    ax.set_xticklabels(range(label_count))
    assert get_tick_labels(ax.xaxis) == list(map(str, range(label_count)))


@pytest.mark.parametrize("hidden", ["xtick.labelbottom", "ytick.labelleft"])
def test_hidden_tick_labels_can_be_shown_later(hidden):
    with pyplot.rc_context({hidden: False}):
        ax = match(INVALID_MATH_LABELS, INVALID_MATH_LABELS).plot()
    assert not (ax.get_xticklabels() and ax.get_yticklabels())
    ax.tick_params(labelbottom=True, labelleft=True)
    assert are_labels_aligned(ax.xaxis, INVALID_MATH_LABELS)
    assert are_labels_aligned(ax.yaxis, INVALID_MATH_LABELS)


RESTYLINGS = {
    "labels": lambda axis: axis.set_ticklabels(axis.get_ticklabels(), rotation=45),
    "ticks": lambda axis: axis.set_ticks(axis.get_ticklocs(), axis.get_ticklabels(), rotation=45),
    "every name": lambda axis: axis.set_ticklabels(INVALID_MATH_LABELS, rotation=45),
    "setp": lambda axis: pyplot.setp(axis.get_ticklabels(), rotation=45),
    "parameters": lambda axis: axis.set_tick_params(labelrotation=45),
}


@pytest.mark.parametrize("restyling", RESTYLINGS)
def test_subsampled_tick_labels_can_be_restyled(restyling):
    ax = match(INVALID_MATH_LABELS, INVALID_MATH_LABELS).plot()
    for axis in ax.xaxis, ax.yaxis:
        RESTYLINGS[restyling](axis)
    for inches in 6, 12, 4:
        ax.figure.set_size_inches(inches, inches)
        for axis in ax.xaxis, ax.yaxis:
            assert are_labels_aligned(axis, INVALID_MATH_LABELS)
            assert {tick.get_rotation() for tick in axis.get_ticklabels()} == {45}
