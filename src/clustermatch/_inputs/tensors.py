"""Copy torch tensors to the host. torch is never imported: the caller has already loaded it."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeAlias

from .._utils.arrays import Array

Tensor: TypeAlias = Any

_DTYPES_NOT_IN_NUMPY = "torch.bfloat", "torch.float8"


def get_torch() -> Any:
    return sys.modules["torch"]


def copy_to_host(tensor: Tensor) -> Array:
    """Return `tensor` as a NumPy array, which shares its memory if it is already on the CPU."""
    tensor = tensor.detach()
    try:
        tensor = tensor.cpu()
    except RuntimeError:
        # torch first compacts a strided view on the device, which can be out of memory. The range
        # of storage that the view covers is contiguous, so copying that allocates nothing there.
        shape, strides = tensor.shape, tensor.stride()
        extent = 1 + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
        tensor = tensor.as_strided((extent,), (1,)).cpu().as_strided(shape, strides)
    if tensor.is_floating_point() and str(tensor.dtype).startswith(_DTYPES_NOT_IN_NUMPY):
        tensor = tensor.float()
    array: Array = tensor.resolve_neg().numpy()
    return array


def stack_scalar_tensors(tensors: Sequence[Tensor]) -> Array | None:
    """Copy tensors of one element each to the host in one transfer.

    Return None if they differ in dtype, shape or device. torch would promote mixed dtypes with
    rounding, so the caller must then read them one by one.
    """
    if tensors[0].numel() == 1 and len(set(map(attrgetter("dtype"), tensors))) == 1:
        with suppress(RuntimeError, TypeError):  # the caller's path reports an unreadable tensor
            return copy_to_host(get_torch().stack(tuple(tensors)))
    return None
