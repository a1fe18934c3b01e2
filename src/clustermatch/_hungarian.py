"""`hungarian`: the linear assignment problem on a general cost matrix."""

import math

import numpy as np

from ._inputs.conversion import ArrayLike
from ._inputs.numeric import read_real_array
from ._inputs.parameters import Parameter
from ._solvers.cost_scaling import solve_in_native_precision, solve_with_cost_scaling
from ._utils.arrays import Array


def hungarian(cost: ArrayLike, *, maximize: bool = False) -> list[tuple[int, int]]:
    """Solve the linear assignment problem: assign rows to distinct columns at minimum total cost.

    Parameters
    ----------
    cost : 2-D array-like of real numbers
        May be rectangular: the shorter side is then assigned completely. ``inf`` (``-inf`` if
        `maximize`) forbids a pair. Huge finite costs do not absorb the small ones.
    maximize : bool
        Find the maximum total instead.

    Returns
    -------
    list of (row, column)
        Sorted by row.

    Examples
    --------
    >>> hungarian([[12, 24, 5], [23, 21, 15], [17, 19, 13]])
    [(0, 2), (1, 1), (2, 0)]
    """
    forbidden_cost = -math.inf if maximize else math.inf
    hint = f"use {forbidden_cost} to forbid a pair"
    sparse_hint = f"pass a dense array. An absent entry of a sparse matrix would cost 0, so {hint}"
    original_cost, matrix = read_real_array(cost, Parameter("cost", sparse_hint=sparse_hint), hint)
    if matrix.ndim != 2:
        raise ValueError(f"cost must be a 2-D matrix, but got shape {matrix.shape}")
    if not matrix.size:
        return []
    if matrix.dtype.kind == "f":
        matrix = matrix.astype(np.promote_types(matrix.dtype, np.float64), copy=False)
    if assignment := solve_in_native_precision(matrix, bool(maximize)):
        return list(zip(assignment[0].tolist(), assignment[1].tolist(), strict=True))

    forbidden_mask = ~np.isfinite(matrix)
    if forbidden_mask.any():
        if np.isnan(matrix).any():
            raise ValueError(f"cost must hold real numbers, but got NaN; {hint}")
        if (matrix == -forbidden_cost).any():
            raise ValueError(
                f"cost must have a finite optimum, but got the entry {-forbidden_cost}; {hint}"
            )
        matrix = np.where(forbidden_mask, 0, matrix)
    terms = _split_into_float_terms(original_cost, matrix)
    rows, cols = solve_with_cost_scaling(
        terms if maximize else np.negative(terms, out=terms), forbidden_mask
    )
    if forbidden_mask[rows, cols].any():
        raise ValueError(
            f"cost matrix of shape {matrix.shape} is infeasible: every assignment of {len(rows)} "
            f"pairs includes an entry equal to {forbidden_cost}. Replace some {forbidden_cost} "
            "entries with finite costs"
        )
    return sorted(zip(rows.tolist(), cols.tolist(), strict=True))


def _split_into_float_terms(original_cost: Array, finite_cost: Array) -> Array:
    """Return float matrices whose exact sum is the cost, so that no large integer is rounded."""
    if finite_cost.dtype.kind != "f":
        low_bits = finite_cost & 0xFFFFFFFF
        return np.array([finite_cost - low_bits, low_bits], np.float64)
    terms = [finite_cost]
    if original_cost.dtype == object:
        is_large = abs(finite_cost) >= 2**53
        values = original_cost[is_large].tolist()  # mostly a few distinct penalties
        residuals = {value: int(value) - int(float(value)) for value in set(values)}
        while any(residuals.values()):
            terms.append(np.zeros(finite_cost.shape))
            terms[-1][is_large] = np.fromiter(map(residuals.get, values), float, len(values))
            residuals = {value: error - int(float(error)) for value, error in residuals.items()}
    return np.array(terms, order="C")
