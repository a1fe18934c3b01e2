"""One-hot arrays and RGB masks raise, and valid arrays that resemble them do not."""

import pickle
from functools import partial

import numpy as np
import pytest
from reference import count_pairs, get_stored_entries

from clustermatch import Contingency, accuracy


@pytest.mark.parametrize(
    ("shape", "axis"), [((9,), 1), ((9,), 0), ((9, 1), 2), ((4, 5), 2), ((2, 4, 5), 1), ((3, 3), 0)]
)
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_one_hot_arrays_raise(shape, axis, dtype):
    ids = np.random.default_rng(0).integers(3, size=(2, *shape))
    y_true, y_pred = (np.moveaxis(np.eye(3, dtype=dtype)[labels], -1, axis) for labels in ids)
    for function in accuracy, Contingency().update:
        with pytest.raises(ValueError, match=rf"one-hot; pass argmax\(axis={axis}\)"):
            function(y_true, y_pred)


@pytest.mark.parametrize("void", [0, np.nan, 255])
@pytest.mark.parametrize("arguments", [[0], [1], [0, 1]])
def test_one_hot_arrays_with_void_samples_raise(void, arguments):
    arrays = np.eye(5)[np.random.default_rng(0).integers(5, size=(2, 40))]
    arrays[arguments, 7] = void
    arrays[0, 7] = void if void == 255 else arrays[0, 7]  # 255 is ignored only in y_true
    for function in (
        partial(accuracy, ignore_label=[255, np.nan]),
        Contingency(ignore_label=[255, np.nan]).update,
    ):
        with pytest.raises(ValueError, match=r"one-hot; pass argmax\(axis=1\)"):
            function(*arrays)


def test_one_hot_requires_a_single_1_in_more_than_half_of_the_rows():
    mask = np.eye(4, dtype=int)[np.arange(20) % 4]
    mask[11:] = 0
    with pytest.raises(ValueError, match="one-hot"):
        accuracy(mask, mask)
    half_hot, two_hot, with_third_label = mask.copy(), mask.copy(), mask.copy()
    half_hot[10], two_hot[0, 1], with_third_label[19, 0] = 0, 1, 2
    for other in half_hot, two_hot, with_third_label:
        assert accuracy(mask, other) == accuracy(other, mask) == 79 / 80


def test_class_axis_is_the_one_without_void_samples():
    ids = np.arange(2)[:, None, None] + np.zeros((4, 4), int)  # no two 1s along the batch either
    masks = np.moveaxis(np.eye(3)[ids], -1, 1)
    with pytest.raises(ValueError, match=r"argmax\(axis=1\)"):
        accuracy(masks, masks)


def test_binary_masks_are_accepted():
    random = np.random.default_rng(0).random((2, 3, 20, 20)) < 1 / 3
    quarter = np.zeros((20, 20), bool)
    quarter[:10, :2] = True  # as many 1s as rows, but not one in each
    for mask in random, quarter, np.zeros((4, 4), bool), np.eye(5)[0], np.eye(5)[:1]:
        assert accuracy(mask, mask) == 1


PALETTE = np.uint8([[0, 0, 0, 255], [128, 0, 0, 255], [0, 128, 0, 255], [128, 128, 0, 255]])


@pytest.mark.parametrize("shape", [(16, 16), (2, 32, 20)])
@pytest.mark.parametrize("channels", [3, 4])
def test_rgb_masks_raise(shape, channels):
    ids = np.resize(np.arange(4), shape)
    y_true, y_pred = PALETTE[ids, :channels], PALETTE[(ids + 1) % 4, :channels]
    for other in y_pred, np.zeros_like(y_pred):
        with pytest.raises(ValueError, match=r"RGB masks.*@ \[65536, 256, 1\]"):
            accuracy(y_true, other)
    assert accuracy(*(mask[..., :3] @ [65536, 256, 1] for mask in (y_true, y_pred))) == 1


