"""Every supported container gives the same result as a NumPy array."""

import array
import enum
from collections import deque
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from reference import RELABELED, Y_PRED, Y_TRUE
from scipy.io import loadmat, savemat
from shared_checks import check_container, check_missing_labels

from clustermatch import accuracy, best_map, match


def test_lazy_sequence_is_read_as_one_slice():
    class LazySequence(Sequence):
        def __len__(self):
            return 3

        def __getitem__(self, index):
            assert index == slice(None)
            return [0, 0, 1]

    assert accuracy(LazySequence(), [0, 1, 1]) == 2 / 3


def test_slice_that_is_an_array_is_not_read_by_element():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return np.array([0, 0, 1])

    class LazySequence(Sequence):
        def __len__(self):
            return 3

        def __getitem__(self, index):
            return Tensor()

    assert accuracy(LazySequence(), [0, 1, 1]) == 2 / 3


def test_lazy_sequence_that_fails_raises_type_error():
    class LazySequence(Sequence):
        def __len__(self):
            return 3

        def __getitem__(self, index):
            raise KeyError("label")

    with pytest.raises(TypeError, match=r"y_true must be convertible.*LazySequence failed"):
        accuracy(LazySequence(), [0, 1, 1])


Number = enum.IntEnum("Number", {f"n{i}": i for i in range(4)})
Letter = enum.Enum("Letter", {f"n{i}": str(i) for i in range(4)}, type=str)


class ArrayWrapper:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.asanyarray(self.values)


class CupyArray:
    """The two methods of `cupy.ndarray` that matter here. CuPy itself needs a GPU."""

    __module__ = "cupy"

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")

    def get(self):
        return np.array(self.values)


def make_read_only(values):
    return np.frombuffer(np.array(values).tobytes(), int)


NUMBER_CONTAINERS = {
    "tuple": tuple,
    "deque": deque,
    "array.array": lambda x: array.array("B", x),
    "big-endian": lambda x: np.array(x, ">i4"),
    "big-endian float": lambda x: np.array(x, ">f8"),
    "strided": lambda x: np.repeat(x[::-1], 2)[::-2],
    "read-only": make_read_only,
    "column": lambda x: np.array(x)[:, None],
    "nested": lambda x: [[value] for value in x],
    "matrix": lambda x: np.array([x]).view(np.matrix),
    "masked": lambda x: np.ma.array(x, mask=False),
    "float16": lambda x: np.array(x, np.float16),
    "longdouble": lambda x: np.array(x, np.longdouble),
    "floats": lambda x: [float(value) for value in x],
    "ints and floats": lambda x: [*x[:-1], float(x[-1])],
    "objects": lambda x: np.array(x, object),
    "NumPy scalars": lambda x: list(np.array(x, np.uint8)),
    "0-d arrays": lambda x: [np.array(value) for value in x],
    "decimals": lambda x: [Decimal(value) for value in x],
    "enum": lambda x: [Number(value) for value in x],
    "__array__": ArrayWrapper,
    "CuPy": CupyArray,
    "0-d CuPy arrays": lambda x: list(map(CupyArray, x)),
    "Series": pd.Series,
    "Series keyed by words": lambda x: pd.Series(x, ["columns", "detach", *range(len(x) - 2)]),
    "Index": pd.Index,
    "Categorical": lambda x: pd.Categorical(x, [3, 9, 1, 0, 2]),
    "unused odd categories": lambda x: pd.Categorical(x, [0, 1, 2, 3, 0.5, "other"]),
    "nullable": lambda x: pd.Series(x, dtype="Int64"),
    "nullable floats": lambda x: pd.array(x, "Float32"),
    "sparse": lambda x: pd.Series(x, dtype="Sparse[int]"),
    "frame": lambda x: pd.DataFrame({"label": x}),
}
STRING_CONTAINERS = {
    "list": list,
    "array": np.array,
    "big-endian": lambda x: np.array(x, ">U3"),
    "objects": lambda x: np.array(x, object),
    "NumPy scalars": lambda x: list(np.array(x)),
    "nested": lambda x: [[value] for value in x],
    "enum": lambda x: [Letter(value) for value in x],
    "Series": pd.Series,
    "string": lambda x: pd.Series(x, dtype="string"),
    "category": lambda x: pd.Series(x, dtype="category"),
    "CategoricalIndex": pd.CategoricalIndex,
    "frame": lambda x: pd.DataFrame({"label": pd.Categorical(x, list("3210"), ordered=True)}),
}
if hasattr(np.dtypes, "StringDType"):
    STRING_CONTAINERS["StringDType"] = lambda x: np.array(x, "T")


