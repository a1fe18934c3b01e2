"""`Matching`: the per-class scores, the mapping and `transform`."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from reference import (
    RELABELED,
    Y_PRED,
    Y_TRUE,
    make_noisy_labels,
)
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix

from clustermatch import Contingency, best_map, match
from clustermatch._utils.coo import CooMatrix


def test_memory_is_proportional_to_the_entries(get_peak_memory):
    y_true, y_pred = make_noisy_labels(np.random.default_rng(0), 300_000, 100_000, 100_000, 0.5)
    matching = match(y_true, y_pred)
    assert len(matching.f1) == len(matching.iou) > 90_000
    assert len(matching._repr_html_()) < 30_000
    for name in "confusion", "counts":
        with pytest.raises(ValueError, match=rf"{name} is limited to 2\*\*29"):
            getattr(matching, name)
    assert get_peak_memory() < 100e6


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "options", [{}, {"many_to_one": True}, {"noise_label": 1}, {"ignore_label": 0}]
)
def test_per_class_scores_against_scikit_learn(seed, options):
    rng = np.random.default_rng(seed)
    y_true, y_pred = make_noisy_labels(rng, 90, *rng.integers(3, 10, 2), 1)
    weights = rng.random(90) if seed % 2 else np.ones(90, int)
    matching = match(y_true, y_pred, sample_weight=weights, **options)
    relabeled = best_map(y_true, y_pred, sample_weight=weights, **options)
    assert np.array_equal(matching.transform(y_pred), relabeled)
    assert [matching.mapping.get(cluster, -1) for cluster in y_pred] == relabeled.tolist()

    is_kept = y_true != options.get("ignore_label")
    pair, classes = (y_true[is_kept], relabeled[is_kept]), np.unique(y_true[is_kept])
    common = {"labels": classes, "sample_weight": weights[is_kept], "zero_division": 0}
    expected = dict(
        zip(
            ["precision", "recall", "f1", "support"],
            metrics.precision_recall_fscore_support(*pair, average=None, **common),
            strict=True,
        ),
        classes=classes,
        iou=metrics.jaccard_score(*pair, average=None, **common),
        macro_f1=metrics.f1_score(*pair, average="macro", **common),
        mean_iou=metrics.jaccard_score(*pair, average="macro", **common),
        accuracy=metrics.accuracy_score(*pair, sample_weight=weights[is_kept]),
        confusion=metrics.confusion_matrix(
            *pair, labels=[*classes, -1], sample_weight=weights[is_kept]
        )[:-1],
    )
    for name, value in expected.items():
        assert getattr(matching, name) == pytest.approx(value), name


def test_new_classes_are_scored_under_the_same_matching():
    assert match([0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 0, 0, 1, 1, 1, 0, 0, 2]).recall[2] == 1 / 3


def test_transform_applies_the_mapping():
    matching = match(np.array([1, 1, 2], np.uint8), np.array([200, 200, 7], np.uint8))
    assert matching.transform([[7, 200], [456, -56]]).tolist() == [[2, 1], [-1, -1]]
    assert matching.transform(np.array([7.0, 1e20])).tolist() == [2, -1]
    assert matching.transform([7, 200]).dtype == np.uint8
    assert matching.transform(np.empty((0, 5))).shape == (0, 5)
    large_ids = match([0, 1], [2**53, 2**53 + 1])
    assert large_ids.transform(np.array([2**53 + 1, 2**63], np.uint64)).tolist() == [1, -1]
    assert match([0], ["ab"]).transform(np.array(["a", "ab", "abc"])).tolist() == [-1, 0, -1]
    with pytest.raises(TypeError, match=r"y_pred must have the label type.*numbers.*got strings"):
        matching.transform(["7"])
    with pytest.raises(ValueError, match="scores"):
        matching.transform([0.5])


@pytest.mark.parametrize("options", [{}, {"ignore_label": 9}, {"noise_label": np.nan}])
def test_transform_leaves_a_missing_cluster_unmatched(options):
    matching = match([1, 2], [7, 8], **options)
    assert matching.transform([7, None, 8]).tolist() == [1, -1, 2]
    assert matching.transform(np.ma.array([8, 8], mask=[1, 0])).tolist() == [-1, 2]
    assert matching.transform([None]).tolist() == [-1]


def test_error_message_shows_only_labels_that_occur():
    with pytest.raises(TypeError, match=r"the mapping, which holds strings \('a'\), but got num"):
        match([0], ["a"]).transform([10, 2])
    with pytest.raises(TypeError, match=r"y_true, which holds numbers \(2\)"):
        match([10, 2], [0, 1], ignore_label="a")


def test_matching_is_immutable():
    matching = match(Y_TRUE, Y_PRED)
    for name in "accuracy", "mapping", "other":
        with pytest.raises(AttributeError, match="immutable"):
            setattr(matching, name, 1)
        with pytest.raises(AttributeError, match="immutable"):
            delattr(matching, name)
    for name in (
        "classes",
        "support",
        "precision",
        "recall",
        "f1",
        "iou",
        "confusion",
        "clusters",
        "counts",
    ):
        with pytest.raises(ValueError, match="read-only"):
            getattr(matching, name)[0] = 0
    matching.transform(Y_PRED)[:] = 0
    assert matching.mapping == {0: 3, 1: 0, 2: 2, 3: 1}


def test_mapping_is_a_json_serializable_dict():
    mapping = match(np.array(["a", "b"]), np.array([4, 5], np.uint8)).mapping
    assert json.dumps(mapping) == '{"4": "a", "5": "b"}'
    assert type(mapping) is dict


def test_modifying_the_mapping_changes_nothing_else():
    matching = match(Y_TRUE, Y_PRED)
    matching.mapping.clear()
    assert (matching.accuracy, matching.transform(Y_PRED).tolist()) == (10 / 12, RELABELED)
    assert pickle.loads(pickle.dumps(matching)).mapping == {0: 3, 1: 0, 2: 2, 3: 1}


def test_clusters_and_counts_against_scikit_learn():
    y_true, y_pred = make_noisy_labels(np.random.default_rng(0), 500, 6, 9, 2)
    matching = match(y_true, y_pred * 3, noise_label=3, ignore_label=0)
    assert matching.clusters.tolist() == list(range(0, 27, 3))
    assert np.array_equal(matching.counts, contingency_matrix(y_true, y_pred)[1:])
    matching = match([0, 0, 1, 2], ["b", None, "a", None], noise_label=np.nan)
    assert matching.counts.tolist() == [[0, 1], [1, 0], [0, 0]]
    assert matching.support.tolist() == [2, 1, 1]


@pytest.mark.parametrize("seed", range(20))
def test_explicit_mapping_against_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y_true, y_pred = make_noisy_labels(rng, 200, 5, 8, 2)
    mapping = {cluster: rng.integers(7) for cluster in rng.permutation(10)[:7]}
    relabeled = [mapping.get(x, -1) if x != 2 and mapping.get(x, 9) < 5 else -1 for x in y_pred]
    direct = match(y_true, y_pred, mapping=mapping, noise_label=2)
    batched = Contingency().update(y_true, y_pred).match(mapping=mapping, noise_label=2)
    for matching in direct, batched, pickle.loads(pickle.dumps(direct)):
        assert matching.transform(y_pred).tolist() == relabeled
        assert matching.accuracy == metrics.accuracy_score(y_true, relabeled)
        expected = metrics.f1_score(
            y_true, relabeled, labels=range(5), average=None, zero_division=0
        )
        assert matching.f1 == pytest.approx(expected)
        assert matching.mapping == {x: y for x, y in zip(y_pred, relabeled, strict=True) if y >= 0}


def test_explicit_mapping_is_not_completed():
    assert match(Y_TRUE, Y_PRED, mapping={}).accuracy == 0
    assert match(Y_TRUE, Y_PRED, mapping={1: None, None: 0, 2.0: 2}).mapping == {2: 2}
    assert match(["a", "b"], ["x", "y"], mapping=pd.Series({"x": "b"})).mapping == {"x": "b"}
    assert match([0, 1], [5, None], mapping={None: 1}, noise_label=np.nan).accuracy == 0


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"1": 0}, "key of mapping must.*y_pred, which holds numbers.*got strings.*JSON"),
        ({1: "0"}, "value of mapping must.*y_true, which holds numbers.*got strings.*JSON"),
        ({1: 0, "2": 2}, "key of mapping must.* mixes"),
        ({1: [0, 1]}, "single label"),
        ([0, 1], "mapping must be a dict"),
    ],
)
def test_invalid_mappings_raise(mapping, message):
    with pytest.raises(TypeError, match=message):
        match(Y_TRUE, Y_PRED, mapping=mapping)


def test_mapping_and_many_to_one_are_mutually_exclusive():
    with pytest.raises(ValueError, match="mapping and many_to_one"):
        match(Y_TRUE, Y_PRED, mapping={}, many_to_one=True)


def test_dense_result_size_limit(monkeypatch):
    monkeypatch.setattr(
        CooMatrix, "to_dense", lambda _, shape: np.broadcast_to(0, shape)
    )  # saves 4 GiB
    ids = np.arange(2**15 + 1)
    assert match(ids[:-1] % 2**14, ids[:-1]).counts.shape == (2**14, 2**15)
    with pytest.raises(ValueError, match="is limited to 2"):
        _ = match(ids % 2**14, ids).counts