def test_arrays_that_only_resemble_rgb_masks_are_accepted():
    ids = np.random.default_rng(0).integers(5, size=(20, 20, 5), dtype=np.uint8)
    gray = ids[..., [0, 0, 0]]
    for mask in (
        gray,
        ids,
        ids[:15, :, :3],
        ids[:, :15, :3],
        ids[..., :3].astype(int),
        ids[0, :, :3],
    ):
        assert accuracy(mask, mask + 1) == 1


VOLUME = np.random.default_rng(0).integers(5, size=(32, 32, 19), dtype=np.uint8)
ONE_HOT_BATCH = np.eye(8, dtype=np.uint8)[[1, 2, 2, 3, 3, 4]]
AMBIGUOUS_BATCHES = {"RGB masks": VOLUME[..., 16:], "one-hot": ONE_HOT_BATCH}


def test_volume_can_be_counted_in_slices():
    table, y_pred = Contingency(), VOLUME[::-1]
    for start in 0, 8, 16:
        table.update(VOLUME[..., start : start + 8], y_pred[..., start : start + 8])
    assert get_stored_entries(table) == count_pairs(VOLUME, y_pred)


@pytest.mark.parametrize(
    ("format_name", "first", "is_excluded"),
    [
        ("RGB masks", VOLUME[..., :8], True),
        ("RGB masks", VOLUME[..., :3].astype(int), True),
        ("RGB masks", VOLUME.ravel(), True),
        ("RGB masks", 0 * VOLUME[..., :3], False),
        ("RGB masks", 0 * VOLUME, False),
        ("RGB masks", VOLUME[..., [0, 0, 0]], False),  # grayscale
        ("RGB masks", VOLUME[:9, :9, :3], False),  # a small crop
        ("RGB masks", VOLUME[:0], False),
        ("one-hot", ONE_HOT_BATCH * 2, True),
        ("one-hot", ONE_HOT_BATCH | ONE_HOT_BATCH[::-1], True),
        ("one-hot", [1, 0, 1], True),
        ("one-hot", np.ones((2, 2), object), True),  # the label 1 has the code 0
        ("one-hot", 0 * ONE_HOT_BATCH, False),
        ("one-hot", ONE_HOT_BATCH[:1], False),  # a single sample
        ("one-hot", ONE_HOT_BATCH * np.uint8([1, 0, 0, 0, 0, 0])[:, None], False),  # mostly void
    ],
)
def test_first_batch_determines_the_excluded_formats(format_name, first, is_excluded):
    table, later_batch = Contingency().update(first, first), AMBIGUOUS_BATCHES[format_name]
    for copy in table + Contingency(), Contingency() + table, sum([table]), table:
        if is_excluded:
            assert (
                copy.update(later_batch, later_batch).match().support.sum()
                == np.size(first) + later_batch.size
            )
        else:
            with pytest.raises(ValueError, match=format_name):
                copy.update(later_batch, later_batch)


@pytest.mark.parametrize("format_name", AMBIGUOUS_BATCHES)
def test_restored_non_empty_table_excludes_all_formats(format_name):
    later_batch, table = AMBIGUOUS_BATCHES[format_name], Contingency().update([0], [0])
    for restored in (
        Contingency.from_dict(table.to_dict()),
        pickle.loads(pickle.dumps(table)),
        Contingency.from_counts([[1]]),
    ):
        assert (
            restored.update(later_batch, later_batch).match().support.sum() == 1 + later_batch.size
        )
    with pytest.raises(ValueError, match=format_name):
        pickle.loads(pickle.dumps(Contingency())).update(later_batch, later_batch)


@pytest.mark.parametrize("step", [1, -1])
def test_zeros_in_only_one_argument_exclude_the_formats(step):
    table = Contingency().update(*[[0, 0, 0], [0, 1, 2]][::step])
    assert (
        table.update(ONE_HOT_BATCH, ONE_HOT_BATCH).match().support.sum() == 3 + ONE_HOT_BATCH.size
    )


def test_batch_that_raises_excludes_no_format():
    table = Contingency().update([0], [0])
    with pytest.raises(TypeError, match="mixes"):
        table.update(["a", "b"], [5, 6])
    with pytest.raises(ValueError, match="one-hot"):
        table.update(ONE_HOT_BATCH, ONE_HOT_BATCH)