@pytest.mark.parametrize("container_name", NUMBER_CONTAINERS)
def test_containers_of_numbers_give_the_same_result(container_name):
    check_container(NUMBER_CONTAINERS[container_name], int)


@pytest.mark.parametrize("container_name", STRING_CONTAINERS)
def test_containers_of_strings_give_the_same_result(container_name):
    check_container(STRING_CONTAINERS[container_name], str)


def test_bytes_ranges_and_memory_maps_are_read(tmp_path):
    check_container(np.array, lambda value: b"%d" % value)
    check_container(list, lambda value: b"%d" % value)
    assert best_map(range(3), range(9, 0, -3)).tolist() == [0, 1, 2]
    np.save(tmp_path / "y_true.npy", Y_TRUE)
    relabeled = best_map(np.load(tmp_path / "y_true.npy", mmap_mode="r"), Y_PRED)
    assert (type(relabeled), relabeled.tolist()) == (np.ndarray, RELABELED)


def test_matlab_cell_array_of_strings_is_read(tmp_path):
    savemat(tmp_path / "cells.mat", {"names": np.array([["B"], ["B"], ["NK"]], object)})
    names = loadmat(tmp_path / "cells.mat")["names"]
    assert best_map(names, [4, 4, 2]).tolist() == [["B"], ["B"], ["NK"]]


@pytest.mark.parametrize("squeeze", [False, True])
def test_empty_string_in_a_cell_array_is_a_label(tmp_path, squeeze):
    savemat(tmp_path / "cells.mat", {"names": np.array(["cat", "cat", "", "dog"], object)})
    names = loadmat(tmp_path / "cells.mat", squeeze_me=squeeze)["names"]
    assert match(names, [0, 0, 1, 1]).classes.tolist() == ["", "cat", "dog"]
    assert accuracy(names, [0, 0, 1, 1], ignore_label="") == 1


@pytest.mark.parametrize(
    "column",
    [
        [1.0, np.nan, 2.0, float("nan")],
        [1, None, 2, pd.NA],
        ["a", None, "b", np.nan],
        [None, None, 2**60, 2**60 + 1],
        np.ma.array([1, 0.5, 2, np.inf], mask=[0, 1, 0, 1]),
        np.ma.array([1, 1, 2, np.nan], mask=[0, 1, 0, 0]),
        np.ma.array(list("aabb"), mask=[0, 1, 0, 1]),
        [np.ma.array([1], mask=missing_value) for missing_value in (1, 1)]
        + [np.array([1]), np.array([2])],
        pd.Series([2**60, None, 2**60 + 1, None], dtype="Int64"),
        list(np.ma.array([2**60, 1, 2**60 + 1, 1], mask=[0, 1, 0, 1])),
        ArrayWrapper(np.ma.array([1, 1, 2, 2], mask=[0, 1, 0, 1])),
        [
            [np.ma.array([value], mask=missing_value)]
            for value in (1, 2)
            for missing_value in (0, 1)
        ],
        pd.Series([True, None, False, None], dtype="boolean"),
        pd.Series(["a", None, "b", None], dtype="string"),
        pd.Series(["a", pd.NaT, "b", None], dtype=object),
        pd.Categorical(["a", None, "b", None]),
        pd.DataFrame({"label": pd.array([2**60, None, 2**60 + 1, None], "Int64")}),
    ],
)
def test_missing_labels_are_detected(column):
    check_missing_labels(column)


@pytest.mark.parametrize("dtype", ["Int64", "UInt64", "category", "Sparse[object]"])
def test_large_labels_with_nulls_are_not_rounded(dtype):
    batch = pd.Series([2**53, 2**53 + 1, None], dtype=object).astype(dtype)
    for labels, ids in ([batch, batch], [range(3)] * 2), (batch.to_frame(), range(3)):
        assert match(labels, ids, ignore_label=np.nan).mapping == {0: 2**53, 1: 2**53 + 1}


@pytest.mark.parametrize("step", [1, -1])
def test_masked_integer_batch_stacks_with_a_float_batch(step):
    batches = [np.array([1.0, 2.0]), np.ma.array([1, 2], mask=[0, 1])][::step]
    assert match(batches, [[5, 6], [5, 6]], ignore_label=np.nan).support.tolist() == [2, 1]
