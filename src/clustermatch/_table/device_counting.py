"""Count the (class, cluster) pairs of two CUDA tensors on their device.

Only the non-zero entries of the contingency matrix are copied to the host. An input that this
module does not accept takes the host path, which gives the same result and raises all the errors.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from .._inputs.container_types import is_tensor
from .._inputs.encoding import EncodedLabels
from .._inputs.samples import Samples
from .._inputs.tensors import Tensor, copy_to_host, get_torch
from .._utils.arrays import Array
from .._utils.coo import CooMatrix
from .counting import EMPTY_MATRIX, sum_by_key

_MIN_SAMPLE_COUNT = 1 << 17  # below this, a copy to the host takes less time than the kernels
_CHUNK_SIZE = 1 << 24  # `torch.unique` allocates about 20 bytes for each int32 key of a chunk

# The supported label dtypes, by their name in torch.
_LABEL_DTYPES = {
    f"torch.{name}": np.dtype(name) for name in ("bool", "uint8", "int8", "int16", "int32", "int64")
}


class _DeviceLabels(EncodedLabels):
    """The labels of a tensor, encoded as their offset from `minimum`.

    The codes are copied to the host only if a later step reads them: `best_map`, or a check for
    an invalid input format.
    """

    def __init__(self, tensor: Tensor, shape: tuple[int, ...], minimum: int, maximum: int) -> None:
        self.tensor, self.shape, self.minimum = tensor, shape, minimum
        self.values = np.arange(minimum, maximum + 1).astype(_LABEL_DTYPES[str(tensor.dtype)])
        self.code_offset, self.has_missing, self.code_count = 0, False, len(self.values)

    @cached_property
    def codes(self) -> Array:  # type: ignore[override]
        dtype_name = _select_dtype_name(self.code_count)
        codes = np.empty(self.tensor.shape, dtype_name)
        try:
            # torch copies straight into `codes`, after narrowing each chunk on the device.
            for source, target in _split_into_chunks([self.tensor, get_torch().from_numpy(codes)]):
                target.copy_(_subtract_offset(source.to(target.dtype, copy=True), self.minimum))
        except RuntimeError:  # the device is out of memory
            labels = copy_to_host(self.tensor)
            np.subtract(labels, np.int64(self.minimum), out=codes, casting="unsafe")
        return codes.reshape(self.shape)


def count_on_device(
    y_true: Any, y_pred: Any, sample_weight: Any
) -> tuple[Samples, CooMatrix] | None:
    """Return the samples and their counts, or None if the host must count them.

    In both cases, the GPU has finished writing to the arguments that are in host memory.
    """
    arguments = [y_true, y_pred] if sample_weight is None else [y_true, y_pred, sample_weight]
    device_tensors = [x for x in arguments if _is_on_device(x)]
    if not device_tensors:
        return None
    if len(device_tensors) < len(arguments):  # one may be the target of a `non_blocking` copy
        _synchronize_streams(device_tensors)
    if not _should_count_on_device(y_true, y_pred, sample_weight):
        return None
    # Running out of memory raises a RuntimeError, whose subclass depends on the torch version and
    # on the allocation that failed. Nothing has been changed at that point.
    with suppress(RuntimeError):
        return _count_tensors(arguments, (y_pred if _is_on_device(y_pred) else y_true).device)
    return None


def _is_on_device(data: Any) -> bool:
    return is_tensor(data) and bool(data.is_cuda)


def _synchronize_streams(device_tensors: list[Tensor]) -> None:
    """Wait for the current stream of each tensor's device, as `tensor.cpu()` would."""
    for device in {tensor.device for tensor in device_tensors}:
        get_torch().cuda.current_stream(device).synchronize()


def _should_count_on_device(y_true: Any, y_pred: Any, sample_weight: Any) -> bool:
    if not (is_tensor(y_pred) and y_pred.numel() >= _MIN_SAMPLE_COUNT):
        return False
    if sample_weight is not None and not (
        _is_dense_integer_tensor(sample_weight) and sample_weight.dtype == get_torch().bool
    ):
        return False
    return (
        (_is_on_device(y_pred) or _is_on_device(y_true))
        and _is_dense_integer_tensor(y_true)
        and _is_dense_integer_tensor(y_pred)
    )


def _is_dense_integer_tensor(tensor: Any) -> bool:
    """Return True for a strided tensor of integers or booleans that holds its own data.

    A subclass with its own `__torch_dispatch__`, such as a distributed tensor, may not hold it.
    """
    torch = get_torch()
    # torch 1.11 has neither `is_nested` nor a default `__torch_dispatch__`.
    default_dispatch = getattr(torch.Tensor, "__torch_dispatch__", None)
    return (
        is_tensor(tensor)
        and str(tensor.dtype) in _LABEL_DTYPES
        and tensor.layout == torch.strided
        and not getattr(tensor, "is_nested", False)
        and getattr(type(tensor), "__torch_dispatch__", None) is default_dispatch
    )


