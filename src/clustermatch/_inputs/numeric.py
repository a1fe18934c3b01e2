"""Validate weights, counts and costs, and convert them to arrays of real numbers."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from .._utils.arrays import Array
from .container_types import has_string_type
from .conversion import decode_categories, read_column
from .parameters import Parameter

_ZERO_HINT = "use 0 where nothing should be counted"


def read_real_array(data: Any, parameter: Parameter, hint: str) -> tuple[Array, Array]:
    """Return `data` as an array, and the same array with dtype object converted to float64."""
    array = decode_categories(read_column(data, parameter))
    if type(array) is not np.ndarray:
        raise ValueError(
            f"{parameter.name} must hold real numbers, but got masked or missing values; {hint}"
        )
    if array.dtype.kind in "biuf":
        return array, array
    if array.dtype == object and not has_string_type(set(map(type, array.flat))):
        try:
            with suppress(TypeError, ValueError):
                return array, array.astype(np.float64)
        except OverflowError:
            raise ValueError(
                f"{parameter.name} must be within the float64 limit of 1.8e308, but got a larger "
                "magnitude; use smaller numbers"
            ) from None
    raise TypeError(
        f"{parameter.name} must hold real numbers, with no strings and no missing values, but got "
        f"dtype {array.dtype}; {hint}"
    )


def read_numbers(data: Any, parameter: Parameter) -> Array:
    """Read counts or weights. The dtype is object only for integers that exceed int64."""
    array, floats = read_real_array(data, parameter, f"pass only numbers, and {_ZERO_HINT}")
    if array is floats or not (np.isfinite(floats) & (floats == np.floor(floats))).all():
        return floats
    with suppress(OverflowError):
        return array.astype(np.int64)
    return np.asarray(np.frompyfunc(int, 1, 1)(array))


def read_weights(data: Any, parameter: Parameter) -> tuple[Array, type]:
    """Return validated weights or counts, and the dtype in which to sum them."""
    weights = read_numbers(data, parameter)
    numeric_weights = weights.astype(float) if weights.dtype == object else weights
    minimum, maximum = float(numeric_weights.min(initial=0)), float(numeric_weights.max(initial=0))
    if not 0 <= minimum <= maximum < math.inf:
        raise ValueError(
            f"{parameter.name} must be finite and non-negative, but got "
            f"{maximum if minimum == 0 else minimum}; {_ZERO_HINT}"
        )
    if maximum * weights.size > 1e300:  # so that the sum of 1e8 such batches is still finite
        raise ValueError(
            f"{parameter.name} is too large to sum: expected maximum * size <= 1e300, but got "
            f"{maximum} * {weights.size}; divide it by a constant"
        )
    return weights, select_count_dtype(weights, maximum * weights.size)


def select_count_dtype(counts: Array, total: float | None = None) -> type:
    """Return the dtype in which to sum `counts`: int64 if that is exact, whatever their own dtype.

    A caller that knows an upper bound on their `total` can pass it, which saves a pass.
    """
    if total is None:
        with np.errstate(over="ignore"):
            total = float(counts.sum(dtype=np.float64))
    if total == math.inf:
        raise ValueError(
            "the counts are too large to sum: expected a finite total, but got inf; divide them by "
            "a constant"
        )
    fits_int64 = total < 0.999999 * 2**63  # with a margin for the rounding error of `total`
    if counts.dtype.kind != "f":
        return np.int64 if fits_int64 else object
    is_integral = fits_int64 and total.is_integer() and np.array_equal(counts, np.floor(counts))
    return np.int64 if is_integral else np.float64
