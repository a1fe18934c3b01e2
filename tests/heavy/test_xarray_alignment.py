"""Index alignment of xarray and Dask objects, and of indexes that Arrow stores."""

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xarray as xr
from reference import get_stored_entries
from shared_checks import ENTRY_POINTS, check_ids_equal_their_strings

from clustermatch import Contingency, accuracy

MASK = np.random.default_rng(0).integers(4, size=(10, 10))


def test_misaligned_indexes_and_axes_raise():
    image = xr.DataArray(np.repeat([[0], [1], [2]], 3, 1), {"y": [5, 6, 7]}, ("y", "x"))
    series = pd.Series([0, 0, 1], list("abc"))
    for pair in (
        (image, image.T),
        (image, image[::-1]),
        (image[:-1], image[1:]),
        (image.chunk(), image.T.chunk()),
        (image.expand_dims("time"), image.T),
        (xr.DataArray(series), series[::-1]),
        (dd.from_pandas(series, 1), series[::-1]),
    ):
        with pytest.raises(ValueError, match=r"same axis order|misaligned indexes"):
            accuracy(*pair)
    with pytest.raises(ValueError, match="y_true and sample_weight"):
        accuracy(image, image.data, sample_weight=image.T)
    for other in image, image.rename(x="u", y="v"), image.expand_dims("time"), image.data:
        assert accuracy(image, other) == 1


def test_axes_with_different_names_are_matched_by_their_indexes():
    labels = [[0, 0], [1, 2]]
    for rows in [5, 6], [0, 1], [5, 5]:
        image = xr.DataArray(labels, [("lat", rows), ("lon", [8, 9])])
        other = image.rename(lat="y", lon="x")
        with pytest.raises(ValueError, match="transpose one"):
            accuracy(image, other.T)
        assert accuracy(image, other) == accuracy(image, xr.DataArray(labels)) == 1
    y_true = xr.DataArray(labels, [("lat", [0, 1]), ("lon", [8, 9])])
    y_pred = xr.DataArray(
        labels, [("y", [5, 6]), ("x", [0, 1])]
    )  # 0, 1, ... shows no transposition
    for pair in (y_true, y_pred), (y_pred, y_true):
        with pytest.raises(ValueError, match="misaligned indexes"):
            accuracy(*pair)
    assert accuracy(xr.DataArray(labels, [[0, 1], [8, 9]]), y_pred.drop_vars("x")) == 1


def test_xarray_variables_have_axes_but_no_indexes():
    image = xr.DataArray(np.repeat([[0], [1], [2]], 3, 1), {"y": [2, 1, 0]}, ("y", "x"))
    assert accuracy(image.variable, image) == accuracy(image, image.variable) == 1
    for other in image.T, image.T.variable:
        with pytest.raises(ValueError, match="transpose"):
            accuracy(image.variable, other)
    table = Contingency.from_counts(xr.Variable(("y", "x"), [[1, 0], [0, 2]]))
    assert get_stored_entries(table) == {(0, 0): 1, (1, 1): 2}


@pytest.mark.parametrize("coords", [{}, {"y": [5, 6, 7], "x": list("abc")}])
def test_stacked_levels_in_a_different_order_raise(coords):
    image = xr.DataArray(np.repeat([[0], [1], [2]], 3, 1), coords, ("y", "x"))
    y_true, y_pred = image.stack(z=("y", "x")), image.stack(z=("x", "y"))
    with pytest.raises(ValueError, match="with reorder_levels"):
        accuracy(y_true, y_pred)
    assert accuracy(y_true, y_pred.reorder_levels(z=["y", "x"]).reindex_like(y_true)) == 1


def test_flipped_raster_raises():
    raster = xr.DataArray(MASK, {"y": 40.01 + 0.02 * np.arange(10)}, ("y", "x"))
    rounded = raster.assign_coords(y=raster.y.astype("float32"))
    with pytest.raises(ValueError, match="opposite direction, reverse that axis"):
        accuracy(raster, rounded[::-1])
    with pytest.raises(ValueError, match=r'misaligned.*"Align rasters"'):
        accuracy(raster.stack(z=("y", "x")), rounded[::-1].stack(z=("y", "x")))
    assert accuracy(raster, rounded) == accuracy(raster[::-1], rounded[::-1]) == 1
    assert accuracy(raster.stack(z=("y", "x")), rounded.stack(z=("y", "x"))) == 1


def test_automatic_dimension_names_are_ignored():
    assert accuracy(xr.DataArray(MASK[None]).squeeze(), xr.DataArray(MASK)) == 1
    assert accuracy(xr.DataArray(MASK.T).T, xr.DataArray(MASK)) == 1


def test_axis_without_coordinates_has_no_index():
    without_ids = xr.DataArray([0, 0, 1], dims="cell")
    for ids in [2, 0, 1], [7, 8, 9], list("abc"):
        assert accuracy(without_ids, without_ids.assign_coords(cell=ids)) == 1
    with pytest.raises(ValueError, match=r"y_true has 'b' and y_pred has 'b\.png'"):
        accuracy(*(without_ids.assign_coords(cell=["a", x, "c"]) for x in ("b", "b.png")))


