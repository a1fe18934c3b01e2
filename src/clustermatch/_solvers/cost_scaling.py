"""Solve the assignment problem for costs of any sign and any range of magnitudes."""

from itertools import product

import numpy as np

from .._utils.arrays import Array
from .dense import get_max_kernel_cost, solve_linear_assignment
from .duals import compute_minimal_duals

# A float cost is *huge* above the smallest magnitude * the number of elements * this factor.
_HUGE_COST_FACTOR = 2**12
_BLOCK_SIZE = 1 << 15  # elements at a time; large temporaries take longer than the arithmetic
_MAX_UNREDUCED_ROWS = 64  # solving this few again is faster than removing the fixed ones


def solve_in_native_precision(cost: Array, maximize: bool) -> tuple[Array, Array] | None:
    """Solve in munkres' own arithmetic. Return None if the optimum may need a huge cost.

    Unfavorable huge costs are clipped to a limit. Clipping can only improve an assignment that uses
    them, so an optimum of the clipped matrix that uses none is optimal for `cost` too.
    """
    minimum, maximum = cost.min().item(), cost.max().item()
    limit: float = get_max_kernel_cost(cost.shape)
    if cost.dtype.kind == "f":
        min_magnitude = minimum if minimum > 0 else _find_min_magnitude(cost, minimum, maximum)
        min_magnitude = float(min(min_magnitude, 2**53))
        limit = min(min_magnitude * cost.size * _HUGE_COST_FACTOR, 2**53 / sum(cost.shape))
    if -limit < minimum and maximum < limit:
        return solve_linear_assignment(cost, maximize)
    if not (maximum if maximize else -minimum) < limit:  # a favorable huge cost, or NaN
        return None
    is_huge = cost <= -limit if maximize else cost >= limit
    # The boolean problem shows much faster that every assignment needs a huge cost.
    if is_huge[solve_linear_assignment(is_huge)].any():
        return None
    clipped_cost = np.maximum(cost, -limit) if maximize else np.minimum(cost, limit)
    assignment = solve_linear_assignment(clipped_cost, maximize)
    return None if is_huge[assignment].any() else assignment


def _find_min_magnitude(cost: Array, minimum: float, maximum: float) -> float:
    """Return the smallest non-zero absolute value. Replacing zeros is faster than masking them."""
    magnitudes = abs(cost) if minimum < 0 else cost
    smallest = magnitudes.min() if minimum < 0 < maximum else min(abs(minimum), abs(maximum))
    return float(smallest or (magnitudes + (magnitudes == 0) * 2.0**53).min())


