"""`from_counts` reads contingency matrices as users create and save them."""

import io

import numpy as np
import pandas as pd
import pytest
from reference import count_pairs, get_stored_entries
from scipy.stats.contingency import crosstab

from clustermatch import Contingency

from_counts = Contingency.from_counts
Y_TRUE, Y_PRED = pd.Series(list("aaabbbccc")), pd.Series(list("xxyyyzzzx"))


def round_trip_csv(frame, **options):
    return pd.read_csv(io.StringIO(frame.to_csv()), **options)


@pytest.mark.parametrize("label_type", [int, str])
def test_pandas_crosstab_keeps_its_labels(label_type):
    y_true, y_pred = np.array([[1, 1, 2, 3], [1, 1, 5, 2]]).astype(label_type)
    frame = pd.crosstab(y_true, y_pred)
    assert get_stored_entries(from_counts(frame)) == count_pairs(y_true, y_pred)
    assert get_stored_entries(from_counts(frame, classes=list("abc"))) == count_pairs(
        list("aabc"), y_pred
    )
    assert get_stored_entries(from_counts(frame, clusters=list("abc"))) == count_pairs(
        y_true, list("aacb")
    )


@pytest.mark.parametrize("sparse", [False, True])
def test_scipy_crosstab_keeps_its_labels(sparse):
    y_true, y_pred = list("aabc"), [7, 7, 5, 7]
    assert get_stored_entries(from_counts(crosstab(y_true, y_pred, sparse=sparse))) == count_pairs(
        y_true, y_pred
    )
    with pytest.raises(ValueError, match="2-D matrix"):
        from_counts(crosstab(y_true, y_pred, y_pred))


EDITS = {
    "as made": lambda x: x,
    "rounded percentages": lambda x: (x / x.max(axis=None) * 100).round(1),
    "sorted": lambda x: x.sort_index().sort_index(axis=1),
    "reversed": lambda x: x.iloc[::-1, ::-1],
    "from CSV": round_trip_csv,
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("name", ["All", "Total", "Grand Total", "Sum"])
@pytest.mark.parametrize("normalize", [False, "all", "index", "columns"])
def test_margin_is_detected_by_its_name(edit, name, normalize):
    frame = pd.crosstab(Y_TRUE, Y_PRED, margins=True, margins_name=name, normalize=normalize)
    with pytest.raises(ValueError, match=rf"margins \('{name}'\).*margins=False"):
        from_counts(EDITS[edit](frame))


@pytest.mark.parametrize(
    "name",
    ["Totals", "total", "SUM", " All ", "Sum\t", "grand total", "Row Totals", "column_sum"],
)
def test_other_spellings_of_a_margin_are_detected(name):
    frame = pd.DataFrame([[8, 2], [1, 9], [9, 11]], ["a", "b", name])
    for container in frame, frame.T.rename_axis("true"), frame.reset_index():
        with pytest.raises(ValueError, match="has margins"):
            from_counts(container)
    assert from_counts(frame, frame.index).match().support.sum() == 40


def test_total_in_only_the_last_row_is_a_class():
    frame = pd.DataFrame([[3, 0, 1], [0, 3, 1], [3, 3, 2]], list("abc"), list("abc"))
    assert from_counts(frame).match().accuracy == from_counts(frame.T).match().accuracy == 8 / 16


@pytest.mark.parametrize("y_true", [[1, 1, 2, 3], list("aabc"), list("aaaa")])
@pytest.mark.parametrize("name", ["All", "Gesamt", "ALL"])
def test_totals_in_the_last_row_and_column_are_margins_by_any_name(y_true, name):
    frame = pd.crosstab(np.array(y_true), np.array(list("xxyz")), margins=True, margins_name=name)
    for labels in {}, {"classes": range(len(frame))}:
        with pytest.raises(ValueError, match="margins=False"):
            from_counts(frame, **labels)


@pytest.mark.parametrize("name", ["ALL", "all", "Total knee replacement", "Sums", "Row", "b"])
@pytest.mark.parametrize("counts", [[[3, 1], [0, 2]], [[1, 1], [1, 1]]])
def test_labels_that_only_resemble_margins_are_accepted(name, counts):
    matching = from_counts(pd.DataFrame(counts, ["AB", name], ["AB", name])).match()
    assert (matching.classes.tolist(), matching.counts.tolist()) == (["AB", name], counts)


def test_explicit_labels_are_not_margins():
    frame = pd.DataFrame([[3, 1], [0, 2]], ["Sum", "Total"], ["All", "x"])
    assert from_counts(frame, frame.index, frame.columns).match().accuracy == 5 / 6
    assert from_counts(frame.set_axis([0, 1], axis=1), frame.index).match().accuracy == 5 / 6


@pytest.mark.parametrize("convert", [round_trip_csv, pd.DataFrame.reset_index])
def test_first_column_of_strings_is_the_classes(convert):
    frame = convert(pd.crosstab(Y_TRUE, Y_PRED))
    for order in frame, frame[::-1]:
        assert get_stored_entries(from_counts(order)) == count_pairs(Y_TRUE, Y_PRED)
    assert from_counts(frame, [1, 2, 3], [4, 5, 6]).match().mapping == {4: 1, 5: 2, 6: 3}


def test_first_column_of_strings_may_start_with_a_missing_class():
    frame = pd.DataFrame({"true": [None, "a", "b"], "x": [0, 3, 0], "y": [0, 1, 2]})
    assert get_stored_entries(from_counts(frame)) == {("a", "x"): 3, ("a", "y"): 1, ("b", "y"): 2}


def test_other_column_of_strings_raises_with_its_header():
    frame = pd.crosstab(Y_TRUE, Y_PRED).reset_index(names="true")
    for other in frame.iloc[:, ::-1], frame.rename_axis("id"):
        with pytest.raises(ValueError, match="column 'true' may hold the classes"):
            from_counts(other)
        corrected = from_counts(other.drop(columns="true"), classes=other["true"])
        assert get_stored_entries(corrected) == count_pairs(Y_TRUE, Y_PRED)


@pytest.mark.parametrize(
    ("name", "y_pred"),
    [("true", [0, 1, 1]), ("true", [0, 1, None]), ("row_0", "xyy"), (None, "xyy"), ("t", "xyy")],
)
def test_first_column_of_numeric_classes_raises(name, y_pred):
    frame = pd.crosstab(np.array([100, 200, 200]), pd.Series(list(y_pred)), dropna=False)
    frame = round_trip_csv(frame.rename_axis(name))
    header = name or "Unnamed: 0"
    with pytest.raises(ValueError, match=f"column '{header}' may hold the classes"):
        from_counts(frame)
    corrected = from_counts(frame.drop(columns=header), classes=frame[header])
    assert corrected.match(noise_label=np.nan).support.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("index", "columns"),
    [
        (None, [0, 1, 2]),
        (None, ["-1", "0", "1.0"]),
        (None, [False, True, 1e20]),
        (None, [0, 1, np.nan]),
        (None, ["0", "1", "null"]),
        (None, pd.Index([0, 1, None], "Int64")),
        (["a", "b"], ["noise", "0", "1"]),
        (pd.Index([0, 1], name="true"), ["noise", "0", "1"]),
    ],
)
def test_frame_of_only_counts_is_accepted(index, columns):
    frame = pd.DataFrame([[1, 5, 0], [2, 0, 4]], index, columns)
    matching = from_counts(frame).match(noise_label=np.nan)
    last_is_missing = pd.isna(columns[-1]) or columns[-1] == "null"
    assert matching.support.tolist() == [6, 6]
    assert matching.accuracy == (7 if last_is_missing else 9) / 12
    assert from_counts(frame.iloc[:, :2]).match().accuracy == 7 / 8
    assert from_counts(frame.iloc[:, :1]).match().accuracy == 2 / 3