class ScaleTransform(xr.indexes.CoordinateTransform):
    def __init__(self, scale):
        super().__init__(["y"], {"y": 10})
        self.scale = scale

    def forward(self, dim_positions):
        return {"y": self.scale * (dim_positions["y"] - 4.5)}


def test_coordinates_from_a_transform_are_checked():
    def make_raster(scale):
        index = xr.indexes.CoordinateTransformIndex(ScaleTransform(scale))
        return xr.DataArray(MASK, xr.Coordinates.from_xindex(index), ("y", "x"))

    assert accuracy(make_raster(0.1), make_raster(0.1)) == 1
    assert Contingency.from_counts(make_raster(2)).match().classes.tolist() == [*range(-9, 10, 2)]
    with pytest.raises(ValueError, match="opposite direction"):
        accuracy(make_raster(0.1), make_raster(-0.1))


@pytest.mark.parametrize("shift", [0.011, 0.022, 0.04, 7])
@pytest.mark.parametrize("dimension", ["y", "x"])
def test_shifted_raster_raises_and_names_the_dimension(shift, dimension):
    grid = 40.01 + 0.02 * np.arange(10)
    raster = xr.DataArray(MASK, {"y": grid[::-1], "x": grid + 100})
    shifted = raster.assign_coords({dimension: raster[dimension] + shift})
    for function in ENTRY_POINTS:
        for y_pred, weights in (shifted, None), (raster, shifted):
            with pytest.raises(ValueError, match=f"in dimension '{dimension}':") as error:
                function(raster, y_pred, sample_weight=weights)
            assert '"Align rasters"' in str(error.value)
            assert not any(text in str(error.value) for text in ("by id", "reverse"))
    with pytest.raises(ValueError, match=f"in dimension '{dimension}' against 'other':"):
        accuracy(raster, shifted.rename({dimension: "other"}))


def test_dimensions_of_different_lengths_hint_at_their_recipe():
    cube = xr.DataArray(np.zeros((3, 6), int), {"cell": list("abc"), "x": 10.0 * np.arange(6)})
    for other, ending in (
        (cube[1:], '"Pair samples by id" in docs/recipes.md'),
        (cube[:, 1:], '"Align rasters" in docs/recipes.md'),
        (cube[:, 1:].expand_dims("band"), '"Align rasters" in docs/recipes.md'),
        (cube[:, 1:].drop_vars("x"), "in the same layout"),
    ):
        with pytest.raises(ValueError, match=f"the shape of y_true.*{ending}$"):
            accuracy(cube, other)
    with pytest.raises(ValueError, match="argmax") as error:
        accuracy(cube[0], cube)
    assert "recipe" not in str(error.value)


def test_ids_that_became_floats_hint_at_pairing_by_id():
    y_true = xr.DataArray([0, 0, 1], {"cell": [1, 2, 3]})
    with pytest.raises(ValueError, match="Pair samples by id"):
        accuracy(y_true, y_true.assign_coords(cell=[3, np.nan, 1]))


@pytest.mark.parametrize("container", [list, tuple])
@pytest.mark.parametrize("convert", [pd.Series, pd.Series.to_frame])
def test_lists_of_dask_objects_are_computed_once_and_checked(container, convert):
    series = pd.Series([1, 1, 2], list("abc"))
    lazy, lazy_reversed = (
        dd.from_pandas(convert(x), 2, sort=False) for x in (series, series[::-1])
    )
    batches = container([lazy, lazy])
    for other in batches, [convert(series), lazy], [series, series], [[1, 1, 2]] * 2:
        assert accuracy(batches, other) == accuracy(other, batches, sample_weight=batches) == 1
    assert accuracy([lazy], series) == 1
    for function in ENTRY_POINTS:
        with pytest.raises(ValueError, match="y_true and y_pred have misaligned indexes"):
            function(batches, [convert(series), lazy_reversed])
        with pytest.raises(ValueError, match="y_true and sample_weight have misaligned indexes"):
            function(batches, batches, sample_weight=[lazy, lazy_reversed])
    computations = []

    def count_computations(*arguments, **options):
        computations.append(None)
        return dask.get(*arguments, **options)

    with dask.config.set(scheduler=count_computations):
        accuracy(batches, batches)
    assert len(computations) == 4


@pytest.mark.parametrize(
    "ids",
    [
        pa.array(pd.date_range("2024", periods=4).date),
        pa.array(pd.date_range("2024", periods=4), pa.timestamp("s")),
        pa.array([2**63 + i for i in range(4)], pa.uint64()),
        pa.array([1, None, 2, 7]),
    ],
    ids=lambda ids: str(ids.type),
)
def test_arrow_ids_equal_their_strings(ids):
    index = pd.Index(pd.arrays.ArrowExtensionArray(ids), name="id")
    check_ids_equal_their_strings(index)
    assert accuracy(pd.Series([0, 0, 1, 1], index), pd.Series([0, 0, 1, 1])) == 1
