"""Solve dense matrices with munkres. No other module imports munkres."""

import numpy as np
from munkres import linear_sum_assignment, native_status

from .._utils.arrays import Array, Shape, find_unique_indices, hash_splitmix64
from .._utils.coo import CooMatrix

MAX_DENSE_SIDE = 1200  # above this many rows and columns, munkres is slow on counts with many ties
_MAX_SIDE_WITHOUT_KERNEL = 128  # rows and columns that munkres solves fast even in Python
_MAX_KERNEL_SIZE_AT_ANY_DENSITY = 1 << 17  # elements that the kernel solves fast even if sparse
_KERNEL_RANGE = 39 * 10**17  # above cost * (rows + columns + 4) = 4e18, munkres runs in Python
_MIN_WARM_START_SIDE = 48  # below this, a warm start takes more time than it saves
_SAMPLED_ROW_COUNT = 24
_MAX_PADDED_ASPECT_RATIO = 4  # above this, padding to a square takes more time than it saves


def has_kernel() -> bool:
    """Return True if munkres uses its C kernel."""
    return bool(native_status()["available"])


def get_max_kernel_cost(shape: Shape) -> int:
    """Return the largest integer cost that the C kernel accepts in a matrix of `shape`."""
    return _KERNEL_RANGE // (sum(shape) + 4)


def solve_linear_assignment(cost: Array, maximize: bool = False) -> tuple[Array, Array]:
    """Return the rows, sorted, and the columns of an optimal assignment of the shorter side."""
    # An unaligned array makes the kernel raise, and munkres disables it after three exceptions.
    return linear_sum_assignment(cost if cost.flags.aligned else cost.copy(), maximize)


def solve_max_weight_assignment(matrix: Array) -> tuple[Array, Array]:
    """Return the rows and columns of any assignment of the shorter side with the largest total."""
    row_count, column_count = matrix.shape
    if min(row_count, column_count) < _MIN_WARM_START_SIDE:
        return solve_linear_assignment(-matrix)
    if row_count > column_count:
        return solve_max_weight_assignment(matrix.T)[::-1]
    if not _is_nearly_independent(matrix):
        return solve_linear_assignment(-matrix)
    candidate_cols = np.arange(column_count)
    if column_count > 2 * row_count:  # a row needs only its `row_count` largest columns
        candidate_cols = find_unique_indices(
            np.argpartition(matrix, -row_count)[:, -row_count:], column_count
        )
        matrix = matrix[:, candidate_cols]
    size, max_count = len(candidate_cols), matrix.max()
    is_too_wide = size > _MAX_PADDED_ASPECT_RATIO * row_count
    if is_too_wide or max_count >= get_max_kernel_cost((size, size)):
        rows, cols = solve_linear_assignment(-matrix)
        return rows, candidate_cols[cols]
    # In a square matrix every column is assigned once, so adding a dual variable to each column
    # changes all totals equally.
    cost = np.empty((size, size), np.promote_types(matrix.dtype, np.int64))
    cost[:] = np.minimum(_estimate_initial_duals(matrix), max_count)
    cost[:row_count] -= matrix
    return np.arange(row_count), candidate_cols[solve_linear_assignment(cost)[1][:row_count]]


def _is_nearly_independent(matrix: Array) -> bool:
    """Return True if many sampled rows have their maximum in the same few columns.

    That is the case when classes and clusters are statistically independent. The largest tenth of
    the columns is excluded from the test.
    """
    step = len(matrix) // _SAMPLED_ROW_COUNT
    sampled_rows = matrix[::step]
    if np.count_nonzero(sampled_rows) < sampled_rows.size / 4:
        return False
    smaller_cols = matrix[1::step].sum(axis=0).argsort()[: matrix.shape[1] * 9 // 10]
    return len(set(sampled_rows[:, smaller_cols].argmax(axis=1).tolist())) < 0.7 * len(sampled_rows)


def _estimate_initial_duals(matrix: Array) -> Array:
    """Return the column duals that the padded `matrix` would have under independence.

    Each count would then be row sum * column sum / total, as is nearly true for an untrained model.
    The optimum of that matrix pairs rows and columns in order of their sums. So each column's dual
    exceeds that of the next smaller column by what its row gains between the two.
    """
    row_sums, duals = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1])
    row_sums[: len(matrix)] = matrix.sum(axis=1, dtype=float)
    column_sums = matrix.sum(axis=0, dtype=float)
    fractions, order = np.sort(row_sums) / row_sums.sum(), column_sums.argsort()
    duals[order[1:]] = np.cumsum(np.diff(column_sums[order]) * (fractions[1:] + fractions[:-1]) / 2)
    return duals


def should_use_munkres(shape: Shape, counts: Array) -> bool:
    """Return True if munkres is the faster solver. `counts` may be dense, or only the entries."""
    if max(shape) <= _MAX_SIDE_WITHOUT_KERNEL:
        return True
    size = shape[0] * shape[1]
    if size <= _MAX_KERNEL_SIZE_AT_ANY_DENSITY:
        return has_kernel()
    return (
        min(shape) <= MAX_DENSE_SIDE and size <= 3 * int(np.count_nonzero(counts)) and has_kernel()
    )


def fits_kernel_range(counts: Array, shape: Shape) -> bool:
    """Return True if the C kernel accepts `counts`, and its sums do not absorb the small ones."""
    if counts.dtype.kind == "f":
        return bool(counts.max() / 2**26 < counts.min())
    return counts.dtype == np.int64 and counts.max() < get_max_kernel_cost(shape)


def solve_dense(entries: CooMatrix, shape: Shape) -> Array:
    """Return the row assigned to each column, or -1."""
    matrix = entries.to_dense(shape)
    rows, cols = solve_max_weight_assignment(matrix)
    row_of_column = np.full(shape[1], -1, np.intp)
    row_of_column[cols] = np.where(matrix[rows, cols], rows, -1)
    return row_of_column


def compute_perturbation_range(entries: CooMatrix, shape: Shape) -> int:
    """Return the range that the kernel leaves for each entry's perturbation.

    Return 0 if that is too narrow, the matrix is not small, or the counts are not int64.
    """
    if max(shape) > _MAX_SIDE_WITHOUT_KERNEL or entries.counts.dtype != np.int64:
        return 0
    max_count: int = entries.counts.item(entries.counts.argmax())  # faster than max() if small
    perturbation_range = get_max_kernel_cost(shape) // ((max_count + 1) * min(shape))
    return perturbation_range if perturbation_range >= 1 << 30 else 0


def solve_with_perturbation(entries: CooMatrix, shape: Shape) -> Array | None:
    """Like `solve_dense`, with the same result in both builds of munkres. None if out of range.

    The counts are scaled, and each gets a hashed perturbation, which makes the optimum unique. The
    perturbations of an assignment sum to less than the scale, so they never outweigh one sample.
    Published per-class scores depend on every constant here.
    """
    perturbation_range = compute_perturbation_range(entries, shape)
    if not perturbation_range:
        return None
    hashes = hash_splitmix64(entries.to_linear_indices(shape[1]))
    perturbations = (hashes % np.uint64(perturbation_range // 5)).view(np.int64)
    counts = entries.counts * (perturbation_range * min(shape)) + perturbations
    return solve_dense(entries._replace(counts=counts), shape)
