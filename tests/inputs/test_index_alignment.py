"""Indexes that contradict pairing by position raise, and compatible indexes do not."""

import datetime
import tracemalloc
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from shared_checks import ENTRY_POINTS, check_ids_equal_their_strings
from sklearn.model_selection import train_test_split

from clustermatch import accuracy

INDEX_SIZE = 200_000
LARGE_INDEXES = {
    "strings": lambda: pd.Index([f"cell {i}" for i in range(INDEX_SIZE)]),
    "objects": lambda: pd.Index([f"cell {i}" for i in range(INDEX_SIZE)], object),
    "dates": lambda: pd.date_range("2020", periods=INDEX_SIZE, freq="s"),
    "periods": lambda: pd.period_range("2020", periods=INDEX_SIZE, freq="s"),
    "levels": lambda: pd.MultiIndex.from_product([range(INDEX_SIZE // 2), list("ab")]),
    "a split": lambda: pd.Index(np.random.default_rng(0).permutation(2 * INDEX_SIZE)[:INDEX_SIZE]),
}


@pytest.mark.parametrize("index_name", LARGE_INDEXES)
@pytest.mark.parametrize("step", [1, -1])
def test_unrelated_indexes_are_not_compared_by_element(index_name, step, get_peak_memory):
    labels = np.arange(INDEX_SIZE).astype(np.uint8)
    for other in None, LARGE_INDEXES["a split"]():
        pair = [pd.Series(labels, LARGE_INDEXES[index_name]()), pd.Series(labels, other)][::step]
        tracemalloc.reset_peak()
        before = get_peak_memory()
        assert accuracy(*pair) == 1
        assert get_peak_memory() - before < 20 * INDEX_SIZE


DAYS = pd.date_range("2020", periods=3)
HASHES = [2**63 + 2**40 * i + 1 for i in range(4)]


@pytest.mark.parametrize(
    ("first_values", "second_values", "is_misaligned"),
    [
        ("abc", "bcd", True),
        ("abc", "xya", True),
        ("aab", "aba", True),
        ("aab", "abb", True),  # two lookups with string keys
        ([5, 5, 6], [5, 6, 6], False),  # two lookups with integer keys
        ("abc", "cca", True),
        ([3, 1, 4], [1, 1, 0], False),
        ([1, 2, 3], [2, 3, 4], True),
        ([0, 1, 2], [2, 0, 1], True),
        ([0, 1, 2], [2.0, 0.0, 1.0], True),
        ([np.nan, 5, 6], [7, np.nan, 8], True),
        ([("a", 1), ("a", 2), ("b", 1)], [("a", 2), ("b", 1), ("b", 2)], True),
        ("abc", "axc", True),
        ("abc", "xyz", True),
        ([np.nan, 5, 6], [np.nan, 7, 8], True),
        ([np.nan, 5, 6], [np.nan, 5.01, 6], False),
        ([0, 1, 2], [2.0, 7.0, 0.0], False),
        ([0, 1, 2], [2, np.nan, 0], True),  # permuted ids, of which one is blank
        ([0, 1, 2], ["2", None, "0"], True),
        ([5, 6, 7], [7, np.nan, np.nan], True),
        ([0, 1, 2], [0, np.nan, 2], False),
        ([0, 1, 2], [7, np.nan, 0], False),
        ([0, 1, 2], [np.nan] * 3, False),
        ([3, 1, 4], [1.0, 1.0, np.nan], False),  # a lookup with float keys
        ([0, 1, 2], ["2.0", "0.0", "1.0"], True),
        (HASHES[:3], [str(x) for x in HASHES[2::-1]], True),
        (HASHES[:3], [float(HASHES[1]), np.nan, float(HASHES[0])], True),
        ([0, 1, 2], [2, 7, 0], False),  # as after train_test_split
        ([0, 1, 2], [1, 1, 0], False),
        ([0, 1, 2], [Decimal(2), 0, 1.0], True),
        ([0, 1, 2], [2, "a", 0], False),
        ([5, 6, 7], ["a", 7, 6], True),
        ([5, 6, 7], [7.0, 0.5, 5.0], True),
        ([5, 6, 7], "657", True),
        (DAYS, DAYS[::-1], True),
    ],
)
def test_pandas_indexes_are_checked_in_every_argument(first_values, second_values, is_misaligned):
    one, other = (
        pd.Series([1, 1, 2], pd.Index(list(index_values)))
        for index_values in (first_values, second_values)
    )
    for y_true, y_pred, weights in [
        (one, other, None),
        (other.to_frame(), one, None),
        ([one, one], [other, other], None),
        (one, [1, 1, 2], other),
        ([1, 1, 2], one, other),
    ]:
        if is_misaligned:
            with pytest.raises(ValueError, match="misaligned indexes"):
                accuracy(y_true, y_pred, sample_weight=weights)
        else:
            assert accuracy(y_true, y_pred, sample_weight=weights) == 1


def test_permuted_categorical_index_raises():
    for index_values in [0, 1, 2], list("abc"):
        with pytest.raises(ValueError, match="misaligned indexes"):
            accuracy(
                pd.Series(0, index_values), pd.Series(0, pd.CategoricalIndex(index_values[::-1]))
            )


def test_misaligned_later_batch_raises():
    batch = pd.Series([0, 0, 1])
    with pytest.raises(ValueError, match="misaligned indexes"):
        accuracy([batch, batch, batch], [batch, batch[::-1], batch])


@pytest.mark.parametrize("seed", range(20))
def test_weights_from_an_integer_lookup_are_accepted(seed):
    labels = pd.Series(np.random.default_rng(seed).integers(5, size=60))
    y_true = train_test_split(labels, random_state=seed)[0]
    y_pred, weights = y_true // 2, 1 / y_true.value_counts()[y_true]
    assert accuracy(y_true, y_pred, sample_weight=weights) == pytest.approx(3 / 5)


@pytest.mark.parametrize(
    ("names", "inner"),
    [(["s", "c"], "xyz"), (["s", "c"], "abc"), ([1, 0], "abc"), ([None, None], "xyz")],
)
def test_levels_are_matched_in_any_order(names, inner):
    index_values = pd.MultiIndex.from_product([list("abc"), list(inner)], names=names)
    y_true = pd.Series([0, 0, 0, 1, 1, 1, 2, 2, 2], index_values)
    swapped = y_true.swaplevel(*(names if None not in names else (0, 1)))
    with pytest.raises(ValueError, match=r"misaligned indexes.*reorder_levels"):
        accuracy(y_true, swapped.sort_index())
    assert accuracy(y_true, swapped) == 1  # the samples have not moved
    assert accuracy(y_true, y_true.rename_axis(["u", "v"])) == 1


def make_named_index(values, dtype=None):
    return pd.Index(values, dtype, name="id")


def make_multi_index(*levels):
    return pd.MultiIndex.from_arrays([list(level) for level in levels], names=["a", "b"])


LETTERS, DIGITS, NUMBERS = list("abcd"), ["10", "11", "12", "13"], [10, 11, 12, 13]
DATES = pd.date_range("2020", periods=4)
GRID = 40.01 + 0.02 * np.arange(4)
# name: (first index, second index, the two ids that the message shows)
MISALIGNED_INDEXES = {
    "suffix": (list("uvwx"), ["u.png", "w.png", "v.png", "x.png"], ("'u'", "'u.png'")),
    "digits and integers": (DIGITS, [10, 12, 11, 13], ("'11'", "12")),
    "digits and the default index": (list("0213"), pd.RangeIndex(4), ("'2'", "1")),
    "categorical digits": (pd.CategoricalIndex(DIGITS), [10, 12, 11, 13], ("'11'", "12")),
    "digits and floats": (DIGITS, [10.0, 12.0, 11.0, 13.0], ("'11'", "12.0")),
    "duplicate": (list("abca"), ["a", "c", "b", "a-1"], ("'b'", "'c'")),
    "partial overlap": (LETTERS, list("abxy"), ("'c'", "'x'")),
    "last id": (LETTERS, ["a", "b", "c", None], ("'d'", "(nan|None)")),
    "named": (make_named_index([0, 1, 2, 3]), make_named_index([0, 2, 1, 4]), ("1", "2")),
    "named and disjoint": (make_named_index(NUMBERS), make_named_index(range(4)), ("10", "0")),
    "named and strings": (make_named_index(NUMBERS), LETTERS, ("10", "'a'")),
    "named floats and strings": (make_named_index([1.0, 2, 3, 4]), LETTERS, ("1.0", "'a'")),
    "named past 2**53": (
        make_named_index([1, 2, 3, 2**60]),
        make_named_index([1, 2, 3, 2**60 + 1], "uint64"),
        (str(2**60), str(2**60 + 1)),
    ),
    "bytes": ([b"a", b"c", b"b", b"d"], LETTERS, ("b'c'", "'b'")),
    "dates": (DATES, DATES.shift(9), ("Timestamp.*01-01.*", "Timestamp.*01-10.*")),
    "levels": (make_multi_index("xxyy", "abab"), make_multi_index("xxyy", "abac"), (".*b.*", ".*")),
    "levels and strings": (make_multi_index("xxyy", "abab"), LETTERS, (r"\('x', 'a'\)", "'a'")),
    "dates and objects": (DATES, DATES.astype(object)[::-1], (".*01-01.*", ".*01-04.*")),
    "dates and categories": (DATES, pd.CategoricalIndex(DATES[::-1]), (".*01-01.*", ".*01-04.*")),
    "ids that became floats": (
        make_named_index(range(4)),
        make_named_index([0, 3, np.nan, 1]),
        ("1", "3.0"),
    ),
    "moved missing id": (
        pd.Index([1, 1, None, 2], "Int64"),
        pd.Index([1, None, 1, 2], "Int64"),
        ("1", "<NA>"),
    ),
    "one blank id": (
        make_named_index(range(4)),
        make_named_index([0, 1, np.nan, 3]),
        ("2", "nan"),
    ),
    "last digit of a hash": (
        make_named_index(HASHES),
        [*map(str, HASHES[:3]), f"{HASHES[3] + 1}.0"],
        (str(HASHES[3]), f"'{HASHES[3] + 1}.0'"),
    ),
    "levels and tuples": (
        make_multi_index("xxyy", "abab"),
        make_multi_index("xxyy", "abac").to_flat_index(),
        (r"\('y', 'b'\)", r"\('y', 'c'\)"),
    ),
    "flipped level": (
        make_multi_index("xxxx", GRID),
        make_multi_index("xxxx", GRID.astype("f4")[::-1]),
        (".*40.01.*", ".*"),
    ),
    "shifted level": (
        make_multi_index([1.5, 1.5, 2.5, 2.5], "abab"),
        make_multi_index([2.5, 2.5, 3.5, 3.5], "abab"),
        (".*", ".*"),
    ),
}
ALIGNED_INDEXES = {
    "row numbers and strings": (pd.RangeIndex(4), LETTERS),
    "row numbers and named ids": (pd.RangeIndex(4), make_named_index([3, 9, 0, 1])),
    "row numbers and digits": (pd.RangeIndex(4), ["3", "9", "0", "1"]),
    "row numbers and huge digits": (pd.RangeIndex(4), ["3", "9" * 30, "0", "1"]),
    "row numbers and descending floats": (pd.RangeIndex(4), GRID[::-1]),
    "row numbers of a split and strings": ([7, 2, 9, 4], ["2", "a", "7", "b"]),
    "row numbers with an automatic name": (pd.RangeIndex(4, name="dim_0"), LETTERS),
    "integer widths": (make_named_index(NUMBERS, "uint8"), make_named_index(NUMBERS, "Int64")),
    "integers and objects": (make_named_index(NUMBERS, object), make_named_index(NUMBERS)),
    "integers and floats": (make_named_index(NUMBERS, float), make_named_index(NUMBERS)),
    "digits and integers": (make_named_index(DIGITS), make_named_index(NUMBERS)),
    "zero-padded digits": (["007", "010", "002", "100"], make_named_index([7, 10, 2, 100])),
    "string dtypes": (pd.Index(LETTERS, object), pd.Index(LETTERS, "string", name="cell")),
    "categories": (pd.CategoricalIndex(LETTERS, list("dcbaz")), pd.CategoricalIndex(LETTERS)),
    "categories and strings": (pd.CategoricalIndex(LETTERS), LETTERS),
    "bytes and strings": ([b"a", b"b", b"c", b"d"], LETTERS),
    "missing ids": (pd.Index([*"abc", None], object), pd.Index([*"abc", None], "string")),
    "duplicate ids": (list("abab"), pd.CategoricalIndex(list("abab"))),
    "time units": (DATES.as_unit("s"), DATES.as_unit("ns")),
    "time zones": (DATES.tz_localize("UTC"), DATES.tz_localize("UTC").tz_convert("Etc/GMT+5")),
    "dates and strings": (DATES, DATES.astype(str)),
    "periods and strings": (DATES.to_period(), DATES.astype(str)),
    "rounded grid": (make_named_index(GRID), make_named_index(GRID, "f4")),
    "rounded level": (make_multi_index("xxyy", GRID), make_multi_index("xxyy", GRID.astype("f4"))),
    "digits in a level": (make_multi_index("xxyy", DIGITS), make_multi_index("xxyy", NUMBERS)),
    "levels and tuples": (
        make_multi_index("xxyy", "abab"),
        make_multi_index("xxyy", "abab").to_flat_index(),
    ),
    "integers and decimal strings": (make_named_index(range(4)), ["0.0", "1.", "02.00", "3"]),
    "hashes and padded digits": (make_named_index(HASHES), [f"00{x}" for x in HASHES]),
    "hashes that became floats": (
        make_named_index([*HASHES[:3], None], "UInt64"),
        make_named_index([*HASHES[:3], None], float),
    ),
    "date objects and timestamps": (DATES.date, DATES),
    "one level and a flat index": (pd.MultiIndex.from_arrays([NUMBERS]), make_named_index(DIGITS)),
    "dates in a level": (
        make_multi_index("xxyy", DATES.date),
        make_multi_index("xxyy", DATES.astype(str)),
    ),
    "boolean lookups": ([True, True, False, True], [True, False, False, True]),
}


@pytest.mark.parametrize("name", MISALIGNED_INDEXES)
def test_misaligned_indexes_raise_and_show_both_ids(name):
    first_index, second_index, shown_ids = MISALIGNED_INDEXES[name]
    first, second = pd.Series([1, 1, 2, 2], first_index), pd.Series([5, 6, 5, 6], second_index)
    message = "y_true has {} and y_pred has {}\\. ".format(*shown_ids)
    for function in ENTRY_POINTS:
        with pytest.raises(ValueError, match=f"{message}.*Pair samples by id") as error:
            function(first, second)
        assert "to_numpy()" in str(error.value)
        with pytest.raises(ValueError, match="y_true and sample_weight have misaligned indexes"):
            function(second, first.to_numpy(), sample_weight=first)
    assert accuracy(first, second.to_numpy()) == 1 / 2


@pytest.mark.parametrize("name", ALIGNED_INDEXES)
@pytest.mark.parametrize("step", [1, -1])
def test_aligned_indexes_pair_by_position(name, step):
    first_index, second_index = ALIGNED_INDEXES[name][::step]
    y_true, y_pred = pd.Series([1, 1, 2, 2], first_index), pd.Series([5, 5, 6, 5], second_index)
    assert accuracy(y_true, y_pred) == 3 / 4
    assert accuracy(y_true, y_pred.to_numpy(), sample_weight=y_pred) == 16 / 21


IDS = {
    "dates": DATES.date,
    "dates with a missing one": [*DATES.date[:3], None],
    "timestamp objects": DATES.astype(object),
    "times": [datetime.time(hour) for hour in range(4)],
    "intervals": pd.interval_range(0, 4),
    "uint64": HASHES,
    "128 bits": [2**127 + i for i in range(4)],
    "nullable": pd.array([2**60, None, 2**60 + 1, 7], "Int64"),
    "integers with None": pd.Index([1, None, 2, 7], object),
    "booleans": [True, True, True, False],
    "paths": [Path("images", f"{i}.png") for i in range(4)],
    "UUIDs": [UUID(int=i) for i in range(4)],
    "bytes": [b"a", b"b", b"c", b"d"],
    "mixed": [1, "a", 2, "b"],
    "categorical paths": pd.CategoricalIndex([Path(x) for x in LETTERS]),
}


@pytest.mark.parametrize("name", IDS)
def test_ids_equal_their_strings(name):
    check_ids_equal_their_strings(make_named_index(IDS[name], getattr(IDS[name], "dtype", None)))


class CountingId:
    """An id that counts how often any is converted or compared."""

    call_count = 0

    def __str__(self):
        CountingId.call_count += 1
        return "id"

    def __hash__(self):
        CountingId.call_count += 1
        return 0


def test_different_objects_with_the_same_string_raise():
    with pytest.raises(ValueError, match="misaligned"):
        accuracy(*(pd.Series(0, [CountingId(), CountingId()]) for _ in range(2)))


def test_early_mismatch_is_found_without_reading_all_ids():
    ids = pd.Series(0, pd.Index([CountingId()] * INDEX_SIZE))
    with pytest.raises(ValueError, match="position 1,"):
        accuracy(ids, pd.Series(0, ["id"] + ["other"] * (INDEX_SIZE - 1)))
    assert CountingId.call_count < 1000
    with pytest.raises(ValueError, match=f"position {INDEX_SIZE - 1},"):
        accuracy(ids, pd.Series(0, ["id"] * (INDEX_SIZE - 1) + ["other"]))


@pytest.mark.parametrize(
    ("first_index", "second_index"),
    [
        (LETTERS, list("abd")),
        (LETTERS[:2], LETTERS[:1]),
        (range(4), [0, 1, 3]),
        (make_named_index(range(4)), make_named_index(range(3))),
        (make_named_index([1, 2, np.nan, 4]), make_named_index([1, 2, 4])),
        (make_multi_index("xxyy", "abab"), make_multi_index("xxy", "aba")),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_indexes_of_different_lengths_hint_at_pairing_by_id(first_index, second_index, step):
    first, second = [pd.Series(1, index) for index in (first_index, second_index)][::step]
    for function in ENTRY_POINTS:
        for y_true, y_pred, weights in (
            (first, second, None),
            (first.to_frame(), second.to_frame(), None),
            ([first, first], [second, second], None),
            (first, first, second),
        ):
            with pytest.raises(ValueError, match=r'the shape of y_true.*"Pair samples by id"'):
                function(y_true, y_pred, sample_weight=weights)
    with pytest.raises(ValueError, match="the shape of y_true") as error:
        accuracy(first, second.to_numpy())
    assert "recipe" not in str(error.value)


@pytest.mark.parametrize(
    ("first_index", "second_index", "first_hint"),
    [
        (LETTERS, list("bacx"), "If both indexes hold sample ids"),
        (list("abac"), list("acab"), "If both indexes hold sample ids"),
        (range(4), [3, 1, 0, 2], "If both indexes hold sample ids"),
        ([3, 1, 0, 2], range(4), "If the samples are already in the same order"),
        (GRID, GRID[::-1], "If one is the same grid in the opposite direction"),
    ],
)
def test_likeliest_hint_comes_first(first_index, second_index, first_hint):
    with pytest.raises(ValueError, match="misaligned") as error:
        accuracy(pd.Series(0, first_index), pd.Series(0, second_index))
    assert str(error.value).split(". ")[1].startswith(first_hint)
    assert not any(word in str(error.value) for word in ("sort", "reindex"))


def test_series_of_another_library_with_the_pandas_api_is_checked():
    class ModinSeries:
        loc = None
        axes = property(lambda self: self.series.axes)
        shape = property(lambda self: self.series.shape)

        def __init__(self, *arguments):
            self.series = pd.Series(*arguments)

        def __array__(self, dtype=None, copy=None):
            return self.series.to_numpy()

    assert accuracy(ModinSeries([0, 1], ["a", "b"]), ModinSeries([0, 1], ["a", "b"])) == 1
    with pytest.raises(ValueError, match="misaligned"):
        accuracy(ModinSeries([0, 1], ["a", "b"]), ModinSeries([0, 1], ["b", "a"]))


def test_unnamed_integer_index_with_duplicates_pairs_by_position():
    y_true = pd.Series([0, 0, 1], index=[7, 7, 8])
    for index in [7, 7, 8], [0, 1, 2], [7, 7, 9], list("abc"):
        assert accuracy(y_true, pd.Series([5, 5, 6], index=index)) == 1
