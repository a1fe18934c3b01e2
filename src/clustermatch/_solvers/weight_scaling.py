"""Solve fractional or very large counts exactly by bit scaling, from the most significant bits."""

import math
from typing import Any

import numpy as np

from .._utils.arrays import Array, Shape
from .._utils.coo import CooMatrix
from .presolve import QUANTIZED_COUNT_SETTINGS, solve_with_presolve

_MAX_COUNT_BITS = 61  # the limit of the sparse solver


def solve_with_weight_scaling(entries: CooMatrix, shape: Shape) -> Array:
    """Return the row assigned to each column, or -1. Integers of up to 61 bits take one phase."""
    while entries.counts.dtype != np.int64 or entries.counts.max() >> _MAX_COUNT_BITS:
        unit = select_unit(entries.counts, _MAX_COUNT_BITS)
        quantized, remainders = split_remainders(entries, unit)
        # Weights mostly depend on the class, and the solver is faster with that side as columns.
        transposed = quantized.filter_entries(quantized.counts > 0).transpose()
        solution = solve_with_presolve(
            transposed, shape[::-1], QUANTIZED_COUNT_SETTINGS, compute_duals=True
        ).transpose()
        if not remainders.any():
            return solution.row_of_column
        entries = build_residual_problem(
            quantized, remainders, unit, solution.row_duals, solution.column_duals
        )
    return solve_with_presolve(entries, shape, compute_duals=False).row_of_column


def select_unit(counts: Array, bit_count: int) -> Any:
    """Return the power of two in units of which the largest count has `bit_count` bits.

    For integer `counts`, the result is at least 1.
    """
    if counts.dtype.kind == "f":
        return max(math.ldexp(1, math.frexp(counts.max())[1] - bit_count), math.ulp(0))
    return 1 << max(int(counts.max()).bit_length() - bit_count, 0)


def quantize_counts(counts: Array, unit: Any) -> Array:
    """Return floor(counts / unit) as int64."""
    if counts.dtype.kind == "f":
        return np.asarray(counts / unit).astype(np.int64)
    return (counts if unit == 1 else counts // unit).astype(np.int64, copy=False)


def split_remainders(entries: CooMatrix, unit: Any) -> tuple[CooMatrix, Array]:
    """Return `entries` quantized to multiples of `unit`, and the remainder of each count."""
    quotients = quantize_counts(entries.counts, unit)
    return (
        entries._replace(counts=quotients),
        entries.counts - quotients.astype(entries.counts.dtype) * unit,
    )


def build_residual_problem(
    quantized: CooMatrix, remainders: Array, unit: Any, row_duals: Array, column_duals: Array
) -> CooMatrix:
    """Return a matrix with the optima of `quantized * unit + remainders`, and with small counts.

    The duals are optimal for `quantized`. The remainders of an assignment sum to less than `margin`
    units, so every optimum assigns each row and column whose dual exceeds `margin`. Subtracting the
    excess from their entries therefore changes the total of all optima equally.
    """
    is_exact = not remainders.any()
    margin = 1 if is_exact else min(len(row_duals), len(column_duals)) + 1
    residuals = quantized.counts - np.maximum(row_duals - margin, 0)[quantized.rows]
    residuals -= np.maximum(column_duals - margin, 0)[quantized.cols]
    if not is_exact:
        residuals = np.maximum(residuals, -1).astype(remainders.dtype) * unit + remainders
    return CooMatrix(quantized.rows, quantized.cols, residuals).filter_entries(residuals > 0)