@pytest.mark.parametrize("columns", ["xyz", ["0", "1", "noise"], ["noise", "other", "0"]])
@pytest.mark.parametrize("index", [None, [7, 3]])
def test_word_headers_require_an_index_or_explicit_labels(columns, index):
    frame = pd.DataFrame([[1, 5, 0], [2, 0, 4]], index, list(columns))
    with pytest.raises(ValueError, match="If all columns hold counts, pass clusters"):
        from_counts(frame)
    for table in (
        from_counts(frame, clusters=frame.columns),
        from_counts(frame, classes=[8, 9]),
        from_counts(frame.rename_axis("true")),
    ):
        assert table.match().accuracy == 9 / 12
    assert from_counts(frame.iloc[:, :1]).match().accuracy == 2 / 3  # one column is counts


@pytest.mark.parametrize("order", [["true", "x", "y"], ["x", "y", "true"]])
@pytest.mark.parametrize("convert", [pd.DataFrame.reset_index, round_trip_csv])
def test_numeric_classes_with_word_headers_raise(order, convert):
    y_true = pd.Series([100, 100, 200, 200, 200], name="true")
    frame = convert(pd.crosstab(y_true, pd.Series(list("xxyyx"))))[order]
    with pytest.raises(ValueError, match="such column from the frame, and pass it as classes"):
        from_counts(frame)
    corrected = from_counts(frame.drop(columns="true"), classes=frame["true"])
    assert get_stored_entries(corrected) == count_pairs(y_true, list("xxyyx"))


@pytest.mark.parametrize("y_true", [[0, 0, 1, 1], list("aabb")])
@pytest.mark.parametrize("y_pred", [[0, 1, 0, 1], list("xyxy")])
def test_long_format_raises_and_hints_at_update(y_true, y_pred):
    complete_frame = pd.DataFrame({"t": y_true, "p": y_pred, "n": [8, 2, 0, 10]})
    for frame in complete_frame, complete_frame[complete_frame.n > 0]:
        with pytest.raises(ValueError, match=r"update\(\) as y_true, y_pred and sample_weight"):
            from_counts(frame)
        corrected = Contingency().update(frame.t, frame.p, sample_weight=frame.n)
        assert corrected.match().accuracy == 0.9


