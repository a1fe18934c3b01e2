"""A frame of several columns raises as labels, and is read exactly as weights, counts or costs."""

import io

import numpy as np
import pandas as pd
import pytest
from reference import get_stored_entries
from shared_checks import check_container, check_multi_column_frame
from sklearn.model_selection import train_test_split

from clustermatch import Contingency, accuracy, hungarian, match


def round_trip_csv(labels):
    return pd.read_csv(io.StringIO(labels.to_csv()))


class Subclass(pd.DataFrame):
    pass


@pytest.mark.parametrize(
    "convert", [pd.DataFrame, Subclass, lambda x: pd.DataFrame(x, dtype=object)]
)
def test_frame_of_several_columns_raises_as_labels(convert):
    check_multi_column_frame(convert)


def test_saved_split_with_an_index_column_raises():
    test = train_test_split(pd.Series(np.arange(100) % 2), random_state=0)[1]
    y_true, y_pred = round_trip_csv(test), round_trip_csv(pd.Series([0] * 25))
    with pytest.raises(ValueError, match="starting with 'Unnamed: 0', '0'; pass only the column"):
        accuracy(y_true, y_pred)
    assert accuracy(y_true["0"], y_pred["0"]) == accuracy(y_true[["0"]], y_pred[["0"]]) == 0.52


def test_one_column_for_each_method_raises():
    predictions = pd.DataFrame({"kmeans": [1, 1, 2, 2], "ward": [0, 0, 1, 1]})
    for table in predictions, predictions.to_numpy():
        with pytest.raises(ValueError, match="pass only the column of labels") as error:
            accuracy([0, 0, 1, 1], table)
        assert "argmax" not in str(error.value).partition("column of labels")[0]
    assert accuracy([0, 0, 1, 1], predictions["ward"]) == 1


@pytest.mark.parametrize("row_count", [0, 1, 4])
def test_later_frame_batch_raises_and_is_not_counted(row_count):
    frame = pd.DataFrame({"fold": [1, 1, 2, 2], "label": [1, 2, 1, 2]})[:row_count]
    table = Contingency().update([7], [8])
    with pytest.raises(ValueError, match="y_true must have one column"):
        table.update(frame, frame)
    assert get_stored_entries(table) == {(7, 8): 1}


def test_message_length_is_bounded_for_any_headers():
    frame = pd.DataFrame(np.zeros((2, 5000)), columns=[f"{i} {'x' * 999}" for i in range(5000)])
    with pytest.raises(ValueError, match=r"table of 5,000 columns, starting with '0 x") as error:
        accuracy(frame, frame)
    assert len(str(error.value)) < 2000


def test_weights_may_be_a_frame():
    weights = pd.DataFrame({"a": [5, 1], "b": [1, 1]})
    assert accuracy([[0, 0], [1, 1]], [[0, 1], [1, 1]], sample_weight=weights) == 7 / 8


@pytest.mark.parametrize(
    ("integer", "other"),
    [
        (7, 1e18),
        (2**53 + 1, 2.0**53),
        (np.uint64(2**63 + 1), 1),
        (np.int32(2**24 + 1), np.float32(2**24)),
    ],
)
def test_integer_counts_in_a_mixed_frame_are_not_rounded(integer, other):
    frame = pd.DataFrame({0: np.array([integer]), 1: np.array([other])})
    entries = get_stored_entries(Contingency.from_counts(frame))
    assert entries == {(0, 0): int(integer), (0, 1): int(other)}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("dtype", ["int64", "Int64"])
def test_integer_costs_in_a_mixed_frame_are_not_rounded(sign, dtype):
    frame = pd.DataFrame({"a": pd.array([sign * (2**53 + 1)], dtype), "b": [sign * 2.0**53]})
    assert hungarian(frame, maximize=sign < 0) == [(0, 1)]
    assert hungarian(frame, maximize=sign > 0) == [(0, 0)]


class SparkFrame:
    """Like a pyspark.pandas frame, it has no `__array__` and iterates over its headers."""

    ndim = 2
    columns = property(lambda self: self.frame.columns)

    def __init__(self, columns):
        self.frame = pd.DataFrame(columns)

    def __len__(self):
        return len(self.frame)

    def __getitem__(self, key):
        return self.frame[key]

    def __iter__(self):
        return iter(self.columns)


class ModinFrame(SparkFrame):
    def __array__(self, dtype=None, copy=None):
        return self.frame.to_numpy()


def test_frame_of_another_library_is_treated_like_a_pandas_frame():
    check_multi_column_frame(ModinFrame)
    check_container(lambda labels: ModinFrame({"label": labels}), int)
    frame = ModinFrame({"a": [5, 1], "b": [1, 1]})
    assert accuracy([[0, 0], [1, 1]], [[0, 1], [1, 1]], sample_weight=frame) == 7 / 8
    with pytest.raises(ValueError, match="y_true must have one column"):
        accuracy([[["x", "y"], ["x", "y"]], frame], np.zeros((2, 2, 2)))


def test_from_counts_never_drops_the_labels_of_another_library():
    frame = ModinFrame({"a": [5, 0], "b": [1, 4]})
    for labels in {}, {"classes": [7, 8]}, {"clusters": frame.columns}:
        with pytest.raises(
            TypeError, match=r"for its labels to be read.*both classes and clusters"
        ):
            Contingency.from_counts(frame, **labels)
    assert Contingency.from_counts(frame, [7, 8], frame.columns).match().mapping == {"a": 7, "b": 8}


def test_frame_without_array_conversion_is_never_scored_by_its_headers():
    table, column = SparkFrame({0: [1, 1], 1: [1, 2]}), SparkFrame({0: [1]})
    with pytest.raises(ValueError, match="table of 2 columns") as error:
        accuracy(table, table)
    assert "asarray" not in str(error.value)  # which would return the headers
    for call in (
        lambda: accuracy(column, column),
        lambda: accuracy([column], [column]),
        lambda: accuracy([0, 1], [0, 1], sample_weight=table),
        lambda: match([0], [0]).transform(column),
        lambda: Contingency.from_counts(table),
        lambda: hungarian([table, table]),
    ):
        with pytest.raises(TypeError, match=r"convertible to an array, but got.*SparkFrame"):
            call()
