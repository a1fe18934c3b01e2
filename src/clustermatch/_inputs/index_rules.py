"""The two rules that decide whether two indexes of equal length are misaligned.

1. Two indexes must agree at every position: `find_disagreement`.
2. An unnamed numeric index may be mere row numbers, or the keys of a lookup. Against it, only a
   value that both indexes hold at different positions is evidence: `_find_moved_row_number`. Two
   float indexes always follow rule 1.

Each `find` function returns a position that shows the misalignment, or None.
"""

import numpy as np

from .._utils.arrays import Array
from .index_axes import Index, is_explicit_name
from .index_values import (
    NUMERIC_TYPES,
    are_equal,
    convert_like,
    convert_to_common_type,
    convert_to_floats,
    factorize_together,
    get_value_type,
    is_default_index,
    list_levels,
)

_TOLERANCE_IN_GAPS = 0.25  # a shift by half a gap could be a shift in either direction
_PROBE_LENGTH = 32  # this many ids are compared first, which decides most unrelated indexes
_MIN_LENGTH_FOR_PREFIX = 1 << 14  # below this, comparing all ids takes only milliseconds


def find_misaligned_position(first: Index, second: Index) -> int | None:
    """Apply the rule that holds for `first` and `second`."""
    if not (_may_be_row_numbers(first) or _may_be_row_numbers(second)):
        return find_disagreement(first, second)
    if _exceeds_default_index(first, second) or _exceeds_default_index(second, first):
        return None
    first, second = convert_to_common_type(first, second)
    if get_value_type(first) == get_value_type(second) == "float":
        return find_disagreement(first, second)
    return _find_moved_row_number(first, second)


def _may_be_row_numbers(index: Index) -> bool:
    return not is_explicit_name(index.name) and get_value_type(index) in NUMERIC_TYPES


def _exceeds_default_index(index: Index, other: Index) -> bool:
    """Return True if `other` is 0, 1, 2, ..., and a sample of `index` has a value outside it.

    `index` is then no permutation of `other`, so rule 2 passes without a comparison of all values.
    """
    if not is_default_index(other):
        return False
    sampled_values = convert_like(index[:: -1 - len(index) // _PROBE_LENGTH], other)
    # Whatever equals a small integer also hashes to it.
    return any(hash(value) not in range(len(other)) for value in sampled_values.dropna())


def _find_moved_row_number(first: Index, second: Index) -> int | None:
    """Apply rule 2 to two indexes, of which one is numeric."""
    value_types = {get_value_type(first), get_value_type(second)}
    may_share_values = None in value_types or value_types <= NUMERIC_TYPES
    return _find_moved_value(first, second) if may_share_values else None


def find_disagreement(first: Index, second: Index) -> int | None:
    """Apply rule 1: level by level, with a tolerance for floats, and exactly for all other ids."""
    if first.nlevels != second.nlevels:
        return _find_unequal_id(first, second)
    has_float_level = False
    for levels in zip(list_levels(first), list_levels(second), strict=True):
        if coordinates := _convert_to_coordinates(*levels):
            position, has_float_level = _find_misaligned_coordinate(*coordinates), True
        else:
            position = _find_unequal_id(*levels)
        if position is not None:
            return position
    # A level has duplicates, which can hide a moved coordinate, but whole tuples have none.
    return _find_moved_value(first, second) if has_float_level and first.nlevels > 1 else None


def _convert_to_coordinates(first: Index, second: Index) -> tuple[Index, Index] | None:
    """Return both indexes as numbers if one holds floats and the other converts, or else None."""
    if "float" not in (get_value_type(first), get_value_type(second)):
        return None
    indexes = convert_to_common_type(first, second)
    return indexes if set(map(get_value_type, indexes)) <= NUMERIC_TYPES else None


def _find_misaligned_coordinate(first: Index, second: Index) -> int | None:
    if are_equal(first, second):
        return None
    position = _find_distant_coordinate(convert_to_floats(first), convert_to_floats(second))
    # Irregular coordinates can be closer to their neighbors than the tolerance.
    return _find_moved_value(first, second) if position is None else position


def _find_distant_coordinate(first: Array, second: Array) -> int | None:
    """Return the first position where two arrays of floats differ by more than rounding."""
    with np.errstate(invalid="ignore", over="ignore"):
        tolerance = _TOLERANCE_IN_GAPS * max(map(_compute_median_gap, (first, second)))
        agrees = (abs(first - second) <= tolerance) | _compare_floats(first, second)
        if agrees.all():
            return None
        # float32 can round a fine grid by more than the tolerance, and a constant has no gap.
        rounded = first.astype(np.float32), second.astype(np.float32)
        is_float32 = any(map(np.all, map(_compare_floats, (first, second), rounded)))
    if is_float32 or not tolerance:
        agrees |= _compare_floats(*rounded)
    return _find_first_true(~agrees)


def _compute_median_gap(values: Array) -> float:
    """Return the median difference of adjacent distinct finite `values`, or 0 if there is none."""
    gaps = np.diff(np.unique(values[np.isfinite(values)]))
    return float(np.median(gaps)) if len(gaps) else 0


def _compare_floats(first: Array, second: Array) -> Array:
    """Return where the floats are equal, or both NaN."""
    is_equal: Array = (first == second) | (np.isnan(first) & np.isnan(second))
    return is_equal


def _find_unequal_id(first: Index, second: Index) -> int | None:
    """Return the first position of two different ids. A string is parsed, or compared by str()."""
    if len(first) >= _MIN_LENGTH_FOR_PREFIX:
        prefix_position = _find_unequal_id(first[:_PROBE_LENGTH], second[:_PROBE_LENGTH])
        if prefix_position is not None:
            return prefix_position
    converted = convert_to_common_type(first, second)
    if are_equal(*converted):
        return None
    positions = np.flatnonzero(np.not_equal(*factorize_together(*converted)))
    for position, *ids in zip(positions, first[positions], second[positions], strict=True):
        has_string = isinstance(ids[0], str) or isinstance(ids[1], str)
        if not (has_string and str(ids[0]) == str(ids[1])):
            return int(position)
    return None


def _find_moved_value(first: Index, second: Index) -> int | None:
    """Return the position in `first` of a value that `second` holds elsewhere."""
    if are_equal(first, second):
        return None
    first_codes, second_codes = factorize_together(first, second)
    is_moved = first_codes != second_codes
    # The default index may be mere row numbers, and duplicates may be the result of a lookup. For
    # those, a shared value proves nothing, but a permutation of all values does.
    if any(is_default_index(index) or not index.is_unique for index in (first, second)):
        is_moved &= _mark_permuted_positions(first_codes, second_codes)
    else:
        is_moved[is_moved] = np.isin(first_codes[is_moved], second_codes)
    return _find_first_true(is_moved)


def _mark_permuted_positions(first_codes: Array, second_codes: Array) -> Array:
    """Return where unequal codes would show that one array is a permutation of the other.

    A missing id, whose code is -1, may stand for any id, so its own position shows nothing.
    """
    code_count = max(first_codes.max(), second_codes.max()) + 2
    first_counts, second_counts = (
        np.bincount(codes + 1, minlength=code_count)[1:] for codes in (first_codes, second_codes)
    )
    is_subset = (first_counts <= second_counts).all(), (second_counts <= first_counts).all()
    has_both_ids = (first_codes >= 0) & (second_codes >= 0)
    is_permuted: Array = all(is_subset) | (any(is_subset) & has_both_ids)
    return is_permuted


def _find_first_true(mask: Array) -> int | None:
    return int(mask.argmax()) if mask.any() else None
