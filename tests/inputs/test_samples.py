"""The shapes that the arguments of one call may have, and the errors for invalid arguments."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from reference import RELABELED, Y_PRED, Y_TRUE, get_stored_entries

from clustermatch import Contingency, accuracy, best_map, error_rate, match


def test_all_dimensions_share_one_matching():
    y_true, y_pred = np.reshape(Y_TRUE, (2, 3, 2)), np.reshape(Y_PRED, (2, 3, 2))
    relabeled = best_map(
        y_true[:, None], np.asfortranarray(y_pred), sample_weight=np.ones((2, 3, 2, 1))
    )
    assert np.array_equal(relabeled, np.reshape(RELABELED, (2, 1, 3, 2)))
    assert accuracy(list(y_true), y_pred.tolist()) == accuracy(y_true.T, y_pred.T) == 10 / 12
    assert accuracy([[5]], [7]) == 1
    assert accuracy(np.eye(3), [[0, 1, 1], [0, 0, 0], [0, 0, 1]]) == 5 / 9  # only y_true is one-hot


@pytest.mark.parametrize(
    "label",
    [
        *(np.array(3, dtype) for dtype in ("?", "u1", "i8", "f4", "g", "U1", "S1", object)),
        *map(np.array, (-3, 2**40, 2**63, 2**70, 1e300)),
        np.int64(3),
        np.float64(3),
        np.ma.array(3),
    ],
    ids=repr,
)
def test_0d_array_is_one_sample(label):
    value = np.asarray(label).item()
    table = Contingency().update(label, label).update([value], label, sample_weight=np.array(2))
    assert get_stored_entries(table.update(label, [[value]])) == {(value, value): 4}
    assert accuracy(label, label) == accuracy(label, label, sample_weight=np.array(0.5)) == 1
    for relabeled in best_map(label, [7]), match([value], [value]).transform(label):
        assert (type(relabeled), relabeled.shape, relabeled.item()) == (np.ndarray, (), value)


@pytest.mark.parametrize("missing_value", [np.array(np.nan), np.array(None), np.ma.masked])
def test_0d_array_may_be_missing(missing_value):
    table = (
        Contingency(ignore_label=np.nan)
        .update(missing_value, np.array(1))
        .update(np.array(1), missing_value)
    )
    assert get_stored_entries(table) == {(1, None): 1}
    assert match([1], [1]).transform(missing_value) == -1


def test_no_reference_to_an_input_is_kept():
    inputs = [np.arange(4), np.arange(4), np.ones(4, int)]
    options = {"sample_weight": inputs[2]}
    results = match(*inputs[:2], **options), Contingency().update(*inputs[:2], **options)
    references = [weakref.ref(item) for item in inputs]
    del inputs, options
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
    assert results[0].accuracy == results[1].match().accuracy == 1


class UnconvertibleArray:
    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion is not allowed. Please use .get()")


SHUFFLED = pd.Series([0, 1], index=[1, 0])
VALUE_ERRORS = {
    "other length": (
        [0, 1, 2],
        [0, 1],
        {},
        r"y_pred must have the shape of y_true, \(3,\), but got shape \(2,\); pass one",
    ),
    "transposed": (np.zeros((2, 3)), np.zeros((3, 2)), {}, r"\(2, 3\).*\(3, 2\)"),
    "a vector against a matrix": (np.zeros((2, 3)), np.zeros(6), {}, r"\(2, 3\).*\(6,\); pass one"),
    "logits": ([0, 1], [[0.1, 0.9], [0.8, 0.2]], {}, r"\(2, 2\); if y_pred.*argmax"),
    "logits of masks": (np.zeros((2, 4, 4)), np.zeros((2, 3, 4, 4)), {}, "if y_pred.*argmax"),
    "one-hot y_true": (np.eye(3), [0, 1, 2], {}, "if y_true.*argmax"),
    "both one-hot": (
        np.eye(3),
        np.eye(3, dtype=bool)[[0, 0, 1]],
        {},
        r"one-hot.*argmax\(axis=1\).*ravel\(\)",
    ),
    "a fraction": ([0, 1], [0.5, 1], {}, "y_pred.*discrete labels.*0.5.*scores"),
    "infinity": ([0, np.inf], [0, 1], {}, "y_true.*inf.*scores"),
    "minus infinity with NaN": ([0, 1], [-np.inf, np.nan], {}, "y_pred.*-inf.*scores"),
    "a large fraction": ([0, 1], [2**40 + 0.5, 0], {}, "y_pred.*scores"),
    "a fraction with None": ([0, 1], [0.5, None], {}, "y_pred.*scores"),
    "shuffled Series": (
        pd.Series([0, 1]),
        SHUFFLED,
        {},
        r"y_true and y_pred.*by id.*to_numpy\(\)",
    ),
    "shuffled frame": (SHUFFLED.to_frame(), pd.Series([0, 1]), {}, "misaligned"),
    "shuffled weights": (
        pd.Series([0, 1]),
        [0, 1],
        {"sample_weight": SHUFFLED},
        "y_true and sample_weight.*by id",
    ),
    "ragged lists": (
        [[0, 1], [0]],
        [0, 1],
        {},
        "y_true must have rows of equal length.*concatenate",
    ),
    "ragged arrays": (
        [0, 1],
        [np.zeros(2), np.zeros(1)],
        {},
        "y_pred must have rows of equal length",
    ),
    "weighted missing ids": (
        [0, 1],
        [None, 1],
        {"sample_weight": [1 / 3, 1]},
        "total weight 0.333;",
    ),
    "empty": ([], [], {}, "at least one sample.*empty"),
    "all ignored": ([1, 1], [0, 1], {"ignore_label": 1}, "at least one sample.*all ignored"),
    "all weights 0": (
        [0, 1],
        [0, 1],
        {"sample_weight": [0, 0]},
        "at least one sample.*all weights.* 0",
    ),
    "a 0-d weight": ([0, 1], [0, 1], {"sample_weight": np.array(2)}, r"but got shape \(\)"),
    "a weight above the float range": ([0], [0], {"sample_weight": [10**400]}, "limit of 1.8e308"),
    "too few weights": (
        [0, 1],
        [0, 1],
        {"sample_weight": [1]},
        r"sample_weight must.*but got shape \(1,\)",
    ),
    "a negative weight": (
        [0, 1],
        [0, 1],
        {"sample_weight": [1, -1]},
        "sample_weight.*non-negative.*-1",
    ),
    "a NaN weight": ([0, 1], [0, 1], {"sample_weight": [1, np.nan]}, "sample_weight.*finite.*nan"),
    "an infinite weight": (
        [0, 1],
        [0, 1],
        {"sample_weight": [1, np.inf]},
        "sample_weight.*finite.*inf",
    ),
    "a None weight": ([0, 1], [0, 1], {"sample_weight": [1, None]}, "sample_weight"),
    "a masked weight": (
        [0, 1],
        [0, 1],
        {"sample_weight": np.ma.array([1, 1], mask=[0, 1])},
        "sample_weight must.*but got masked",
    ),
    "huge weights": (
        [0, 1],
        [0, 1],
        {"sample_weight": np.full(2, 1e308)},
        "sample_weight.*too large",
    ),
}
TYPE_ERRORS = {
    "a number and a string": (
        [1, "1"],
        [0, 1],
        {},
        r"y_true must.* mixes numbers \(1\) and strings \('1'\)",
    ),
    "a string and a float": (
        [0, 1],
        ["a", 2.0],
        {},
        r"y_pred must.* mixes strings \('a'\) and numbers \(2.0\)",
    ),
    "a nested number and string": ([[1], ["a"]], [0, 1], {}, "y_true must.* mixes"),
    "a string and bytes": (["a", b"a"], [0, 1], {}, "y_true must.* mixes strings.*bytes"),
    "string option on numbers": (
        [0, 1],
        [0, 1],
        {"ignore_label": "0"},
        "ignore_label must have the label type of",
    ),
    "number option on strings": (
        ["0", "1"],
        [0, 1],
        {"ignore_label": 0},
        "ignore_label must have the label type of",
    ),
    "string option on bytes": (
        [b"a", b"b"],
        [0, 1],
        {"ignore_label": "a"},
        "but got strings; pass ignore_label as bytes",
    ),
    "string noise on numbers": (
        [0, 1],
        [0, 1],
        {"noise_label": "-1"},
        "noise_label must have the label type of",
    ),
    "number noise on strings": (
        [0, 1],
        ["-1", "0"],
        {"noise_label": -1},
        "noise_label must have the label type of",
    ),
    "mixed option": ([0, 1], [0, 1], {"ignore_label": [0, "a"]}, "ignore_label must.* mixes"),
    "a number": (3, 3, {}, "y_true must be a list.*got type int"),
    "a string": ("abc", "abc", {}, "y_true must be a list.*str"),
    "a float": ([0], 0.0, {}, "y_pred must be a list.*got type float"),
    "a NumPy string": ([0], np.str_("abc"), {}, "y_pred must be a list.*str"),
    "a dict in a 0-d array": (
        [0],
        np.array({0: 1}),
        {},
        "y_pred must hold.*an element of type dict",
    ),
    "an unconvertible array": (
        [0, 1],
        UnconvertibleArray(),
        {},
        r"y_pred must be convertible.*UnconvertibleArray failed.*get\(\)",
    ),
    "None": ([0, 1], None, {}, "y_pred must be a list.*NoneType"),
    "a set": ({0, 1}, [0, 1], {}, "y_true must be a list.*set"),
    "a dict": ([0, 1], {0: 1, 1: 0}, {}, "y_pred must be a list.*dict"),
    "an iterator": ([0, 1], iter([0, 1]), {}, "y_pred must be a list.*iterator"),
    "a list among strings": (["a", ["b"]], [0, 1], {}, "y_true must hold.*an element of type list"),
    "a Series of lists": (
        pd.Series([[0], [1, 2]]),
        [0, 1],
        {},
        "y_true must hold.*an element of type list",
    ),
    "a Series of tuples": (
        pd.Series([(0, 1), (1, 2)]),
        [0, 1],
        {},
        "y_true must hold.*an element of type tuple",
    ),
    "complex numbers": (np.array([1j, 2j]), [0, 1], {}, "y_true must hold.*but got dtype complex"),
    "dates": (np.array([1, 2], "M8[D]"), [0, 1], {}, "y_true must hold.*but got dtype datetime"),
    "one weight": ([0, 1], [0, 1], {"sample_weight": 2}, "sample_weight must be a list"),
    "string weights": (
        [0, 1],
        [0, 1],
        {"sample_weight": ["1", "2"]},
        "sample_weight must hold real numbers",
    ),
}


@pytest.mark.parametrize("case", [*VALUE_ERRORS, *TYPE_ERRORS])
@pytest.mark.parametrize("function", [accuracy, error_rate, best_map, match])
def test_invalid_arguments_raise(function, case):
    y_true, y_pred, options, message = (VALUE_ERRORS | TYPE_ERRORS)[case]
    with pytest.raises(ValueError if case in VALUE_ERRORS else TypeError, match=message):
        function(y_true, y_pred, **options)
