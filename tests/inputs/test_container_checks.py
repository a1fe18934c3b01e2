"""Mappings, sets and lists that contain themselves are never read as samples."""

from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Set

import numpy as np
import pytest

from clustermatch import Contingency, accuracy, best_map, error_rate, hungarian, match


class OrderedSet(UserList, Set):
    """A set that is also a sequence, like sortedcontainers' SortedSet."""


CONTAINERS = [
    UserDict({0: 5, 1: 5}),
    ChainMap({0: 5}, {1: 5}),
    OrderedSet([0, 1]),
    frozenset({0, 1}),
]
CALLS = {
    "y_true": lambda data: accuracy(data, np.zeros(np.shape(data))),
    "y_pred": lambda data: error_rate([0, 1], data),
    "best_map": lambda data: best_map(data, data),
    "sample_weight": lambda data: match([0, 1], [0, 1], sample_weight=data),
    "update": lambda data: Contingency().update(data, data),
    "transform": lambda data: match([0, 1], [0, 1]).transform(data),
    "counts": Contingency.from_counts,
    "classes": lambda data: Contingency.from_counts(np.eye(2), classes=data),
    "cost": hungarian,
}


@pytest.mark.parametrize("container", CONTAINERS, ids=lambda x: type(x).__name__)
@pytest.mark.parametrize("call", CALLS)
def test_mappings_and_sets_raise(container, call):
    with pytest.raises(TypeError, match=f"must be a list.*{type(container).__name__}"):
        CALLS[call](container)


@pytest.mark.parametrize("container", CONTAINERS[:3], ids=lambda x: type(x).__name__)
@pytest.mark.parametrize("call", CALLS)
def test_nested_mappings_and_sets_raise(container, call):
    for data in (
        [container, container],
        ([0, 1], container),
        [np.arange(2), container],
        [["a", "b"], container],
        [[[0, 1], [0, 1]], [[0, 1], container]],
    ):
        with pytest.raises(TypeError, match=f"must be a list.*{type(container).__name__}"):
            CALLS[call](data)


def test_npz_files_raise(tmp_path):
    np.savez(tmp_path / "true.npz", labels=[0, 0, 1, 1])
    np.savez(tmp_path / "pred.npz", labels=[5, 6, 5, 6])
    with np.load(tmp_path / "true.npz") as y_true, np.load(tmp_path / "pred.npz") as y_pred:
        for arguments in (y_true, y_pred), ([y_true], [y_pred]):
            with pytest.raises(TypeError, match=r"NpzFile; if it holds named arrays.*by its key"):
                accuracy(*arguments)
        assert accuracy(y_true["labels"], y_pred["labels"]) == 1 / 2


@pytest.mark.parametrize("convert", [set, frozenset, OrderedSet, lambda x: dict.fromkeys(x).keys()])
def test_sets_are_valid_options(convert):
    assert accuracy([0, 1, 2, 3], [5, 5, 5, 6], ignore_label=convert([0, 1])) == 1
    assert accuracy([0, 1, 2, 3], [5, 6, 7, 8], noise_label=convert([5, 6])) == 1 / 2


def test_other_sequences_and_mapping_arguments_stay_valid():
    rows = [UserList([0, 0]), range(2), deque([1, 1])]
    assert accuracy(rows, UserList(rows)) == 1
    assert match([0, 1], [5, 6], mapping=UserDict({5: 0})).accuracy == 1 / 2


@pytest.mark.parametrize("container_type", [list, deque])
@pytest.mark.parametrize("reference_count", [1, 2])
@pytest.mark.parametrize("call", [call for call in CALLS if call != "y_true"])
def test_list_that_contains_itself_raises(container_type, reference_count, call):
    cyclic = container_type()
    cyclic.extend([cyclic] * reference_count)
    for data in cyclic, [(cyclic,)]:
        with pytest.raises(ValueError, match="a list that contains itself"):
            CALLS[call](data)
