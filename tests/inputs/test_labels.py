"""Labels are compared and looked up exactly, and one long string does not pad the others."""

import tracemalloc

import numpy as np
import pytest
from input_generators import list_neighbors
from reference import get_stored_entries

from clustermatch import Contingency, accuracy, best_map, match


@pytest.mark.parametrize("dtype", ["i8", "i4", "u8", "f8", "U6", object])
def test_small_calls_do_not_allocate_for_every_label(dtype):
    labels = np.arange(100_000).astype(dtype)
    matching, table = match(labels, labels), Contingency(ignore_label=labels[1:])
    batch = labels[:32].tolist()
    matching.transform(batch)  # the first call may build an index
    tracemalloc.start()
    relabeled = matching.transform(batch)
    table.update(batch[:8], batch[:8])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000
    assert (relabeled.tolist(), get_stored_entries(table)) == (batch, {(batch[0], batch[0]): 1})


requires_string_dtype = pytest.mark.skipif(not hasattr(np.dtypes, "StringDType"), reason="NumPy 1")
LONG_STRINGS = [f"{word} with a name of 16 bytes or more" for word in "xbqa"] + [
    "a\0c",
    "a\0b",
    "a",
    "a\0",
]


@requires_string_dtype
def test_string_dtype_is_compared_exactly():
    names, ids = np.array(LONG_STRINGS, "T"), list(range(len(LONG_STRINGS)))
    for fitted in names, LONG_STRINGS:
        assert match(ids, fitted).transform(names[1:]).tolist() == ids[1:]
    assert match(ids[:5], names[:5]).transform(names).tolist() == [*ids[:5], -1, -1, -1]
    mapping = dict(zip(LONG_STRINGS, LONG_STRINGS[::-1], strict=True))
    assert match(names, names, mapping=mapping).mapping == mapping
    for index, name in enumerate(LONG_STRINGS):
        expected = [-1 if i == index else i for i in ids]
        assert best_map(ids, names, noise_label=names[index : index + 1]).tolist() == expected
        relabeled = best_map(names, names, ignore_label=name).tolist()
        assert relabeled == ["unmatched" if x == name else x for x in LONG_STRINGS]


@requires_string_dtype
def test_batches_may_have_different_missing_values():
    batches = [
        np.array([x, na], np.dtypes.StringDType(na_object=na))
        for x, na in zip("ab", [None, np.nan], strict=True)
    ]
    table = Contingency(ignore_label=np.nan).update(batches[0], [0, 0]).update(batches[1], [1, 1])
    assert table.match().mapping == {0: "a", 1: "b"}
    assert match(batches, [[0, 0], [1, 1]], ignore_label=np.nan).mapping == {0: "a", 1: "b"}
    assert best_map(batches[0], [0, 1], ignore_label=np.nan).tolist() == ["a", "unmatched"]


def test_strings_of_similar_length_get_a_fixed_width_dtype():
    assert best_map(["a", "bcd"], [0, 1]).dtype == "U3"
    assert best_map(["a" * 30, "b" * 40], [0, 1]).dtype == "U40"
    assert best_map(["a", "b" * 40], [0, 1]).dtype == object


IDS = np.arange(20_000)
SHORT_STRINGS = np.char.add("n", IDS.astype("U5"))
CALLS = {
    "accuracy": lambda last: accuracy([*SHORT_STRINGS[1:].tolist(), last], IDS),
    "NumPy scalars": lambda last: accuracy([*SHORT_STRINGS[1:], np.str_(last)], IDS),
    "nested": lambda last: accuracy([[x] for x in [*SHORT_STRINGS[1:].tolist(), last]], IDS),
    "best_map": lambda last: best_map(["a"] * (len(IDS) - 1) + [last], IDS % 2),
    "batches": lambda last: repr(
        Contingency().update(SHORT_STRINGS, IDS).update(np.array([last]), [0])
    ),
    "transform": lambda last: match(IDS, SHORT_STRINGS).transform(np.array([last])),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("length", [256, 2000])
def test_one_long_string_adds_little_memory(call, length, get_peak_memory):
    CALLS[call]("x")
    tracemalloc.reset_peak()
    CALLS[call]("x")
    baseline_peak = get_peak_memory()
    CALLS[call]("x" * length)
    assert get_peak_memory() < 3 * baseline_peak


@pytest.mark.parametrize("limit", list_neighbors(2**63))
def test_unmatched_label_around_the_int64_limit(limit):
    relabeled = best_map(np.uint64([1, limit, limit]), [5, 6, 7]).tolist()
    assert (relabeled[0], set(relabeled[1:])) == (1, {limit, -1 if limit < 2**63 else 2**64 - 1})


@pytest.mark.parametrize(
    ("widths", "dtype"), [((1, 16), "U16"), ((1, 17), "O"), ((9, 18), "U18"), ((9, 19), "O")]
)
def test_fixed_width_threshold(widths, dtype):
    assert best_map(["x" * width for width in widths], [0, 1]).dtype == dtype
