"""Float indexes must agree at every position, up to rounding."""

import numpy as np
import pandas as pd
import pytest
from shared_checks import ENTRY_POINTS

from clustermatch import accuracy

GRID = 10.0 * np.arange(6)
LATITUDES = 40.01 + 0.02 * np.arange(6)
FINE_GRID = 5e6 + 0.1 * np.arange(6)  # float32 rounds it to multiples of 0.5
IRREGULAR_GRID = np.array([0, 0.01, 10, 20, 30, 40])
REVERSE_HINT = "reverse that axis"

MISALIGNED_GRIDS = {
    **{f"shifted by {x}": (GRID, GRID + x) for x in (2.6, -5, 5, 10, 10.001, 11, 9000)},
    "another resolution": (GRID, GRID * 1.1),
    "last coordinate": (GRID, [*GRID[:5], 53]),
    "opposite directions": (LATITUDES, LATITUDES.astype("f4")[::-1]),
    "shifted by one element": (LATITUDES, [*LATITUDES[1:], 41]),
    "one huge gap": ([*GRID[:5], 1e6], [*GRID[:5] + 11, 1e6]),
    "tiny step": (GRID * 1e-15, GRID * 1e-15 + 1.1e-14),
    "shifted within a float32 step": (FINE_GRID / 100 + 5e6, FINE_GRID / 100 + 5e6 + 0.0011),
    "shifted in float32": (FINE_GRID, (FINE_GRID + 0.5).astype("f4")),
    "swapped close neighbors": (IRREGULAR_GRID, IRREGULAR_GRID[[1, 0, 2, 3, 4, 5]]),
    "NaN": (GRID, [*GRID[:5], np.nan]),
    "infinities": ([*GRID[:5], np.inf], [*GRID[:5], -np.inf]),
    "constants": ([0.5] * 6, [1.5] * 6),
    "duplicates": (GRID // 20, GRID // 20 + 1.1),
    "nullable": (pd.array(GRID, "Float64"), pd.array([*GRID[:5], None], "Float32")),
    "categories": (pd.CategoricalIndex(GRID), GRID + 11),
    "strings": (GRID, (GRID + 11).astype(str)),
}
ALIGNED_GRIDS = {
    "a quarter step": (GRID, GRID + 2.5),
    "descending": (GRID[::-1], GRID[::-1] - 2.4),
    "float32": (LATITUDES, LATITUDES.astype("f4")),
    "fine grid in float32": (FINE_GRID, FINE_GRID.astype("f4")),
    "float32 saved as float64": (FINE_GRID, FINE_GRID.astype("f4").astype("f8")),
    "accumulated": (0.1 * np.arange(1, 7), np.cumsum([0.1] * 6)),
    "two decimals": (GRID / 30, np.round(GRID / 30, 2)),
    "irregular": (IRREGULAR_GRID, IRREGULAR_GRID + 1e-9),
    "duplicates with noise": (GRID // 20 + [0, 1e-12] * 3, GRID // 20 + 1e-6),
    "not sorted": (GRID[[3, 0, 5, 1, 4, 2]], GRID[[3, 0, 5, 1, 4, 2]] + 0.01),
    "duplicates": (GRID // 20, GRID // 20 + 0.01),
    "not finite": (
        [-np.inf, np.nan, 1, 2, 1e300, np.inf],
        [-np.inf, np.nan, 1.1, 2, 1e300, np.inf],
    ),
    "constants": ([0.3] * 6, [0.1 + 0.2] * 6),
    "nullable": (pd.array([*LATITUDES[:5], None], "Float32"), [*LATITUDES[:5], np.nan]),
    "strings": (GRID / 30, [f"{x:.3f}" for x in GRID / 30]),
}
INDEX_TYPES = {
    "named": lambda values: pd.Index(values, name="x"),
    "unnamed": pd.Index,
    "level": lambda values: pd.MultiIndex.from_arrays([["a"] * 6, values], names=["tile", "x"]),
}


def get_error_message(first_index, second_index):
    with pytest.raises(ValueError, match=r"misaligned indexes|the shape of y_true") as error:
        accuracy(pd.Series(0, first_index), pd.Series(0, second_index))
    return str(error.value)


@pytest.mark.parametrize("name", MISALIGNED_GRIDS)
@pytest.mark.parametrize("index_type", INDEX_TYPES)
def test_misaligned_grids_raise(name, index_type):
    first, second = (pd.Series(1, INDEX_TYPES[index_type](x)) for x in MISALIGNED_GRIDS[name])
    for function in ENTRY_POINTS:
        with pytest.raises(ValueError, match="y_true and y_pred have misaligned indexes"):
            function(first, second)
        with pytest.raises(ValueError, match="y_true and sample_weight have misaligned indexes"):
            function(second, second, sample_weight=first)


@pytest.mark.parametrize("name", ALIGNED_GRIDS)
@pytest.mark.parametrize("index_type", INDEX_TYPES)
@pytest.mark.parametrize("step", [1, -1])
def test_rounded_grids_pair_by_position(name, index_type, step):
    first_index, second_index = map(INDEX_TYPES[index_type], ALIGNED_GRIDS[name][::step])
    y_true = pd.Series([0, 0, 1, 1, 2, 2], first_index)
    y_pred = pd.Series([1, 1, 2, 2, 3, 2], second_index)
    assert accuracy(y_true, y_pred) == 5 / 6
    assert accuracy(y_true, y_pred.to_numpy(), sample_weight=y_pred) == 9 / 11


def test_named_integers_against_floats_have_the_tolerance():
    integers = pd.Series([0, 0, 1, 1, 2, 2], pd.Index(range(6), name="x"))
    assert accuracy(integers, integers.set_axis(integers.index + 1e-6)) == 1
    assert "position 0" in get_error_message(integers.index, integers.index + 0.5)
    assert accuracy(integers.rename_axis(None), integers.set_axis(integers.index + 0.5)) == 1


def test_moved_coordinate_in_a_level_with_duplicates_raises():
    first, second = (
        pd.MultiIndex.from_product([list("ab"), x], names=["tile", "x"])
        for x in (IRREGULAR_GRID, [0.01, 0.02, *IRREGULAR_GRID[2:]])
    )
    assert "position 1" in get_error_message(first, second)


@pytest.mark.parametrize("other", [LATITUDES + 0.03, LATITUDES[::-1], LATITUDES[1:]])
def test_float_coordinates_hint_only_at_the_raster_recipe(other):
    message = get_error_message(LATITUDES, other)
    assert '"Align rasters"' in message
    assert "by id" not in message


@pytest.mark.parametrize(
    ("first_index", "second_index", "is_reversed"),
    [
        (GRID, GRID[::-1], True),
        (GRID, GRID[::-1] + 0.01, True),
        ([3, 4, 5], [5, 4, 3], True),
        (GRID[::-1] + 500, np.arange(6) + 0.5, False),
        (GRID, GRID[::-1] + 10, False),
        ([1, 2, 3], [4, 3, 2], False),
        ([1, 2, 3], [5, 4, 1], False),
        ([1, 1, 2], [2, 1, 1], False),  # the order of the duplicates is unknown
    ],
)
def test_reversal_is_suggested_only_if_it_aligns(first_index, second_index, is_reversed):
    assert (REVERSE_HINT in get_error_message(first_index, second_index)) == is_reversed
