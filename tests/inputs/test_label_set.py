"""Which labels `ignore_label` and `noise_label` select, and which option values raise."""

import pickle

import numpy as np
import pandas as pd
import pytest
from reference import get_stored_entries
from scipy.io import loadmat, savemat

from clustermatch import Contingency, Matching, accuracy, best_map, error_rate, match


@pytest.mark.parametrize("label", ["void ", " void", "Void", "VOID\t", b"void "])
def test_case_or_whitespace_mismatch_raises(label):
    option_label, other = ("void", "cat") if isinstance(label, str) else (b"void", b"cat")
    labels = [other, other, label]
    for arguments, name in (
        ((labels, range(3)), "ignore_label"),
        ((range(3), labels), "noise_label"),
    ):
        for option in option_label, [option_label, other]:
            with pytest.raises(ValueError, match=f"{name} b?'void' matches no label") as error:
                best_map(*arguments, **{name: option})
            assert repr(label) in str(error.value)


def test_strings_padded_by_matlab_raise(tmp_path):
    savemat(tmp_path / "names.mat", {"names": ["cat", "cat", "void", "horse"]})
    with pytest.raises(ValueError, match="holds 'void '"):
        accuracy(loadmat(tmp_path / "names.mat")["names"], [0, 0, 1, 1], ignore_label="void")


def test_option_that_matches_a_label_is_applied_exactly():
    assert match(["a", "A", "a "], range(3), ignore_label="a").classes.tolist() == ["A", "a "]
    assert match(["a", "b"], range(2), ignore_label=["a", "A", "c"]).classes.tolist() == ["b"]
    assert match(list("aAb"), range(3), ignore_label=["a", "zz"]).classes.tolist() == ["A", "b"]
    unused = pd.Categorical(["a", "b"], ["a", "Void", "b"]).repeat(2)
    assert accuracy(unused, unused, ignore_label="void", noise_label="void") == 1


def test_update_checks_ignore_label_for_whitespace_but_not_case():
    table = Contingency(ignore_label="a").update(["A"], ["X"]).update(["a"], ["X"])
    with pytest.raises(ValueError, match="holds 'a '"):
        table.update(["a "], ["X"])
    assert get_stored_entries(table) == {("A", "X"): 1}
    with pytest.raises(ValueError, match="noise_label 'x' matches no label"):
        table.match(noise_label="x")


FOUR_CLASSES, FOUR_CLUSTERS = np.array([0, 0, 1, 1, 2, 2, 3, 3]), np.array([0, 1, 0, 1, 2, 2, 3, 3])
MASK = FOUR_CLASSES == 3
MASKS = [MASK, MASK.tolist(), list(MASK), pd.Series(MASK, dtype="boolean"), MASK.astype(object)]
BOOLEANS = [True, False, np.True_, np.array(False), [True, 3], [1, True], {False}, MASK[5:7]]


def match_with_table(y_true, y_pred, ignore_label=None, noise_label=None):
    table = Contingency(ignore_label=ignore_label).update(y_true, y_pred)
    return table.match(noise_label=noise_label)


@pytest.mark.parametrize("option", MASKS + BOOLEANS)
@pytest.mark.parametrize("dtype", [int, np.uint8, float, object, str])
def test_boolean_options_raise_on_other_labels(option, dtype):
    y_true, y_pred = FOUR_CLASSES.astype(dtype), FOUR_CLUSTERS.astype(dtype)
    for function in accuracy, error_rate, best_map, match, match_with_table:
        with pytest.raises(TypeError, match=r"ignore_label.*boolean.*sample_weight=~mask"):
            function(y_true, y_pred, ignore_label=option)
        with pytest.raises(TypeError, match=r"noise_label.*boolean.*an unused label") as error:
            function(y_true, y_pred, noise_label=option)
        assert "sample_weight" not in str(error.value)  # which would drop the samples


def test_mask_hints_give_the_correct_scores():
    assert accuracy(FOUR_CLASSES, FOUR_CLUSTERS, sample_weight=~MASK) == 4 / 6
    assert accuracy(FOUR_CLASSES, np.where(MASK, -1, FOUR_CLUSTERS), noise_label=-1) == 4 / 8


@pytest.mark.parametrize("name", ["ignore_label", "noise_label"])
@pytest.mark.parametrize("mask", [*MASKS, [False] * 3, np.zeros(3, bool)])
def test_mask_raises_on_boolean_labels_too(name, mask):
    with pytest.raises(TypeError, match="got a boolean mask"):
        accuracy(FOUR_CLASSES > 1, FOUR_CLUSTERS > 1, **{name: mask})


@pytest.mark.parametrize("convert", [list, np.array, lambda x: pd.Series(x, dtype="boolean")])
@pytest.mark.parametrize("option", [False, np.False_, [False, np.nan], 0])
def test_boolean_options_apply_to_boolean_labels(convert, option):
    labels = convert([False, False, True, True, True])
    for function in match, match_with_table:
        assert function(labels, [5, 6, 6, 6, 7], ignore_label=option).accuracy == 2 / 3
        assert function([5, 5, 6, 6, 7], labels, noise_label=option).accuracy == 2 / 5