def solve_with_cost_scaling(terms: Array, forbidden_mask: Array) -> tuple[Array, Array]:
    """Maximize `terms.sum(axis=0)` exactly, with as few entries of `forbidden_mask` as possible.

    `terms` holds finite floats, and is overwritten. Each phase solves the most significant
    remaining bits as integers. The truncated bits can compensate for less than `margin` units, so
    the next phase needs only small numbers from this one: each entry's slack, and each column's
    dual, which is the loss from leaving that column free.
    """
    term_count, row_count, column_count = terms.shape
    if row_count > column_count:
        return solve_with_cost_scaling(terms.transpose(0, 2, 1).copy(), forbidden_mask.T)[::-1]
    # Of two assignments, one can gain and the other lose up to a unit in each row of each term.
    margin = 2 * row_count * term_count + 1
    # An entry carries over up to 2 * `saturation`, and the new bits of a phase add less than one
    # more `saturation`. So the kernel's range suffices if it holds 4 * `saturation`.
    bit_count = (get_max_kernel_cost((row_count, column_count)) // (4 * margin)).bit_length() - 1
    saturation = margin << bit_count  # more than all bits of a phase can compensate for
    # A forbidden entry starts with a slack of 1, in a unit larger than any float.
    slack = forbidden_mask.astype(np.int64, order="C")
    previous_exponent = 2 * np.finfo(terms.dtype).maxexp
    column_duals, column_of_row = np.zeros(column_count, np.int64), np.empty(row_count, np.intp)
    original_rows, original_cols = np.arange(row_count), np.arange(column_count)
    while True:
        exponent = _select_unit_exponent(terms, bit_count)
        weights = _rescale_previous_phase(
            slack, column_duals, previous_exponent - exponent, saturation
        )
        _transfer_leading_bits(terms, exponent, weights)
        rows, cols = solve_linear_assignment(weights, maximize=True)
        column_of_row[original_rows] = original_cols[cols]
        if not terms.any():
            return np.arange(row_count), column_of_row
        slack, column_duals = _compute_slack_and_duals(weights, rows, cols)
        is_candidate, previous_exponent = slack < margin, exponent  # the rest are in no optimum
        if row_count > _MAX_UNREDUCED_ROWS and (
            submatrix := _find_unfixed_submatrix(is_candidate, cols)
        ):
            rows, cols = submatrix
            terms, is_candidate, slack = (
                array.take(rows, -2).take(cols, -1) for array in (terms, is_candidate, slack)
            )
            original_rows, original_cols = original_rows[rows], original_cols[cols]
            column_duals = column_duals[cols]
        terms *= is_candidate
        if not terms.any():
            return np.arange(row_count), column_of_row


def _select_unit_exponent(terms: Array, bit_count: int) -> int:
    """Return the exponent of the unit in which the largest of `terms` has `bit_count` bits."""
    float_info = np.finfo(terms.dtype)
    largest = max(terms.flat[terms.argmax()], -terms.flat[terms.argmin()])  # faster than max()
    return max(int(np.frexp(largest)[1]) - bit_count, float_info.minexp - float_info.nmant)


def _rescale_previous_phase(
    slack: Array, column_duals: Array, shift: int, saturation: int
) -> Array:
    """Return column dual - slack for each entry, times 2**shift. Overwrites `slack`."""
    scale = min(1 << shift, saturation)
    limit = saturation // scale + 1  # any loss above `saturation` excludes an assignment
    weights: Array = np.minimum(slack, limit, out=slack)
    weights -= np.minimum(column_duals, limit)
    weights *= -scale
    return weights


def _transfer_leading_bits(terms: Array, exponent: int, weights: Array) -> None:
    """Subtract the integer multiples of 2**exponent from `terms`, and add them to `weights`."""
    unit, step = np.ldexp(terms.dtype.type(1), exponent), 1 + _BLOCK_SIZE // weights.shape[1]
    for term_index, start in product(range(len(terms)), range(0, len(weights), step)):
        term_block, weight_block = (
            terms[term_index, start : start + step],
            weights[start : start + step],
        )
        quotients = (term_block / unit).astype(np.int64)
        weight_block += quotients
        term_block -= quotients * unit


def _compute_slack_and_duals(weights: Array, rows: Array, cols: Array) -> tuple[Array, Array]:
    """Return the slack and column duals of the optimum (`rows`, `cols`). Overwrites `weights`.

    For a square matrix the returned duals are 0, because no column can be left free.
    """
    row_duals, column_duals = compute_minimal_duals(weights, rows, cols)
    slack = np.subtract(column_duals, weights, out=weights)
    slack += row_duals[:, None]
    return slack, column_duals if len(rows) < len(column_duals) else 0 * column_duals


def _find_unfixed_submatrix(
    is_candidate: Array, column_of_row: Array
) -> tuple[Array, Array] | None:
    """Repeatedly fix each row that has one candidate column, and return the other rows and columns.

    Return None if too few rows are fixed to justify a copy of the matrices.
    """
    candidate_counts = is_candidate.sum(axis=1, dtype=np.int32)
    is_unfixed_column = np.ones(is_candidate.shape[1], bool)
    while len(fixed_cols := column_of_row[candidate_counts == 1]):
        is_unfixed_column[fixed_cols] = False
        candidate_counts -= is_candidate.take(fixed_cols, axis=1).sum(axis=1, dtype=np.int32)
    rows = np.flatnonzero(candidate_counts)
    should_copy = len(rows) < 0.8 * len(is_candidate)
    return (rows, np.flatnonzero(is_unfixed_column)) if should_copy else None
