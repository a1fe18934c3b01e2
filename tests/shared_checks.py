"""Assertions that every type of container, and every table, must pass."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from reference import RELABELED, Y_PRED, Y_TRUE

from clustermatch import Contingency, accuracy, best_map, error_rate, match

ENTRY_POINTS = [
    accuracy,
    error_rate,
    best_map,
    match,
    lambda *arguments, **options: Contingency().update(*arguments, **options),
]


def check_container(convert, label_type):
    y_true, y_pred, relabeled = (
        [label_type(x) for x in labels] for labels in (Y_TRUE, Y_PRED, RELABELED)
    )
    assert accuracy(convert(y_true), convert(y_pred)) == 10 / 12
    assert best_map(convert(y_true), Y_PRED).ravel().tolist() == relabeled
    assert best_map(Y_TRUE, convert(y_pred)).tolist() == RELABELED
    assert match(Y_TRUE, y_pred).transform(convert(y_pred)).ravel().tolist() == RELABELED
    table = (
        Contingency(ignore_label=label_type(3))
        .update(convert(y_true), convert(y_pred))
        .update(y_true, y_pred)
    )
    matching = Contingency.from_dict(table.to_dict()).match()
    assert matching.mapping == {
        label_type(1): label_type(0),
        label_type(2): label_type(2),
        label_type(3): label_type(1),
    }
    assert {type(label) for label in matching.mapping} <= {int, float, str, bytes}


def check_missing_labels(column):
    """`column` must hold two distinct labels and two missing ones."""
    with pytest.raises(
        ValueError, match=r"y_true must not have missing.*but has 2,.*ignore_label=np.nan"
    ):
        accuracy(column, range(4))
    with pytest.raises(
        ValueError, match=r"y_pred must not have missing.*but has 2,.*noise_label=np.nan"
    ):
        accuracy(range(4), column)
    assert match(column, range(4), ignore_label=np.nan).support.tolist() == [1, 1]
    assert accuracy(range(4), column, noise_label=np.nan) == 1 / 2
    assert (best_map(range(4), column, noise_label=np.nan) == -1).sum() == 2


def check_multi_column_frame(make_frame):
    """A frame that `make_frame` builds from a dict of columns raises, and each hint is correct."""
    for ids in list(range(12)), list("abcdefghijkl"), [0] * 12:
        y_true, y_pred = (make_frame({"id": ids, "label": labels}) for labels in (Y_TRUE, Y_PRED))
        for arguments, name in (
            ((y_true, y_pred), "y_true"),
            ((y_true, Y_PRED), "y_true"),
            ((Y_TRUE, y_pred), "y_pred"),
            (([y_true, y_true], [y_pred, y_pred]), "y_true"),
            (([Y_TRUE, Y_TRUE], (make_frame({"label": Y_PRED}), y_pred)), "y_pred"),
        ):
            expected_text = (
                f"{name} must have one column.* 2 columns, starting with 'id', 'label'; pass only"
            )
            for function in accuracy, best_map, match, Contingency().update(Y_TRUE, Y_PRED).update:
                with pytest.raises(ValueError, match=expected_text):
                    function(*arguments)
        with pytest.raises(ValueError, match="y_pred must have one column"):
            match(Y_TRUE, Y_PRED).transform(y_pred)
        assert accuracy(y_true["label"], y_pred["label"]) == 10 / 12

    def evaluate_hint(start, table):
        with pytest.raises(ValueError, match="must have one column") as error:
            accuracy(table, table)
        (expression,) = re.findall(rf"pass ({start}.*?\))(?:\.|$)", str(error.value))
        return eval(expression, {"np": np, "table": table})

    one_hot = make_frame({f"is {i}": [label == i for label in Y_TRUE] for i in range(4)})
    assert accuracy(evaluate_hint("np.argmax", one_hot), Y_PRED) == 10 / 12
    mask = make_frame({f"x{i}": Y_TRUE[i::4] for i in range(4)})
    assert accuracy(evaluate_hint("np.asarray", mask), np.reshape(Y_PRED, (3, 4))) == 10 / 12


def check_ids_equal_their_strings(index):
    """A named `index` of 4 ids equals its strings and its CSV round trips, but only in order."""
    y_true = pd.Series([1, 1, 2, 2], index)
    text = pd.Series([5, 5, 6, 5], index).to_csv()
    for y_pred in (
        pd.Series([5, 5, 6, 5], pd.Index([str(x) for x in index], object, name=index.name)),
        pd.read_csv(io.StringIO(text), index_col=0),
        pd.read_csv(io.StringIO(text), dtype={index.name: str}).set_index(index.name),
    ):
        assert accuracy(y_true, y_pred) == accuracy(y_pred, y_true) == 3 / 4
        assert accuracy(y_true, y_pred.to_numpy(), sample_weight=y_pred) == 16 / 21
        for arguments in (y_true, y_pred.iloc[[0, 1, 3, 2]]), (y_pred.iloc[::-1], y_true):
            with pytest.raises(ValueError, match="misaligned indexes"):
                accuracy(*arguments)


def compute_matched_total(table):
    mapping = Contingency.from_counts(table).match().mapping
    assert len(set(mapping.values())) == len(mapping)
    assert len(mapping) == min(np.count_nonzero((table != 0).any(axis)) for axis in (0, 1))
    return sum(table.item(row, col) for col, row in mapping.items())
