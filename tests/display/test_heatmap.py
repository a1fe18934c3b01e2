"""The cells, annotations, colorbar and class names of the heatmap."""

import sys

import numpy as np
import pytest
from display_helpers import MARKUP_LABELS
from matplotlib import pyplot
from reference import Y_PRED, Y_TRUE, make_noisy_labels

from clustermatch import Contingency, match


def test_matched_clusters_are_on_the_diagonal_and_unmatched_ones_follow():
    ax = pyplot.subplots()[1]
    matching = match(list("aaaabb"), [9, 9, 9, 5, 2, None], noise_label=np.nan)
    assert matching.plot(ax) is ax
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["9", "2", "5", "(missing)"]
    all_fractions, unmatched = (image.get_array().tolist() for image in ax.images)
    assert all_fractions == [[0.75, 0, 0.25, 0], [0, 0.5, 0, 0.5]]
    assert unmatched == [[None, None, 0.25, 0], [None, None, 0, 0.5]]


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (5000, 3), (100_000, 110_000)])
@pytest.mark.parametrize("options", [{}, {"many_to_one": True}, {"noise_label": range(3)}])
def test_heatmap_size_is_bounded(shape, options):
    ax = match(*make_noisy_labels(np.random.default_rng(0), 200_000, *shape, 0.3), **options).plot()
    fractions = ax.images[0].get_array()
    assert max(fractions.shape) <= 120
    assert np.allclose(fractions.sum(axis=1), 1)
    assert len(ax.get_xticks()) + len(ax.get_yticks()) <= 80
    assert len(ax.texts) <= 900


def get_annotations(ax):
    ax.figure.canvas.draw()
    return {text.get_position(): text.get_text() for text in ax.texts if text.get_text()}


def get_outlined_cells(ax):
    (boxes,) = ax.collections
    return sorted(tuple(path.vertices[:4].mean(axis=0)) for path in boxes.get_paths())


def test_each_cell_is_annotated_with_its_count():
    ax = Contingency.from_counts([[2, 30, 1], [17, 0, 4]]).match().plot()
    assert get_annotations(ax) == {
        (0, 0): "30",
        (1, 0): "2",
        (2, 0): "1",
        (1, 1): "17",
        (2, 1): "4",
    }
    assert (ax.get_title(), get_outlined_cells(ax)) == ("accuracy 0.8704", [(0, 0), (1, 1)])


def test_every_cluster_of_a_class_is_outlined():
    ax = Contingency.from_counts([[2, 30, 1], [17, 0, 4]]).match(many_to_one=True).plot()
    assert (ax.get_title(), get_outlined_cells(ax)) == ("purity 0.9444", [(0, 0), (1, 1), (2, 1)])


def test_annotations_appear_only_if_they_fit():
    ax = Contingency.from_counts(10**6 * (np.eye(10, dtype=int) * 11 + 1)).match().plot()
    for inches, expected in (16, "12000000"), (6, "57%"), (2.5, None), (16, "12000000"):
        ax.figure.set_size_inches(inches, inches)
        assert get_annotations(ax).get((0, 0)) == expected
        assert all(text.get_window_extent().width < ax.bbox.width / 10 for text in ax.texts)


def test_annotations_persist_after_a_new_layout():
    ax = match(Y_TRUE, Y_PRED).plot()
    pyplot.tight_layout()
    assert get_annotations(ax)[0, 0] == "3"


@pytest.mark.parametrize("kept_count", [0, 1])
def test_annotations_can_be_removed(kept_count, tmp_path):
    ax = match(Y_TRUE, Y_PRED).plot()
    for text in list(ax.texts)[kept_count:]:
        text.remove()
    ax.figure.savefig(tmp_path / "plot.png")
    assert list(get_annotations(ax).values()) == ["3"] * kept_count


@pytest.mark.parametrize(
    ("classes", "extra_cluster_count", "shape", "is_annotated"),
    [
        (30, 0, (30, 30), True),
        (31, 0, (31, 31), False),
        (100, 20, (100, 120), False),
        (101, 21, (100, 120), False),
    ],
)
def test_bin_and_annotation_limits(classes, extra_cluster_count, shape, is_annotated):
    y_true = [*range(classes)] * 2 + [0] * extra_cluster_count
    ax = match(y_true, [*range(classes), *range(classes + extra_cluster_count)]).plot()
    assert (ax.images[0].get_array().shape, bool(ax.texts)) == (shape, is_annotated)
    assert ("groups" in ax.get_xlabel()) == ("groups" in ax.get_ylabel()) == (classes > 100)


def test_colorbar_has_both_scales_or_is_absent():
    matching = match([0, 0, 0, 1], [0, 0, 2, 1])
    matched_image, unmatched_image = matching.plot().images
    assert unmatched_image.colorbar.ax in matched_image.colorbar.ax.child_axes
    assert unmatched_image.norm is matched_image.norm
    assert len(matching.plot(colorbar=False).figure.axes) == 1


@pytest.mark.parametrize("convert", [list, np.array, lambda x: dict(enumerate(x))])
def test_names_replace_the_class_labels(convert):
    ax = match([1, 3], [0, 1]).plot(names=convert(MARKUP_LABELS))
    ax.figure.canvas.draw()
    assert [tick.get_text() for tick in ax.get_yticklabels()] == [
        MARKUP_LABELS[1],
        MARKUP_LABELS[3],
    ]


def test_dict_of_names_may_omit_classes():
    ax = match(["a", "b"], [0, 1]).plot(names={"b": "bee"})
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["a", "bee"]


@pytest.mark.parametrize(
    ("classes", "names"),
    [([0, 2], ["a", "b"]), ([-1, 0], ["a", "b"]), (["x", "y"], ["a", "b"]), ([0, 1], {"a": 0})],
)
def test_names_that_cover_no_class_raise(classes, names):
    with pytest.raises(ValueError, match="names must cover the classes"):
        match(classes, [0, 1]).plot(names=names)


def test_missing_matplotlib_raises_with_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "clustermatch._display.heatmap", raising=False)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        match(Y_TRUE, Y_PRED).plot()
