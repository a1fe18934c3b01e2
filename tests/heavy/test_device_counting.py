"""Counting on the device equals counting the same labels as NumPy arrays.

Each test runs on CPU tensors, for which the `device` fixture selects the device path, and again on
CUDA tensors if there is a GPU.
"""

import pickle
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from reference import count_pairs, get_stored_entries

from clustermatch import Contingency, accuracy, best_map, error_rate, match
from clustermatch._table import device_counting as device_module

requires_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="requires CUDA")
SHAPE = 3, 20, 24
DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64"]
MIN_SAMPLE_COUNT = device_module._MIN_SAMPLE_COUNT


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=requires_cuda)])
def device(request, monkeypatch):
    monkeypatch.setattr(device_module, "_MIN_SAMPLE_COUNT", 1)
    if request.param == "cpu":
        monkeypatch.setattr(device_module, "_is_on_device", torch.is_tensor)
        monkeypatch.setattr(device_module, "_synchronize_streams", lambda tensors: None)
    return request.param


@pytest.fixture
def counted_chunks(monkeypatch):
    """The size and dtype of each chunk of keys that was counted on the device."""
    chunks = []

    def count_keys(keys, original=device_module._count_keys):
        result = original(keys)
        chunks.append((keys.numel(), keys.dtype))
        return result

    monkeypatch.setattr(device_module, "_count_keys", count_keys)
    return chunks


def describe_array(array):
    return type(array), array.dtype, array.shape, array.tolist()


def run_updates(y_true, y_pred, ignore_label=None, sample_weight=None, **_):
    table = Contingency(ignore_label=ignore_label)
    for _ in range(2):
        table.update(y_true, y_pred, sample_weight=sample_weight)
    return table.to_dict(), table._pending_formats


ENTRY_POINTS = [
    accuracy,
    error_rate,
    lambda *arguments, **options: pickle.dumps(match(*arguments, **options)),
    lambda *arguments, **options: describe_array(best_map(*arguments, **options)),
    run_updates,
]


def get_outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except (TypeError, ValueError) as error:
        return repr(error)


@pytest.fixture
def check_equal_to_host(device, counted_chunks):
    """Compare all entry points on tensors and on arrays, and assert which path counted."""

    def check_inputs(y_true, y_pred, sample_weight=None, on_device=True, convert=None, **options):
        convert = convert or (lambda array: torch.tensor(array).to(device))
        arrays = {"y_true": y_true, "y_pred": y_pred}
        if sample_weight is not None:
            arrays["sample_weight"] = sample_weight
        tensors = {name: convert(array) for name, array in arrays.items()}
        for function in ENTRY_POINTS:
            counted_chunks.clear()
            expected = get_outcome(function, **arrays, **options)
            assert get_outcome(function, **tensors, **options) == expected
            assert bool(counted_chunks) == on_device
        for name, array in arrays.items():
            assert tensors[name].tolist() == array.tolist()

    return check_inputs


def make_labels(class_count=7, cluster_count=9, shape=SHAPE):
    """Return random labels that include the first and last class and cluster."""
    rng = np.random.default_rng([class_count, cluster_count])
    y_true, y_pred = (rng.integers(count, size=shape) for count in (class_count, cluster_count))
    y_true.flat[:4] = 0, 0, class_count - 1, class_count - 1
    y_pred.flat[:4] = 0, cluster_count - 1, 0, cluster_count - 1
    return y_true, y_pred


def make_mask(shape=SHAPE, valid_fraction=0.7):
    return np.random.default_rng(1).random(shape) < valid_fraction


@pytest.mark.parametrize("true_dtype", DTYPES)
@pytest.mark.parametrize("pred_dtype", DTYPES)
def test_every_pair_of_dtypes(true_dtype, pred_dtype, check_equal_to_host):
    y_true, y_pred = make_labels()
    check_equal_to_host(y_true.astype(true_dtype), y_pred.astype(pred_dtype))
    y_true, y_pred = make_labels(256, 256)  # the full range of both 8-bit dtypes
    check_equal_to_host((y_true - 128).astype(true_dtype), (y_pred - 128).astype(pred_dtype))