def _count_tensors(tensors: list[Tensor], device: Any) -> tuple[Samples, CooMatrix] | None:
    """Count `tensors`, which are `y_true`, `y_pred` and optionally a mask of the valid samples."""
    torch = get_torch()
    shape = tuple(tensors[0].shape)
    # A subclass would run its `__torch_function__` in every call below.
    tensors = [tensor.as_subclass(torch.Tensor).squeeze() for tensor in tensors]
    y_true, y_pred = tensors[:2]
    if any(tensor.shape != y_true.shape for tensor in tensors):
        return None
    chunks = list(_split_into_chunks(tensors))
    true_bounds, pred_bounds = _find_bounds(chunks, device)
    if not (_can_encode(y_true, *true_bounds) and _can_encode(y_pred, *pred_bounds)):
        return None
    true_labels = _DeviceLabels(y_true, shape, *true_bounds)
    pred_labels = _DeviceLabels(y_pred, shape, *pred_bounds)

    column_count = pred_labels.code_count
    masked_key = true_labels.code_count * column_count  # one past the last key of the matrix
    key_dtype = getattr(torch, _select_dtype_name(masked_key))
    key_offset = true_labels.minimum * column_count + pred_labels.minimum
    results = []
    for true_chunk, pred_chunk, *optional_mask in chunks:
        # key = row * column_count + column. Intermediate values can wrap around in `key_dtype`,
        # but the arithmetic is modular and the final key fits, so the key is exact.
        keys = pred_chunk.to(device, key_dtype, copy=True)
        keys.add_(true_chunk.to(device), alpha=column_count)
        _subtract_offset(keys, key_offset)
        for mask in optional_mask:  # compare the bytes, because True is not always stored as 1
            keys.masked_fill_(mask.to(device).view(torch.uint8) == 0, masked_key)
        distinct_keys, counts = _count_keys(keys)
        entry_count = len(counts) - int(distinct_keys[-1] == masked_key)
        results.append((distinct_keys[:entry_count], counts[:entry_count]))
    if len(results) == 1:
        entries = CooMatrix.from_linear_indices(*results[0], column_count)
    else:
        keys, counts = map(np.concatenate, zip(*results, strict=True))
        entries = sum_by_key(keys, counts, column_count) if len(keys) else EMPTY_MATRIX
    return Samples(true_labels, pred_labels, None, np.int64), entries


def _can_encode(tensor: Tensor, minimum: int, maximum: int) -> bool:
    """Return True if the offsets of the labels from `minimum` can serve as their codes."""
    if tensor.dtype == get_torch().bool:
        return maximum <= 1  # Pillow stores True as 255, which some torch kernels do not normalize
    # Scattered labels need hashing. The limit of 2**31 keeps every key within int64.
    return maximum - minimum <= min(tensor.numel(), 2**31) and maximum < 2**63 - 1


def _split_into_chunks(tensors: Sequence[Tensor]) -> Iterator[Sequence[Tensor]]:
    """Yield corresponding views of `tensors` of equal shape, of up to `_CHUNK_SIZE` elements."""
    if tensors[0].numel() <= _CHUNK_SIZE:
        yield tensors
    elif row_count := _CHUNK_SIZE // tensors[0][0].numel():
        yield from zip(*(tensor.split(row_count) for tensor in tensors), strict=True)
    else:
        for rows in zip(*tensors, strict=True):
            yield from _split_into_chunks(rows)


def _find_bounds(chunks: list[Sequence[Tensor]], device: Any) -> list[tuple[int, int]]:
    """Return the minimum and maximum of `y_true` and of `y_pred`, with one synchronization."""
    torch = get_torch()
    bounds = []
    for chunk in chain.from_iterable(tensors[:2] for tensors in chunks):
        integers = chunk.view(torch.uint8) if chunk.dtype == torch.bool else chunk
        bounds += [bound.to(device) for bound in integers.aminmax()]
    values = torch.stack(bounds).tolist()
    return [(min(values[start::4]), max(values[start + 1 :: 4])) for start in (0, 2)]


def _select_dtype_name(value_count: int) -> str:
    """Return the narrowest integer dtype of both torch and NumPy that holds 0 to `value_count`."""
    if value_count < 2**8:
        return "uint8"
    if value_count < 2**15:
        return "int16"
    return "int32" if value_count < 2**31 else "int64"


def _subtract_offset(tensor: Tensor, offset: int) -> Tensor:
    """Subtract `offset` in place, modulo the range of the dtype of `tensor`."""
    if not offset:
        return tensor
    limits = get_torch().iinfo(tensor.dtype)
    return tensor.add_((-offset - limits.min) % 2**limits.bits + limits.min)


def _count_keys(keys: Tensor) -> tuple[Array, Array]:
    """Return the distinct `keys`, sorted, and the count of each."""
    distinct_keys, counts = keys.unique(return_counts=True)
    return distinct_keys.cpu().numpy(), counts.cpu().numpy()
