"""The scoring functions: worked examples, bugs of other implementations, and the options."""

import numpy as np
import pytest
from reference import RELABELED, Y_PRED, Y_TRUE, get_scores, make_noisy_labels, score_with_scipy
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import make_scorer
from sklearn.metrics.cluster import contingency_matrix
from sklearn.model_selection import GridSearchCV

from clustermatch import accuracy, best_map, error_rate, match


def parse_labels(text):
    return [int(word) if word[-1].isdigit() else word for word in text.split()]


def test_twelve_samples():
    assert accuracy(Y_TRUE, Y_PRED) == 10 / 12
    assert error_rate(Y_TRUE, Y_PRED) == 2 / 12
    assert best_map(Y_TRUE, Y_PRED).tolist() == RELABELED
    assert type(accuracy(Y_TRUE, Y_PRED)) is type(error_rate(Y_TRUE, Y_PRED)) is float


@pytest.mark.parametrize("shape", [(1440,), (1440, 1)])
def test_twenty_objects_with_72_views(shape):
    y_true = np.repeat(np.arange(1, 21, dtype=np.uint8), 72).reshape(shape)
    ids = np.array([3, *(i for i in range(20) if i not in (3, 14)), 14])
    y_pred = np.repeat(ids, 72)
    relabeled = best_map(y_true, y_pred)
    assert relabeled.dtype == np.uint8
    assert np.array_equal(relabeled, y_true)

    perturbed = y_pred.copy()
    perturbed[::40] = (perturbed[::40] + 1) % 20
    assert error_rate(y_true, perturbed) == 36 / 1440
    assert error_rate(y_true, y_pred % 15) == 5 * 72 / 1440
    forty_clusters = y_pred + 20 * (np.arange(1440) % 72 < 10)
    assert error_rate(y_true, forty_clusters) == 20 * 10 / 1440
    assert (best_map(y_true, forty_clusters) == -1).sum() == 200


