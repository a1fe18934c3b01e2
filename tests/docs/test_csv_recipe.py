"""The recipes for CSV files and for pairing by id, on files as users save them."""

import numpy as np
import pandas as pd
import pytest
from recipe_runner import find_inline_code, get_recipe_statements, run_recipe, score_by_id
from reference import make_noisy_labels, score_with_scipy

from clustermatch import accuracy

TITLE, FILES = "Labels from CSV files", ("true.csv", "pred.csv")
Y_TRUE, Y_PRED = make_noisy_labels(np.random.default_rng(0), 60, 4, 5, 0.5)
EXPECTED_ACCURACY = score_with_scipy(Y_TRUE, Y_PRED)
PERMUTATION = np.random.default_rng(0).permutation(60)
IDS = {
    "names": [f"item {i}" for i in range(60)],
    "from 0": range(60),
    "sparse": PERMUTATION * 7 + 1,
}


def save_as_frame(labels, name, **options):
    labels.rename_axis("id").reset_index().to_csv(name, **options)


# How a Series is saved, and a prefix of the recipe's code to read it (None: the first example).
WITH_IDS = {
    "id and label": (lambda x, name: save_as_frame(x, name, index=False), None),
    "row numbers too": (save_as_frame, None),
    "ids last": (lambda x, name: save_as_frame(x, name, columns=["label", "id"]), None),
    "a Series": (pd.Series.to_csv, "pd.read_csv(name, index_col=0)"),
    "no header": (lambda x, name: x.to_csv(name, header=False), "pd.read_csv(name, header=None, i"),
}
WITHOUT_IDS = {
    "only labels": (lambda x, name: x.to_csv(name, index=False), "pd.read_csv(name)"),
    "savetxt": (lambda x, name: np.savetxt(name, x), "pd.read_csv(name, header=None)"),
}
LAYOUTS = WITH_IDS | WITHOUT_IDS


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_files(layout, *series):
    for labels, name in zip(series, FILES, strict=True):
        LAYOUTS[layout][0](labels.rename("label"), name)


def round_trip_files(layout, *series):
    save_files(layout, *series)
    start = LAYOUTS[layout][1]
    if start is None:
        namespace = {"pd": pd}
        exec(get_recipe_statements(TITLE)[3], namespace)
        return {"y_true": namespace["y_true"], "y_pred": namespace["y_pred"]}
    y_true, y_pred = (eval(find_inline_code(start), {"pd": pd, "name": name}) for name in FILES)
    return {"y_true": y_true, "y_pred": y_pred}


def score_unchanged(series):
    return run_recipe(TITLE, skipped_lines=4, **series)[1]


def score_by_position(series):
    return eval(find_inline_code("accuracy(y_true, y_pred."), {"accuracy": accuracy, **series})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("ids", IDS)
def test_files_in_the_same_order_pair_by_position(layout, ids):
    series = round_trip_files(layout, pd.Series(Y_TRUE, IDS[ids]), pd.Series(Y_PRED, IDS[ids]))
    assert score_unchanged(series) == EXPECTED_ACCURACY


@pytest.mark.parametrize("layout", WITH_IDS)
@pytest.mark.parametrize("ids", IDS)
def test_permuted_ids_raise_and_pair_by_id(layout, ids):
    series = round_trip_files(
        layout, pd.Series(Y_TRUE, IDS[ids]), pd.Series(Y_PRED, IDS[ids]).iloc[PERMUTATION]
    )
    with pytest.raises(ValueError, match="misaligned"):
        score_unchanged(series)
    assert score_by_id(**series) == EXPECTED_ACCURACY


@pytest.mark.parametrize("layout", WITH_IDS)
def test_row_numbers_after_a_shuffle_or_split_pair_by_position(layout):
    series = round_trip_files(layout, pd.Series(Y_TRUE, PERMUTATION), pd.Series(Y_PRED))
    with pytest.raises(ValueError, match="misaligned"):
        score_unchanged(series)
    assert score_by_position(series) == EXPECTED_ACCURACY
    series = round_trip_files(layout, pd.Series(Y_TRUE, PERMUTATION * 2), pd.Series(Y_PRED))
    assert score_by_position(series) == EXPECTED_ACCURACY
    if series["y_true"].index.name is None:
        assert score_unchanged(series) == EXPECTED_ACCURACY
    else:  # the header "id" says that the numbers identify the samples
        with pytest.raises(ValueError, match="misaligned"):
            score_unchanged(series)
    with pytest.raises(AssertionError, match="ids that the other lacks"):
        score_by_id(**series)


@pytest.mark.parametrize("layout", WITH_IDS)
@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("labels", [Y_PRED, Y_PRED + 2**60, np.array(list("abcde"))[Y_PRED]])
def test_samples_without_a_prediction_count_as_incorrect(layout, ids, labels):
    kept_indices = PERMUTATION[:45]
    series = round_trip_files(
        layout, pd.Series(Y_TRUE, IDS[ids]), pd.Series(labels, IDS[ids]).iloc[kept_indices]
    )
    with pytest.raises(ValueError, match="one value for each sample"):
        score_unchanged(series)
    assert score_by_id(**series) == pytest.approx(
        score_with_scipy(Y_TRUE[kept_indices], Y_PRED[kept_indices]) * 45 / 60
    )


@pytest.mark.parametrize("layout", WITH_IDS)
@pytest.mark.parametrize("ids", IDS)
def test_predictions_without_a_true_label_are_not_scored(layout, ids):
    kept_indices = PERMUTATION[:45]
    series = round_trip_files(
        layout, pd.Series(Y_TRUE, IDS[ids]).iloc[kept_indices], pd.Series(Y_PRED, IDS[ids])
    )
    assert score_by_id(**series) == score_with_scipy(Y_TRUE[kept_indices], Y_PRED[kept_indices])


@pytest.mark.parametrize(
    ("ids", "error"),
    [(["u.png", "v.png"], "no id"), (["u", "v.png"], "lacks"), (["u", "u"], "dupl")],
)
def test_differently_spelled_or_duplicate_ids_raise(ids, error):
    series = round_trip_files("a Series", pd.Series([0, 1], ["u", "v"]), pd.Series([5, 6], ids))
    with pytest.raises(AssertionError, match=error):
        score_by_id(**series)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_first_example_is_correct_or_raises_on_every_layout(layout):
    save_files(layout, pd.Series(Y_TRUE, IDS["names"]), pd.Series(Y_PRED, IDS["names"]))
    if LAYOUTS[layout][1] is None:
        assert run_recipe(TITLE, skipped_lines=3, pd=pd)[1] == EXPECTED_ACCURACY
    else:
        with pytest.raises(ValueError, match="id"):
            run_recipe(TITLE, skipped_lines=3, pd=pd)
