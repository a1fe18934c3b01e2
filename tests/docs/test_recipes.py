"""The recipes, run verbatim on other labels and compared with independent results."""

import json

import numpy as np
import pytest
from recipe_runner import find_inline_code, run_recipe
from reference import find_optimum_by_brute_force, make_noisy_labels, score_with_scipy
from sklearn.metrics import balanced_accuracy_score, f1_score, jaccard_score

import clustermatch

with_seeds = pytest.mark.parametrize("seed", range(15))


@with_seeds
def test_foreground_iou_keeps_the_background_in_the_unions(seed):
    rng = np.random.default_rng(seed)
    y_true, y_pred = make_noisy_labels(rng, 200, *rng.integers(2, 7, 2), 0.8)
    namespace, _ = run_recipe("Foreground mIoU", y_true=y_true, y_pred=y_pred)
    objects, segments = ([x == i for i in np.unique(x)] for x in (y_true, y_pred))
    iou = [[(a & b).sum() / (a | b).sum() for b in segments] for a in objects[1:]]
    assert namespace["foreground_iou"] == pytest.approx(find_optimum_by_brute_force(iou) / len(iou))
    assert namespace["best_overlap"] == pytest.approx(np.mean([max(row) for row in iou]))


@with_seeds
def test_aligned_cluster_ids_form_a_permutation(seed):
    rng = np.random.default_rng(seed)
    old, logits = rng.integers(8, size=9), rng.random((9, 8))
    new = logits.argmax(axis=1)
    namespace, (aligned, _) = run_recipe(
        "Align cluster ids across epochs", old_ids=old, new_ids=new, cluster_count=8
    )
    assert sorted(namespace["permutation"]) == list(range(8))
    assert np.mean(aligned == old) == score_with_scipy(old, new)
    assert logits[:, namespace["order"]].argmax(axis=1).tolist() == aligned


@with_seeds
def test_known_classes_keep_their_own_ids(seed):
    y_true, y_pred = np.random.default_rng(seed).integers([6, 7], size=(150, 2)).T
    _, recall = run_recipe(
        "Known classes keep their own ids", y_true=y_true, y_pred=y_pred, known_classes=[0, 1]
    )
    table = np.array([[np.sum((y_true == i) & (y_pred == j)) for j in range(7)] for i in range(6)])
    correct_counts = np.array(recall) * table.sum(axis=1)
    assert correct_counts[:2] == pytest.approx(table.diagonal()[:2])
    assert correct_counts[2:].sum() == pytest.approx(find_optimum_by_brute_force(table[2:, 2:]))


@with_seeds
def test_scikit_learn_counts_the_unmatched_label_as_a_class(seed):
    y_true, y_pred = make_noisy_labels(np.random.default_rng(seed), 200, 4, 6, 0.5)
    sklearn_f1 = f1_score(y_true, clustermatch.best_map(y_true, y_pred), average="macro")
    assert clustermatch.match(y_true, y_pred).macro_f1 == pytest.approx(sklearn_f1 * 5 / 4)


def test_images_without_objects_are_skipped():
    images = [([0, 0], [5, 6]), ([0, 1], [5, 5]), ([1, 1], [5, 5])]
    actual = [
        run_recipe("Foreground mIoU", y_true=y_true, y_pred=y_pred)[0]["foreground_iou"]
        for y_true, y_pred in images
        if not eval(find_inline_code("not np.any"), {"np": np, "y_true": y_true})
    ]
    assert actual == [0.5, 1]


@pytest.mark.parametrize(
    ("y_true", "y_pred", "recall"),
    [([0, 1, 1], [0, 1, 2], [1, 0.5]), ([0, 2, 2], [0, 1, 0], [1, 0]), ([2, 3], [3, 2], [1, 1])],
)
def test_split_may_lack_new_or_known_classes(y_true, y_pred, recall):
    title = "Known classes keep their own ids"
    assert run_recipe(title, y_true=y_true, y_pred=y_pred, known_classes=[0, 1])[1] == recall