@pytest.mark.parametrize("first", ["true", "", "Unnamed: 0", "index"])
def test_class_column_raises_even_with_explicit_classes(first):
    frame = pd.DataFrame({first: [100, 200], "0": [5, 0], "1": [1, 2]})
    with pytest.raises(ValueError, match="may hold the classes"):
        from_counts(frame, classes=frame[first])


LABELED_FRAME = pd.DataFrame({"label": [10, 20, -1], "a": [5, 0, 1], "b": [0, 5, 0]})


@pytest.mark.parametrize(
    "frame",
    [
        round_trip_csv(LABELED_FRAME, index_col=0),
        LABELED_FRAME[["a", "b", "label"]],
        LABELED_FRAME.set_index("label", drop=False),
        LABELED_FRAME.astype(float),
        LABELED_FRAME.astype({"label": "category"}),
        LABELED_FRAME.assign(name=list("xyz"))[["name", "a", "label", "b"]],
    ],
)
@pytest.mark.parametrize("convert", [pd.Series, list, np.array, pd.DataFrame])
def test_column_equal_to_the_explicit_classes_raises(frame, convert):
    classes = convert(frame["label"])
    with pytest.raises(ValueError, match=r"column 'label' may hold the classes. Drop"):
        from_counts(frame, classes=classes)
    corrected = from_counts(frame.drop(columns="label"), classes=classes)
    assert get_stored_entries(corrected) == {(10, "a"): 5, (20, "b"): 5, (-1, "a"): 1}


def test_counts_that_only_resemble_the_explicit_classes_are_accepted():
    frame = pd.DataFrame({"a": [1, 2, 3], "b": [4, 0, 0]})
    for table in (
        from_counts(frame, [1, 2, 3], frame.columns),
        from_counts(frame, [1, 2, 4]),
        from_counts(frame, [3, 2, 1]),
        from_counts(frame, list("123")),
        from_counts(frame.set_axis([0, 1], axis=1), [1, 2, 3]),
        from_counts(frame.set_axis(["0", "1"], axis=1), [1, 2, 3]),
        from_counts(frame.reindex([9, 0, 1, 2], fill_value=0), [pd.NA, 1, 2, 3]),
    ):
        assert table.match().accuracy == 7 / 10
    assert from_counts(frame[["a"]], frame["a"]).match().accuracy == 3 / 6  # one column is counts
    assert get_stored_entries(from_counts(frame[:0], [])) == {}


@pytest.mark.parametrize("header", ["null", "nan", "NaN", "<NA>", "", "Unnamed: 2"])
def test_each_spelling_of_a_missing_header_is_detected(header):
    frame = pd.DataFrame({"x": [2, 0], header: [0, 2], "Nan": [0, 1]}, ["a", "b"])
    entries = {("a", "x"): 2, ("b", "Nan"): 1}
    assert get_stored_entries(from_counts(frame)) == entries | {("b", None): 2}
    assert get_stored_entries(from_counts(frame, clusters=frame.columns)) == entries | {
        ("b", header): 2
    }


def test_explicit_clusters_declare_every_column_as_counts():
    frame = pd.DataFrame({"noise": [1, 2], "0": [5, 0]})
    assert from_counts(frame, clusters=frame.columns).match().accuracy == 7 / 8


@pytest.mark.parametrize(
    "convert", [pd.DataFrame, round_trip_csv, lambda x: round_trip_csv(x, index_col=0)]
)
def test_nan_column_is_a_missing_prediction(convert):
    y_pred = Y_PRED.where(Y_PRED.index != 4)
    table = from_counts(convert(pd.crosstab(Y_TRUE, y_pred, dropna=False)))
    assert get_stored_entries(table) == get_stored_entries(Contingency().update(Y_TRUE, y_pred))
    with pytest.raises(
        ValueError, match=r"y_pred must not have missing.*but has 1,.*noise_label=np.nan"
    ):
        table.match()
    assert table.match(noise_label=np.nan).accuracy == 5 / 9


def test_several_missing_clusters_are_merged():
    table = from_counts([[1, 2, 3]], clusters=[None, "a", np.nan])
    assert get_stored_entries(table) == {(0, "a"): 2, (0, None): 4}


def test_nan_row_raises_if_it_has_counts():
    frame = pd.crosstab(Y_TRUE.where(Y_TRUE.index != 2), Y_PRED, dropna=False)
    with pytest.raises(ValueError, match=r"row whose class is missing.*drop that row"):
        from_counts(frame)
    assert from_counts(frame[frame.index.notna()]).match().accuracy == 6 / 8
    assert from_counts(frame.mul(frame.index.notna(), axis=0)).match().accuracy == 6 / 8