def test_stored_objects_with_boolean_options_load():
    state = Contingency().update([2, 3], [5, 6]).to_dict() | {"ignore_label": [False, True]}
    table = pickle.loads(pickle.dumps(Contingency.from_dict(state)))
    assert repr(table.to_dict()) == repr(state)
    assert (table + table).match().support.tolist() == [2, 2]
    resumed = Contingency.from_dict(state | {"ignore_label": [0, 1]}).update([1, 2], [5, 5])
    assert get_stored_entries(resumed) == {(2, 5): 2, (3, 6): 1}

    matching = Matching.__new__(Matching)
    matching.__setstate__(table.match().__getstate__() | {"noise_label": [True]})
    assert matching.transform([5, 6, 1]).tolist() == [2, 3, -1]
    assert "noise_label=True" in repr(matching)


def test_missing_labels_of_dropped_samples_do_not_raise():
    assert best_map([0, 1, 9], [5, 6, None], ignore_label=9).tolist() == [0, 1, -1]
    assert accuracy([0, 1, None], [5, 6, None], sample_weight=[1, 1, 0]) == 1
    assert accuracy(["a", "?", None], [0, 0, 0], ignore_label=["?", np.nan]) == 1
    assert accuracy([0, 1], [None, None], noise_label=np.nan) == 0


def test_option_may_be_a_masked_array_of_objects():
    missing_value = np.ma.array([None], mask=True)
    for option in missing_value, [missing_value]:
        assert accuracy([0, 1, None], [5, 6, 6], ignore_label=option) == 1


NODATA = [
    ("f4", -3.4e38),
    ("f4", -3.4028235e38),  # beyond the lowest float32, but rounds to it
    ("f4", 1e20),
    ("f4", 2147483647),
    ("f4", 2**24 + 1),
    (">f4", 10**30),
    ("f2", -9999),
    ("f2", 2049),
    ("f8", 2**63 - 1),
]


@pytest.mark.parametrize(("dtype", "nodata"), NODATA)
@pytest.mark.parametrize("convert", [lambda x: x, np.array, lambda x: [-(10**400), x, 7, 10**400]])
def test_option_is_rounded_to_the_float_dtype_of_the_labels(dtype, nodata, convert):
    raster, option = np.array([1, 2, nodata], dtype), convert(nodata)
    assert accuracy(raster, [5, 6, 6], ignore_label=option) == 1
    assert best_map([5, 6, 7], raster, noise_label=option).tolist() == [5, 6, -1]
    table = pickle.loads(pickle.dumps(Contingency(ignore_label=option))).update(raster, [5, 6, 6])
    assert get_stored_entries(table) == {(1, 5): 1, (2, 6): 1}
    assert Contingency().update([5, 6, 7], raster).match(noise_label=option).accuracy == 2 / 3


@pytest.mark.parametrize(
    "convert",
    [
        pd.Series,
        pd.Categorical,
        lambda x: pd.Series(x, dtype="Float32"),
        np.ma.masked_invalid,
        list,
        lambda x: [np.ma.masked_invalid(x)],
    ],
)
def test_containers_keep_the_float_dtype(convert):
    raster = convert(np.float32([1, 2, 1e20, np.nan]))
    assert match(raster, range(4), ignore_label=[1e20, np.nan]).classes.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("labels", "option"),
    [
        (np.array([1, 2**53]), 2**53 + 1),
        (np.array([1, 2**53 + 1]), 2.0**53),
        (np.int32([1, 2**24 + 1]), np.float32(2**24)),
        (np.uint8([1, 255]), -1),
        (np.float64([1, 2**31]), 2**31 - 1),
        (np.float32([1, 2**24]), [2**24 - 1, 2**24 + 2]),
        (np.float32([-3.4028235e38, 3.4028235e38]), [-1e39, 1e300]),
        (np.float16([1, 65504]), 65535),
        (np.float64([1, np.finfo(float).max]), 10**400),
    ],
)
def test_option_that_differs_after_rounding_selects_nothing(labels, option):
    assert match(labels, [0, 1], ignore_label=option).classes.tolist() == labels.tolist()
    assert accuracy([0, 1], labels, noise_label=option) == 1


def test_exact_and_rounded_labels_are_selected_together():
    raster, option = np.float32([0, 1, 2, -3.4e38]), [0, -3.4e38]
    assert match(raster, [5, 5, 6, 6], ignore_label=option).classes.tolist() == [1, 2]
    assert accuracy([5, 6, 7, 8], raster, noise_label=option) == 1 / 2


def test_stored_table_that_counted_its_nodata_loads_unchanged():
    state = Contingency().update(np.float32([1, 1e20]), [5, 6]).to_dict() | {"ignore_label": [1e20]}
    assert Contingency.from_dict(state).to_dict() == state
