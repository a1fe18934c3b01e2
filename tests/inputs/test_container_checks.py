"""Containers whose array would not hold their values are never read as samples."""

import re
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Set

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from reference import score_with_scipy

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


MASKS = np.random.default_rng(0).integers(5, size=(2, 6, 8), dtype=np.uint8)


@pytest.mark.parametrize("mode", ["LA", "PA", "RGB", "RGBA", "CMYK"])
@pytest.mark.parametrize("call", CALLS)
def test_images_of_several_bands_raise(mode, call):
    image = Image.fromarray(MASKS[0]).convert(mode)
    for data in image, [image, image], (np.asarray(image), image), [[image], [image]]:
        with pytest.raises(ValueError, match=rf"image with the bands \('{mode[0]}', .*getchannel"):
            CALLS[call](data)


def test_images_of_different_sizes_get_the_hint_for_bands():
    images = [Image.new("LA", size) for size in ((2, 3), (4, 5))]
    with pytest.raises(ValueError, match="getchannel"):
        accuracy(images, images)


@pytest.mark.parametrize("mode", ["L", "P", "I", "F"])
def test_images_of_one_band_are_read(mode):
    y_true, y_pred = (Image.fromarray(mask).convert(mode) for mask in MASKS)
    assert accuracy(y_true, y_pred) == accuracy([y_true], [y_pred]) == score_with_scipy(*MASKS)
    assert accuracy(y_true, y_pred, sample_weight=y_pred) == score_with_scipy(*MASKS, MASKS[1])


@pytest.mark.parametrize("mode", ["LA", "PA", "RGB", "RGBA", "CMYK"])
def test_hint_for_bands_gives_the_correct_score(mode):
    bands = len(mode) * [Image.new("L", (8, 6))]
    bands[-1 if mode in ("RGB", "CMYK") else 0] = Image.fromarray(MASKS[0])
    image = Image.frombytes(mode, (8, 6), np.dstack(bands).tobytes())
    with pytest.raises(ValueError, match="y_true must have one value for each pixel") as error:
        accuracy(image, MASKS[1])
    message, namespace = str(error.value), {"np": np, "image": image, "mask": image}
    for expression in re.findall("where mask is (.*)", message):
        namespace["mask"] = eval(expression, namespace)
    expression = re.findall(r"image\.getchannel\(.*?\)|np\.asarray.*?1]", message)[-1]
    assert accuracy(eval(expression, namespace), MASKS[1]) == score_with_scipy(*MASKS)


class BitPatternTensor:
    """Like a Paddle tensor of bfloat16 or float8, whose array holds integers."""

    def __init__(self, dtype, array):
        self.dtype, self.array = dtype, array

    def __array__(self, dtype=None, copy=None):
        return self.array


@pytest.mark.parametrize(
    ("dtype", "array_dtype"), [("paddle.bfloat16", np.uint16), ("paddle.float8_e5m2", np.int8)]
)
@pytest.mark.parametrize("call", CALLS)
def test_floats_that_convert_to_bit_patterns_raise(dtype, array_dtype, call):
    tensor = BitPatternTensor(dtype, np.eye(2, dtype=array_dtype))
    for data in tensor, [tensor, tensor]:
        with pytest.raises(TypeError, match=rf'but got {dtype}.*\.astype\("float32"\)'):
            CALLS[call](data)
    scalar = BitPatternTensor(dtype, np.array(1, array_dtype))
    with pytest.raises(TypeError, match="ignore_label must have a dtype that NumPy can read"):
        accuracy([0, 1], [0, 1], ignore_label=scalar)


@pytest.mark.parametrize("dtype", ["uint16", "int8", "float16", "float32"])
def test_other_dtypes_of_such_tensors_are_read(dtype):
    tensor = BitPatternTensor(f"paddle.{dtype}", np.eye(2, dtype=dtype))
    assert hungarian(tensor) == [(0, 1), (1, 0)]


def test_series_is_not_rejected_for_its_index_values():
    series = pd.Series([0, 0, 1], ["membership", "getbands", "dtype"])
    assert accuracy(series, series) == accuracy([series], [series]) == 1