@pytest.mark.parametrize("seed", range(40))
def test_random_labels_and_options(seed, device, check_equal_to_host, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(device_module, "_CHUNK_SIZE", int(rng.choice([70, 500, 10**6])))
    shape = rng.permutation([*rng.integers(2, 12, rng.integers(3)), 1, 120])
    y_true, y_pred = (
        (labels + rng.choice([0, 0, -3, 100])).astype(rng.choice(DTYPES[3:]))
        for labels in make_labels(*rng.integers(1, 100, 2), shape)
    )
    options = {
        "ignore_label": [None, y_true.item(9), [255, -100]][rng.integers(3)],
        "noise_label": [None, y_pred.item(9)][rng.integers(2)],
        "many_to_one": rng.random() < 0.3,
    }
    check_equal_to_host(y_true, y_pred.squeeze(), **options)
    mask = make_mask(shape, rng.choice([0.01, 0.5, 0.99]))
    check_equal_to_host(y_true, y_pred, mask.squeeze(), **options)
    *tensors, mask_tensor = (torch.tensor(x).to(device) for x in (y_true, y_pred, mask))
    assert get_stored_entries(Contingency().update(*tensors)) == count_pairs(y_true, y_pred)
    masked_table = Contingency().update(*tensors, sample_weight=mask_tensor)
    assert get_stored_entries(masked_table) == count_pairs(y_true[mask], y_pred[mask])


@pytest.mark.parametrize(
    ("class_count", "cluster_count", "key_dtype"),
    [
        (15, 17, torch.uint8),
        (16, 16, torch.int16),
        (1, 255, torch.uint8),
        (1, 256, torch.int16),
        (151, 217, torch.int16),  # 2**15 - 1
        (128, 256, torch.int32),
        (1, 2**15, torch.int32),
        (46_340, 46_341, torch.int32),
        (2**15, 2**16, torch.int64),
    ],
)
def test_key_dtype_thresholds(
    class_count, cluster_count, key_dtype, check_equal_to_host, counted_chunks
):
    y_true, y_pred = make_labels(class_count, cluster_count, 100)
    repeat_count = 1 + max(class_count, cluster_count) // 100
    y_true, y_pred = y_true.repeat(repeat_count) - 5, y_pred.repeat(repeat_count) + 3
    for mask in None, make_mask(y_true.shape):
        check_equal_to_host(y_true, y_pred, mask)
        assert {dtype for _, dtype in counted_chunks} == {key_dtype}


@pytest.mark.parametrize("offset", [-(2**63), -(2**31) - 3, -100, 2**15 - 3, 2**40, 2**63 - 10])
def test_labels_far_from_zero(offset, check_equal_to_host):
    y_true, y_pred = make_labels()
    check_equal_to_host(y_true + offset, y_pred + offset)
    check_equal_to_host(y_true + offset, y_pred + offset, make_mask())


@pytest.mark.parametrize(
    ("labels", "on_device"),
    [
        ([0, 0, 0, 4], True),
        ([0, 0, 0, 5], False),
        ([-(2**63), 0, 0, 2**63 - 2], False),
        ([2**63 - 2] * 4, True),
        ([2**63 - 1] * 4, False),
    ],
)
def test_scattered_labels_take_the_host_path(labels, on_device, check_equal_to_host):
    check_equal_to_host(np.array(labels), np.arange(4), on_device=on_device)
    check_equal_to_host(np.arange(4), np.array(labels), on_device=on_device)


@pytest.mark.parametrize("size", [MIN_SAMPLE_COUNT - 1, MIN_SAMPLE_COUNT])
def test_sample_count_threshold(size, check_equal_to_host, monkeypatch):
    monkeypatch.setattr(device_module, "_MIN_SAMPLE_COUNT", MIN_SAMPLE_COUNT)
    check_equal_to_host(*make_labels(shape=size), on_device=size >= MIN_SAMPLE_COUNT)


@pytest.mark.parametrize("chunk_size", [23, 24, 25, 479, 480, 1439, 1440])
def test_chunks_are_bounded_and_cover_each_sample_once(
    chunk_size, check_equal_to_host, counted_chunks, monkeypatch
):
    monkeypatch.setattr(device_module, "_CHUNK_SIZE", chunk_size)
    y_true, y_pred = make_labels()
    y_true[-1, -1, -1], y_pred[1, 5, 5] = 300, -4  # the bounds are not in the first chunk
    for mask in None, make_mask():
        check_equal_to_host(y_true, y_pred, mask)
        sizes = [size for size, _ in counted_chunks]
        assert max(sizes) <= chunk_size
        assert sum(sizes) == 2 * y_true.size


@pytest.mark.parametrize("chunk_size", [480, 1440])
def test_masks_that_drop_labels_chunks_or_everything(chunk_size, check_equal_to_host, monkeypatch):
    monkeypatch.setattr(device_module, "_CHUNK_SIZE", chunk_size)
    y_true, y_pred = make_labels()
    for mask in (
        y_true != 0,
        y_pred != 8,
        (y_true != 6) | (y_pred != 8),  # the last key of the matrix
        (y_true == 6) & (y_pred == 8),
        np.indices(SHAPE)[0] == 1,
        np.ones(SHAPE, bool),
        np.zeros(SHAPE, bool),
    ):
        check_equal_to_host(y_true, y_pred, mask)
        check_equal_to_host(y_true, y_pred, mask, ignore_label=6, noise_label=0)


def test_mask_of_another_shape_raises_as_on_the_host(check_equal_to_host):
    mask = make_mask()
    for invalid_mask in mask[0], mask[:1], mask.ravel(), mask.T, np.array(True):
        check_equal_to_host(*make_labels(), invalid_mask, on_device=False)


def test_mask_bytes_other_than_one_count_once(device, counted_chunks):
    arrays = make_labels()
    mask_bytes = np.random.default_rng(0).choice(np.uint8([0, 1, 2, 254, 255]), SHAPE)
    mask = torch.tensor(mask_bytes).to(device).view(torch.bool)
    table = Contingency().update(*(torch.tensor(x).to(device) for x in arrays), sample_weight=mask)
    assert get_stored_entries(table) == count_pairs(*(x[mask_bytes > 0] for x in arrays))
    assert counted_chunks


class Subclass(torch.Tensor):
    """Like MONAI's MetaTensor, it intercepts every torch function."""

    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        assert function.__name__ not in ("aminmax", "unique")
        return super().__torch_function__(function, types, args, kwargs)


VIEWS = {
    "transposed": lambda tensor: tensor.permute(2, 0, 1).contiguous().permute(1, 2, 0),
    "strided": lambda tensor: tensor.repeat_interleave(2, -1)[..., 1::2],
    "subclass": lambda tensor: tensor.as_subclass(Subclass),
    "parameter": lambda tensor: torch.nn.Parameter(tensor, requires_grad=False),
}


@pytest.mark.parametrize("view", VIEWS)
def test_views_and_subclasses(view, device, check_equal_to_host):
    for mask in None, make_mask():
        check_equal_to_host(
            *make_labels(), mask, convert=lambda x: VIEWS[view](torch.tensor(x).to(device))
        )


class OldTensor(torch.Tensor):
    @property
    def is_nested(self):
        raise AttributeError("is_nested")


def test_tensors_without_the_attributes_of_torch_1_12(device, check_equal_to_host, monkeypatch):
    monkeypatch.delattr(torch.Tensor, "__torch_dispatch__", raising=False)
    check_equal_to_host(
        *make_labels(), convert=lambda x: torch.tensor(x).to(device).as_subclass(OldTensor)
    )


def test_expanded_tensor(device, counted_chunks):
    y_true, y_pred = torch.arange(5).to(device).expand(4, 5), torch.arange(4).to(device)[:, None]
    assert accuracy(y_true, y_pred.expand(4, 5)) == 4 / 20
    mask = (y_pred > 1).expand(4, 5)
    assert accuracy(y_true, y_pred.expand(4, 5), sample_weight=mask) == 2 / 10
    assert len(counted_chunks) == 2


@pytest.mark.parametrize("mode", ["inference", "autocast", "deterministic"])
def test_torch_modes(mode, device, check_equal_to_host):
    contexts = {"inference": torch.inference_mode(), "autocast": torch.autocast(device)}
    torch.use_deterministic_algorithms(mode == "deterministic")
    try:
        with contexts.get(mode, nullcontext()):
            check_equal_to_host(*make_labels())
            check_equal_to_host(*make_labels(), make_mask())
    finally:
        torch.use_deterministic_algorithms(False)


def test_boolean_bytes_other_than_one_take_the_host_path(device, counted_chunks):
    mask = torch.tensor([0, 255, 1, 255, 0] * 99, dtype=torch.uint8).to(device).view(torch.bool)
    for other in mask, torch.tensor([4, 3, 3, 3, 4] * 99).to(device):
        assert best_map(mask, other).tolist() == [False, True, True, True, False] * 99
        assert match(other, mask).counts.sum(axis=0).tolist() == [2 * 99, 3 * 99]
    assert not counted_chunks


def test_uint8_masks_with_a_void_label(check_equal_to_host):
    y_true, y_pred = (labels.astype(np.uint8) for labels in make_labels(19, 27))
    y_true[:, :3] = 255
    check_equal_to_host(y_true, y_pred, ignore_label=255)
    check_equal_to_host(y_true[:, :3], y_pred[:, :3], ignore_label=255)  # all samples are ignored
    check_equal_to_host(y_true, y_pred, ignore_label="255")


def test_invalid_formats_raise_as_on_the_host(check_equal_to_host):
    y_true, y_pred = make_labels(5, 5)
    one_hot = [np.moveaxis(np.eye(5, dtype=np.uint8)[x], -1, 1) for x in (y_true, y_pred)]
    palette = np.random.default_rng(0).integers(256, size=(5, 3), dtype=np.uint8)
    ids = np.arange(y_true.size)
    for pair, options, message in (
        (one_hot, {}, "one-hot"),
        ([np.where(y_true[:, None], x, 255) for x in one_hot], {"ignore_label": 255}, "one-hot"),
        ([np.where(y_true[:, None], x, np.int8(-1)) for x in one_hot], {"ignore_label": -1}, "hot"),
        ([palette[y_true], palette[y_pred]], {}, "RGB masks"),
        ([np.c_[ids, y_true.ravel()], np.c_[ids, y_pred.ravel()]], {}, "sample ids"),
    ):
        with pytest.raises(ValueError, match=message):
            accuracy(*pair, **options)
        check_equal_to_host(*pair, **options)
        check_equal_to_host(*pair, make_mask(pair[0].shape), **options)


@pytest.mark.parametrize("shape", [SHAPE, (40,)])
@pytest.mark.parametrize("foreground", [0, 0.02, 0.5, 1])
def test_binary_masks(shape, foreground, check_equal_to_host):
    check_equal_to_host(*(np.random.default_rng(0).random((2, *shape)) < foreground))


def test_codes_are_copied_only_for_best_map(device, monkeypatch):
    copied = []

    def copy_codes(labels, original=device_module._DeviceLabels.codes.func):
        copied.append(labels.tensor.data_ptr())
        return original(labels)

    monkeypatch.setattr(device_module._DeviceLabels, "codes", property(copy_codes))
    y_true, y_pred = (torch.tensor(x, dtype=torch.uint8).to(device) for x in make_labels())
    for function in accuracy, error_rate, match, Contingency().update:
        function(y_true, y_pred)
        function(y_true, y_pred, sample_weight=y_true > 0)
    assert not copied
    best_map(y_true, y_pred)
    assert set(copied) == {y_pred.data_ptr()}


def test_unsupported_inputs_take_the_host_path(check_equal_to_host):
    y_true, y_pred = make_labels()
    for weights in y_true + 1, y_true.astype(np.uint8), make_mask().astype(np.float32):
        check_equal_to_host(y_true, y_pred, weights, on_device=False)
    check_equal_to_host(y_true, y_pred.astype(np.float32), on_device=False)
    check_equal_to_host(y_true.astype(np.uint16), y_pred, on_device=False)
    check_equal_to_host(y_true, y_pred.transpose(0, 2, 1), on_device=False)


def test_masks_that_are_not_tensors_take_the_host_path(device, counted_chunks):
    arrays, mask = make_labels(), make_mask()
    tensors = [torch.tensor(array).to(device) for array in arrays]
    for weights in mask, mask.tolist(), list(torch.tensor(mask).to(device)):
        assert accuracy(*tensors, sample_weight=weights) == accuracy(*(x[mask] for x in arrays))
    assert not counted_chunks


@pytest.mark.filterwarnings("ignore:The PyTorch API of (nested tensors|MaskedTensors)")
def test_tensors_without_strided_data_raise_as_on_the_host(device, counted_chunks):
    labels = torch.arange(6).to(device).view(2, 3)
    for tensor in (
        labels.to_sparse(),
        torch.nested.nested_tensor(list(labels)),
        torch.masked.masked_tensor(labels, labels > 0),
    ):
        with pytest.raises(TypeError, match="must be convertible to an array"):
            accuracy(tensor, labels)
    with pytest.raises(TypeError, match="sample_weight must be convertible to an array"):
        accuracy(labels, labels, sample_weight=(labels > 0).to_sparse())
    assert not counted_chunks


def test_cpu_tensors_take_the_host_path(counted_chunks):
    labels = torch.arange(MIN_SAMPLE_COUNT) % 5
    assert accuracy(labels, labels) == 1
    assert not counted_chunks


@pytest.mark.parametrize("failing_call", range(6))
def test_out_of_memory_falls_back_to_the_host(failing_call, device, monkeypatch):
    """Three chunks are counted, and then three are narrowed for `best_map`."""
    calls = []

    def subtract_offset(tensor, offset, original=device_module._subtract_offset):
        calls.append(None)
        if len(calls) == failing_call + 1:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return original(tensor, offset)

    monkeypatch.setattr(device_module, "_CHUNK_SIZE", 480)
    monkeypatch.setattr(device_module, "_subtract_offset", subtract_offset)
    arrays = [(labels * 30 - 128).astype(np.int8) for labels in make_labels()]
    tensors = [torch.tensor(array).to(device) for array in arrays]
    assert describe_array(best_map(*tensors)) == describe_array(best_map(*arrays))
    assert len(calls) == failing_call + 1
    calls.clear()
    assert get_stored_entries(Contingency().update(*tensors)) == count_pairs(*arrays)


def test_strided_view_is_copied_without_device_memory(monkeypatch):
    def copy_if_contiguous(tensor):
        if not tensor.is_contiguous():
            raise torch.OutOfMemoryError("CUDA out of memory")
        return tensor.clone()

    monkeypatch.setattr(torch.Tensor, "cpu", copy_if_contiguous)
    view = torch.arange(120).view(4, 5, 6)[1:, 1:4, ::2].permute(2, 0, 1)
    assert best_map(view, view).tolist() == view.tolist()


# name: (the arguments that are on the CPU, their dtype if not the default, the device counts them)
PENDING_COPIES = {
    "y_true": (["y_true"], None, True),
    "y_pred": (["y_pred"], None, True),
    "mask": (["sample_weight"], None, True),
    "y_true and mask": (["y_true", "sample_weight"], None, True),
    "converted y_true": (["y_true"], torch.bfloat16, False),
    "converted labels": (["y_true", "y_pred"], torch.bfloat16, False),
    "beside an array": (["y_true"], torch.bfloat16, False),
}


@pytest.mark.parametrize("name", PENDING_COPIES)
def test_pending_copy_to_the_cpu_is_awaited(name, device, counted_chunks, monkeypatch):
    cpu_names, cpu_dtype, on_device = PENDING_COPIES[name]
    arrays = dict(zip(["y_true", "y_pred"], make_labels(), strict=True), sample_weight=make_mask())
    sources = {key: torch.tensor(array).to(device) for key, array in arrays.items()}
    if name == "beside an array":  # only the mask is on the device
        sources["y_pred"] = arrays["y_pred"]
    targets = {
        key: torch.zeros(SHAPE, dtype=cpu_dtype or sources[key].dtype, pin_memory=device == "cuda")
        for key in cpu_names
    }

    def copy_to_targets(*_):
        for key, target in targets.items():
            target.copy_(sources[key], non_blocking=True)

    if device == "cuda":
        copy_to_targets()  # loading a kernel for the first time can synchronize
        match(**sources | targets)
        for target in targets.values():
            target.zero_()
        torch.cuda._sleep(200_000_000)  # clock cycles, to delay the copies
        copy_to_targets()
    else:  # the copies finish only when the stream is synchronized
        device_ids = {id(tensor) for tensor in filter(torch.is_tensor, sources.values())}
        monkeypatch.setattr(device_module, "_is_on_device", lambda data: id(data) in device_ids)
        monkeypatch.setattr(device_module, "_synchronize_streams", copy_to_targets)
    assert match(**sources | targets).counts.tolist() == match(**arrays).counts.tolist()
    assert bool(counted_chunks) == on_device


@requires_cuda
@pytest.mark.parametrize("class_count", [19, 1000, 100_000])
def test_temporary_gpu_memory_is_bounded(class_count, counted_chunks):
    y_true = torch.arange(2**27, device="cuda") % class_count
    for y_pred, mask in (y_true, None), (y_true.cpu(), None), (y_true.cpu(), y_true.cpu() != 1):
        torch.cuda.reset_peak_memory_stats()
        allocated = torch.cuda.memory_allocated()
        assert best_map(y_pred, y_true, sample_weight=mask)[-1] == y_true[-1].item()
        assert torch.cuda.max_memory_allocated() - allocated < 1e9
    assert counted_chunks


@requires_cuda
def test_real_out_of_memory(counted_chunks):
    arrays = make_labels(shape=(8, 1024, 1024))
    y_true, y_pred = (torch.tensor(array).cuda()[..., ::2] for array in arrays)
    expected = Contingency().update(*(array[..., ::2] for array in arrays)).to_dict()
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0)  # every new allocation fails
    try:
        assert Contingency().update(y_true, y_pred).to_dict() == expected
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert not counted_chunks


