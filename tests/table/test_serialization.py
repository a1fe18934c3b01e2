"""Stored objects must load in every later release. Never regenerate the fixtures."""

import json
import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest
from reference import Y_PRED, Y_TRUE, get_scores, get_stored_entries

from clustermatch import Contingency, Matching, match

FIXTURES = Path(__file__).parents[1] / "fixtures"
STATE = json.loads((FIXTURES / "contingency_format_1.json").read_text())


def load_pickle(name):
    return pickle.loads((FIXTURES / name).read_bytes())


def test_format_1_tables_load():
    for table in Contingency.from_dict(STATE), load_pickle("contingency_format_1.pickle"):
        table.update([255, None, 1], ["a", "a", "a"])
        assert get_stored_entries(table) == {(1, "a"): 4, (1, "b"): 1, (2, "c"): 2, (2, None): 1}


def test_format_1_matching_loads():
    matching = load_pickle("matching_format_1.pickle")
    assert type(matching) is Matching
    assert matching.mapping == {"a": 1, "c": 2}
    assert matching.confusion.tolist() == [[3, 0, 1], [0, 2, 1]]
    assert matching.transform(["c", "a"]).dtype == np.uint8
    assert "ignore_label=[255, nan], noise_label=['b', nan], many_to_one=True" in repr(matching)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([0, 255], "u1"),
        np.array([1, 2**64 - 1], "u8"),
        np.array([-1, 2**70], object),
        np.array([1, 2], "f4"),
        np.array([False, True]),
        np.array(["é", "b"], "U7"),
        np.array(["a", "a\0"], object),
        np.array([b"a", b"\xff"]),
    ],
)
@pytest.mark.parametrize("weights", [None, [0.1, 2], [2**62, 2**63]])
def test_serialization_round_trips(labels, weights):
    table = Contingency().update(labels, labels[::-1], sample_weight=weights)
    state, expected = table.to_dict(), table.match()
    if labels.dtype.kind != "S":
        state = json.loads(json.dumps(state, allow_nan=False))
    for matching in (
        Contingency.from_dict(state).match(),
        pickle.loads(pickle.dumps(table)).match(),
        pickle.loads(pickle.dumps(expected)),
    ):
        assert (get_scores(matching), matching.mapping) == (get_scores(expected), expected.mapping)
        assert matching.classes.dtype == labels.dtype


def test_empty_table_round_trips():
    table = pickle.loads(pickle.dumps(Contingency(ignore_label="?")))
    assert get_stored_entries(table.update(["?", "a"], [0, 1])) == {("a", 1): 1}


def test_pickles_name_only_the_public_class():
    for item in Contingency().update(Y_TRUE, Y_PRED), match(Y_TRUE, Y_PRED):
        operations = pickletools.genops(pickle.dumps(item, protocol=2))
        names = [argument for code, argument, _ in operations if code.name == "GLOBAL"]
        assert names == [f"clustermatch {type(item).__name__}"]


def test_stored_matching_keeps_its_assignment_in_a_tie():
    state = match([0, 0], [5, 6]).__getstate__()
    for class_indices, mapping in ([0, -1], {5: 0}), ([-1, 0], {6: 0}):
        matching = Matching.__new__(Matching)
        matching.__setstate__(state | {"class_of": class_indices})
        assert matching.mapping == mapping


@pytest.mark.parametrize(
    "change",
    [
        {"format": 0},
        {"format": "1"},
        {"counts": [3, 1, 2]},
        {"counts": [3, 1, 2, -1]},
        {"counts": [3, 1, 2, np.nan]},
        {"counts": [3, 1, 2, "1"]},
        {"counts": None},
        {"rows": [0, 0, 1, 2]},
        {"rows": [-1, 0, 1, 1]},
        {"rows": [0, 0, 1, 1.5]},
        {"cols": [0, 0, 2, 3]},
        {"cols": [0, 1, 2, 2**70]},
        {"classes": [1, 1]},
        {"classes": [2, 1]},
        {"classes": [1, 2, 3]},
        {"classes": [1, 300]},
        {"classes": [1, 2.5]},
        {"classes": [1, None]},
        {"clusters": ["a", "b", 3]},
        {"clusters": ["a", "b", "cc"]},
        {"classes_dtype": "nonsense"},
        {"classes_dtype": "i8,("},
        {"classes_dtype": "<i3"},
        {"classes_dtype": None},
        {"clusters_dtype": "<U50000000"},
        {"clusters_dtype": "(999999999,)U1"},
        {"counts": [1e308, 1e308, 1, 1]},
        {"counts": [3, 1, 2, np.inf]},
        {"counts": [10**400, 1, 1, 1]},
        {"ignore_label": [1]},
        {"ignore_label": ["1"]},
    ],
)
def test_invalid_state_raises(change):
    with pytest.raises(ValueError, match="state is invalid"):
        Contingency.from_dict(STATE | change)


@pytest.mark.parametrize("class_indices", [[0], [0, -1, -1], [0, 1], [0, -2]])
def test_invalid_matching_state_raises(class_indices):
    state = match([0, 0], [5, 6]).__getstate__() | {"class_of": class_indices}
    with pytest.raises(
        ValueError, match=r"invalid \(class_of must (be in range|have.*, 2, but has length [13])"
    ):
        Matching.__new__(Matching).__setstate__(state)


def test_stored_table_loads_even_if_update_would_reject_it():
    state = Contingency().update(["void "], [0]).to_dict() | {"ignore_label": ["void"]}
    assert Contingency.from_dict(state).match().mapping == {0: "void "}
    state = STATE | {"clusters": ["a", "b", "c" * 2**21], "clusters_dtype": f"<U{2**21}"}
    assert Contingency.from_dict(state).to_dict()["clusters"] == state["clusters"]


def test_wide_string_dtype_round_trips_in_bounded_memory(get_peak_memory):
    table = Contingency().update(np.array(["a"], f"U{2**20 + 1}"), [0])
    assert get_stored_entries(pickle.loads(pickle.dumps(table))) == {("a", 0): 1}
    ids = np.arange(2000)
    state = Contingency().update(ids.astype(str), ids).to_dict() | {"classes_dtype": "<U1000000"}
    assert Contingency.from_dict(state).match().mapping[1999] == "1999"
    assert get_peak_memory() < 200e6


@pytest.mark.parametrize(
    ("change", "received"),
    [
        ({"format": "1"}, "expected 1, but got '1'"),
        ({"classes_dtype": "<c16"}, "classes_dtype '<c16'"),
        ({"rows": [0], "cols": [0], "counts": [1, 1]}, r"but have \(1, 1, 2\)"),
        ({"rows": [0], "cols": [0], "counts": [-3]}, "but got -3"),
    ],
)
def test_invalid_state_error_shows_the_received_value(change, received):
    with pytest.raises(ValueError, match=received):
        Contingency.from_dict(STATE | change)


def test_incomplete_newer_or_non_dict_state_raises():
    for key in STATE:
        with pytest.raises(ValueError, match=r"state is invalid \(no"):
            Contingency.from_dict({name: value for name, value in STATE.items() if name != key})
    with pytest.raises(ValueError, match=r"the newer format 2; upgrade clustermatch-metrics"):
        Contingency.from_dict(STATE | {"format": 2})
    with pytest.raises(TypeError, match="state must be the dict"):
        Contingency.from_dict(json.dumps(STATE))
