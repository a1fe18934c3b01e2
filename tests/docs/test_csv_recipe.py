"""The recipes for CSV files and for pairing by id, on files as users save them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from recipe_runner import find_inline_code, get_recipe_statements, run_recipe, score_by_id
from reference import make_noisy_labels, score_with_scipy

from clustermatch import accuracy, match

TITLE, FILES = "Labels from CSV files", ("true.csv", "pred.csv")
Y_TRUE, Y_PRED = make_noisy_labels(np.random.default_rng(0), 60, 4, 5, 0.5)
EXPECTED_ACCURACY = score_with_scipy(Y_TRUE, Y_PRED)
PERMUTATION = np.random.default_rng(0).permutation(60)
DAYS = pd.date_range("2024", periods=60)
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
    "a Series": (pd.Series.to_csv, "pd.read_csv(name, index_col=0"),
    "no header": (lambda x, name: x.to_csv(name, header=False), "pd.read_csv(name, header=None, i"),
}
WITHOUT_IDS = {
    "only labels": (lambda x, name: x.to_csv(name, index=False), "pd.read_csv(name, **"),
    "savetxt": (lambda x, name: np.savetxt(name, x), "pd.read_csv(name, header=None, **"),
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
    namespace = {"pd": pd}
    define_options, read_files = get_recipe_statements(TITLE)[3:5]
    exec(define_options, namespace)
    if start is None:
        exec(read_files, namespace)
        return {"y_true": namespace["y_true"], "y_pred": namespace["y_pred"]}
    y_true, y_pred = (eval(find_inline_code(start), namespace | {"name": name}) for name in FILES)
    return {"y_true": y_true, "y_pred": y_pred}


def score_unchanged(series):
    return run_recipe(TITLE, skipped_lines=5, **series)[1]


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
def test_samples_without_a_prediction_are_dropped_or_count_as_incorrect(layout, ids, labels):
    kept_indices = PERMUTATION[:45]
    series = round_trip_files(
        layout, pd.Series(Y_TRUE, IDS[ids]), pd.Series(labels, IDS[ids]).iloc[kept_indices]
    )
    with pytest.raises(ValueError, match="one value for each sample"):
        score_unchanged(series)
    expected = score_with_scipy(Y_TRUE[kept_indices], Y_PRED[kept_indices])
    assert score_by_id(**series, only_shared=True) == expected
    assert score_by_id(**series) == pytest.approx(expected * 45 / 60)


@pytest.mark.parametrize(
    "convert", [str, "{:05}".format, "{}.0".format, float], ids=["7", "00007", "7.0", "float"]
)
@pytest.mark.parametrize("index_type", [pd.Index, pd.CategoricalIndex])
def test_digit_strings_and_floats_pair_with_integer_ids(convert, index_type):
    kept_indices = PERMUTATION[:45]
    expected = score_with_scipy(Y_TRUE[kept_indices], Y_PRED[kept_indices])
    indexes = pd.Index(IDS["sparse"]), index_type(list(map(convert, IDS["sparse"])))
    for true_index, pred_index in indexes, indexes[::-1]:
        y_true, y_pred = pd.Series(Y_TRUE, true_index), pd.Series(Y_PRED, pred_index)
        assert score_by_id(y_true, y_pred.iloc[PERMUTATION]) == EXPECTED_ACCURACY
        assert score_by_id(y_true, y_pred.iloc[kept_indices], only_shared=True) == expected


@pytest.mark.parametrize("first_id", [2**60, 2**63 - 30, 2**63, 2**100])
def test_large_ids_pair_with_their_strings(first_id):
    ids = pd.Index([first_id + i for i in range(60)])
    y_true, y_pred = pd.Series(Y_TRUE, ids), pd.Series(Y_PRED, ids.astype(str)).iloc[PERMUTATION]
    if ids.dtype == object:
        y_true = eval(find_inline_code("x.set_axis"), {"x": y_true})
    assert score_by_id(y_true, y_pred) == EXPECTED_ACCURACY
    assert score_by_id(y_true, y_pred.sort_index()[:20], only_shared=True) == score_with_scipy(
        Y_TRUE[:20], Y_PRED[:20]
    )


@pytest.mark.parametrize("ids", [DAYS, DAYS.date, [Path("images", f"{i}.png") for i in range(60)]])
def test_other_ids_pair_with_their_strings_after_conversion(ids):
    y_pred = pd.Series(Y_PRED, ids).iloc[PERMUTATION]
    series = round_trip_files("a Series", y_pred, y_pred) | {"y_true": pd.Series(Y_TRUE, ids)}
    series = {key: eval(find_inline_code("x.set_axis"), {"x": x}) for key, x in series.items()}
    assert score_by_id(**series) == EXPECTED_ACCURACY


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "savetxt"])
def test_classes_named_like_missing_values_are_kept(layout):
    labels = pd.Series(["NA", "None", "null", None, "EU"])
    series = round_trip_files(layout, labels, pd.Series(range(5)))
    assert match(**series, ignore_label=np.nan).classes.tolist() == ["EU", "NA", "None", "null"]


def test_missing_labels_from_savetxt_stay_missing():
    series = round_trip_files("savetxt", pd.Series([1, np.nan, 2]), pd.Series(range(3)))
    assert match(**series, ignore_label=np.nan).classes.tolist() == [1, 2]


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