SCALAR_LISTS = {
    "int64": [torch.tensor(value) for value in (5, 2**60 + 1, 2**60)],
    "uint8 of shape (1,)": list(torch.tensor([[3], [255], [3]], dtype=torch.uint8)),
    "bool": list(torch.tensor([True, False, True])),
    "bfloat16": list(torch.tensor([1, 2, 256], dtype=torch.bfloat16)),
    "float64": list(torch.tensor([1, 2**60, 1e300], dtype=torch.float64)),
    "int64 and float32": [torch.tensor(2**24 + 1), torch.tensor(2.0**24), torch.tensor(2**60 + 1)],
    "uint8 and int8": [torch.tensor(x).to(y) for x, y in [(255, torch.uint8), (-1, torch.int8)]],
}


@pytest.mark.parametrize("name", SCALAR_LISTS)
def test_lists_of_scalar_tensors_equal_lists_of_arrays(name, device):
    tensors = SCALAR_LISTS[name]
    arrays = [(x.float() if x.dtype == torch.bfloat16 else x).numpy() for x in tensors]
    expected = describe_array(best_map(arrays, arrays))
    on_device = [tensor.to(device) for tensor in tensors]
    for labels in on_device, tuple(on_device), tensors[:1] + on_device[1:]:
        assert describe_array(best_map(labels, labels)) == expected


def test_scalar_tensors_are_copied_in_one_transfer(device, monkeypatch):
    shapes = []

    def record_copy(tensor, original=torch.Tensor.cpu):
        shapes.append(tensor.shape)
        return original(tensor)

    monkeypatch.setattr(torch.Tensor, "cpu", record_copy)
    assert accuracy(list(torch.arange(50).to(device)), range(50)) == 1
    assert shapes == [(50,)]


def test_scalar_tensors_of_unequal_shapes_raise():
    with pytest.raises(ValueError, match="ragged"):
        accuracy([torch.tensor(1), torch.tensor([1, 2])], [0, 1])


@requires_cuda
def test_cupy_arrays_are_read():
    cupy = pytest.importorskip("cupy")
    y_true, y_pred = make_labels()
    expected = describe_array(best_map(y_true, y_pred, sample_weight=y_true, ignore_label=1))
    options = {"sample_weight": cupy.array(y_true), "ignore_label": cupy.array([1])}
    assert describe_array(best_map(cupy.array(y_true), cupy.array(y_pred), **options)) == expected
    assert accuracy(list(cupy.array([0, 0, 1])), cupy.array([5, 5, 6])) == 1