@pytest.mark.parametrize("label_type", [int, str])
def test_mapping_with_the_best_iou_can_be_saved(label_type):
    y_true, y_pred = (
        x.astype(label_type) for x in make_noisy_labels(np.random.default_rng(0), 200, 4, 5, 1)
    )
    table = clustermatch.Contingency().update(y_true, y_pred)
    namespace, _ = run_recipe("The matching with the best IoU", table=table)
    assert {type(label) for pair in namespace["mapping"].items() for label in pair} == {label_type}
    saved = {
        label_type(key): value
        for key, value in json.loads(json.dumps(namespace["mapping"])).items()
    }
    assert table.match(mapping=saved).iou.sum() == pytest.approx(
        find_optimum_by_brute_force(namespace["iou"])
    )


@pytest.mark.parametrize(
    ("old", "new", "aligned"),
    [
        ([-1, -1, 0, 1], [2, 2, 1, 0], [2, 2, 0, 1]),
        ([0, 0, 0, 1], [-1, -1, 2, 0], [-1, -1, 0, 1]),
        ([-1, -1], [2, 0], [2, 0]),
        ([0, 1], [-1, -1], [-1, -1]),
    ],
)
def test_aligning_cluster_ids_skips_unlabeled_samples(old, new, aligned):
    namespace, (actual, _) = run_recipe(
        "Align cluster ids across epochs",
        old_ids=np.array(old),
        new_ids=np.array(new),
        cluster_count=3,
    )
    assert (sorted(namespace["permutation"]), actual) == ([0, 1, 2], aligned)


@with_seeds
def test_mean_iou_can_include_absent_classes(seed):
    y_true, y_pred = make_noisy_labels(np.random.default_rng(seed), 200, 4, 6, 0.5)
    matching = clustermatch.match(y_true, y_pred)
    options = {"labels": range(7), "average": "macro", "zero_division": 0}
    expected = jaccard_score(y_true, matching.transform(y_pred), **options)
    assert eval(
        find_inline_code("matching.iou.sum() / class_count"),
        {"matching": matching, "class_count": 7},
    ) == pytest.approx(expected)


@with_seeds
def test_member_lists_convert_to_labels(seed):
    rng = np.random.default_rng(seed)
    classes, clusters = make_noisy_labels(rng, 60, 4, 5, 0.5)
    class_by_id = {item: classes[item] for item in rng.permutation(60)}
    communities = (set(np.flatnonzero(clusters == i)) for i in range(5))
    _, actual = run_recipe(
        "Member lists and dicts", class_by_id=class_by_id, communities=communities
    )
    assert actual == score_with_scipy(classes, clusters)


@with_seeds
@pytest.mark.parametrize("shape", [(4, 6), (6, 4)])
def test_mean_iou_can_include_extra_clusters(seed, shape):
    y_true, y_pred = make_noisy_labels(np.random.default_rng(seed), 200, *shape, 0.5)
    matching = clustermatch.match(y_true, y_pred)
    unused_classes = iter(range(shape[0], 6))
    lookup = [
        matching.mapping[i] if i in matching.mapping else next(unused_classes)
        for i in range(shape[1])
    ]
    expected = jaccard_score(y_true, np.take(lookup, y_pred), average="macro")
    expression = find_inline_code("matching.iou.sum() / max")
    assert eval(expression, {"matching": matching}) == pytest.approx(expected)


@with_seeds
def test_mean_class_accuracy_against_scikit_learn(seed):
    y_true, y_pred = make_noisy_labels(np.random.default_rng(seed), 200, 5, 4, 0.5)
    expected = balanced_accuracy_score(y_true, clustermatch.best_map(y_true, y_pred))
    assert run_recipe("Mean class accuracy", y_true=y_true, y_pred=y_pred)[1] == pytest.approx(
        expected
    )


@with_seeds
def test_unmatched_clusters_can_map_to_the_background(seed):
    y_true, y_pred = make_noisy_labels(np.random.default_rng(seed), 200, 4, 7, 0.5)
    table = clustermatch.Contingency().update(y_true, y_pred)
    _, (_, actual) = run_recipe(
        "Send unmatched clusters to the background", table=table, background=2
    )
    relabeled = clustermatch.best_map(y_true, y_pred)
    assert actual == np.mean(np.where(relabeled == -1, 2, relabeled) == y_true)