@pytest.mark.parametrize(
    ("y_true", "y_pred", "options", "expected_accuracy", "relabeled"),
    [
        ("1 1 1 2 2 2", "7 7 8 9 9 9", {}, 5 / 6, "1 1 -1 2 2 2"),
        ("1 2 3 0 0 0", "0 0 0 0 0 0", {}, 1 / 2, "0 0 0 0 0 0"),
        ("0 0 1 1 2 2", "-2 -2 1 1 0 0", {}, 1, "0 0 1 1 2 2"),
        ("0 0 0 1 1 1", "1 1 1 0 0 1", {}, 5 / 6, "0 0 0 1 1 0"),
        ("0 0 1 1 2 2", "1 1 2 2 0 0", {}, 1, "0 0 1 1 2 2"),
        ("B B NK NK T T", "2 2 0 1 1 1", {}, 5 / 6, "B B NK T T T"),
        ("0 0 0 0 1 1 1 1", "0 0 1 1 2 2 3 3", {}, 1 / 2, None),
        ("0 0 0 0 1 1 1 1", "0 0 1 1 2 2 3 3", {"many_to_one": True}, 1, "0 0 0 0 1 1 1 1"),
        ("0 0 0 1 1 1 2 2 2", "0 0 0 1 1 1 0 0 2", {}, 7 / 9, "0 0 0 1 1 1 0 0 2"),
        ("0 0 1 1 0 0 1 1", "0 0 1 1 1 1 0 0", {}, 1 / 2, None),
        ("0 0 1 1 1 2 2", "0 0 1 1 0 -1 -1", {}, 6 / 7, "0 0 1 1 0 2 2"),
        ("0 0 1 1 1 2 2", "0 0 1 1 0 -1 -1", {"noise_label": -1}, 4 / 7, "0 0 1 1 0 -1 -1"),
        ("0 0 1 255 255 255", "0 0 1 1 1 1", {}, 5 / 6, "0 0 255 255 255 255"),
        ("0 0 1 255 255 255", "0 0 1 1 1 1", {"ignore_label": 255}, 1, "0 0 1 1 1 1"),
        ("1000000 1000000 7 7", "0 0 1 1", {}, 1, "1000000 1000000 7 7"),
        ("0 0 0 0 0 1", "4 4 4 4 5 4", {}, 4 / 6, "0 0 0 0 1 0"),  # a pair with no common sample
        ("b a c", "0 0 0", {"many_to_one": True}, 1 / 3, "a a a"),
        ("0 1", "3 3", {"noise_label": 3}, 0, "-1 -1"),
        ("0 0 9", "3 3 4", {"ignore_label": 9}, 1, "0 0 -1"),
        ("0 0 1 2", "3 3 4 5", {"noise_label": {4, 5, 6}, "many_to_one": True}, 0.5, "0 0 -1 -1"),
    ],
)
@pytest.mark.parametrize("container", [list, np.array])
def test_known_answers(y_true, y_pred, options, expected_accuracy, relabeled, container):
    true_labels, pred_labels = container(parse_labels(y_true)), container(parse_labels(y_pred))
    assert (
        accuracy(true_labels, pred_labels, **options)
        == match(true_labels, pred_labels, **options).accuracy
        == expected_accuracy
    )
    assert error_rate(true_labels, pred_labels, **options) == pytest.approx(1 - expected_accuracy)
    if relabeled:
        assert best_map(true_labels, pred_labels, **options).tolist() == parse_labels(relabeled)
    assert (list(true_labels), list(pred_labels)) == (parse_labels(y_true), parse_labels(y_pred))


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_labels_at_the_limits_of_every_integer_dtype(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    for ids in [0, 16], [low, high], [low, low + 9], [high - 9, high], [high - 9, high - 1]:
        y_true = np.repeat(np.array(ids, dtype), 2)
        assert accuracy(y_true, y_true[::-1]) == 1
        assert best_map(y_true, y_true[::-1]).tolist() == y_true.tolist()


@pytest.mark.parametrize(
    ("classes", "ignore", "label", "dtype"),
    [
        (np.array([0, 255], "u1"), None, -1, "i2"),
        (np.array([0, 5], "u4"), None, -1, "i8"),
        (np.array([0, 2**63 - 1], "u8"), None, -1, "i8"),
        (np.array([0, 2**64 - 1], "u8"), None, 2**64 - 2, "u8"),
        (np.array([0, 2**70], object), None, -1, object),
        (np.array([-2, -1], "i1"), -3, -4, "i1"),
        (np.array([0, 1], "i1"), range(-128, 0), -129, "i2"),
        (np.array([False, True]), None, -1, "i1"),
        (np.array([-1, 1], "f4"), None, -2, "f4"),
        (np.array(["a", "b"]), None, "unmatched", "U9"),
        (np.array(["a", "unmatched"]), "unmatched_", "unmatched__", "U11"),
        (np.array([b"a", b"b"]), None, b"unmatched", "S9"),
        (np.array(["a", "b"], object), None, "unmatched", object),
    ],
)
def test_unmatched_label_and_dtype(classes, ignore, label, dtype):
    y_true = classes[[0, 0, 1, 1, 1]]
    relabeled = best_map(y_true, [0, 0, 2, 2, 5], ignore_label=ignore)
    assert relabeled.tolist() == [*y_true.tolist()[:4], label]
    assert relabeled.dtype == dtype
    assert match(y_true, [0, 0, 2, 2, 5], ignore_label=ignore).unmatched_label == label
    assert best_map(y_true, [0, 0, 2, 2, 2], ignore_label=ignore).dtype == classes.dtype


@pytest.mark.parametrize("seed", range(30))
def test_options_are_equivalent_to_editing_the_samples(seed):
    rng = np.random.default_rng(seed)
    y_true, y_pred = make_noisy_labels(rng, 80, *rng.integers(3, 9, 2), 1)
    assert np.mean(best_map(y_true, y_pred) == y_true) == accuracy(y_true, y_pred)

    weights = rng.integers(0, 4, 80)
    repeated = match(y_true.repeat(weights), y_pred.repeat(weights))
    for weight_dtype in int, np.uint8, float, np.float16, object:
        weighted = match(y_true, y_pred, sample_weight=weights.astype(weight_dtype))
        assert (get_scores(weighted), weighted.mapping) == (get_scores(repeated), repeated.mapping)

    is_kept = y_true > 1
    dropped = get_scores(match(y_true[is_kept], y_pred[is_kept]))
    assert get_scores(match(y_true, y_pred, sample_weight=is_kept)) == dropped
    for ignore in [0, 1], (1.0, 0, -7), {0, 1}, range(2), np.arange(2):
        assert get_scores(match(y_true, y_pred, ignore_label=ignore)) == dropped

    is_not_noise = y_pred != 0
    expected = score_with_scipy(y_true[is_not_noise], y_pred[is_not_noise]) * is_not_noise.mean()
    assert accuracy(y_true, y_pred, noise_label=np.int8(0)) == pytest.approx(expected)
    purity = contingency_matrix(y_true, y_pred).max(axis=0).sum() / 80
    assert accuracy(y_true, y_pred, many_to_one=True) == purity


def test_options_do_not_overflow_or_round():
    assert accuracy(np.array([255, 255, 0], "u1"), [0, 1, 2], ignore_label=-1) == 2 / 3
    large_labels = np.array([2**53, 2**53 + 1, 2**53 + 1], "u8")
    assert match(large_labels, [0, 1, 2], ignore_label=float(2**53)).classes.tolist() == [2**53 + 1]


@pytest.mark.parametrize(("dtype", "start"), [("f2", 2**11), ("f4", 2**24), ("f8", 2**53)])
@pytest.mark.parametrize("sign", [1, -1])
def test_options_apply_where_floats_skip_integers(dtype, start, sign):
    ids = [sign * (start + step) for step in (0, 2, 4, 6, 8)]
    floats = np.array(ids, dtype)
    for label in ids:
        assert set(match(floats, ids, ignore_label=label).classes.tolist()) == set(ids) - {label}
        assert set(match(ids, floats, noise_label=label).mapping) == set(ids) - {label}


def test_fractional_weights_stay_in_range():
    weights = np.random.default_rng(0).random(1000) ** 9
    ids = np.arange(1000) % 37
    assert accuracy(ids, ids, sample_weight=weights) == 1
    assert error_rate(ids, ids, sample_weight=weights) == 0
    assert error_rate([0, 1], [0, 0], sample_weight=[1, 1e-30]) == 1e-30


def test_scorer_in_a_grid_search():
    points, y_true = make_blobs(150, centers=[[0, 0], [9, 9], [0, 9]], random_state=0)
    search = GridSearchCV(
        KMeans(n_init=3, random_state=0), {"n_clusters": [2, 3, 6]}, scoring=make_scorer(accuracy)
    ).fit(points, y_true)
    assert search.best_params_ == {"n_clusters": 3}
    assert search.best_score_ == 1
