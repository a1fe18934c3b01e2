"""The recipe that aligns rasters, compared with slices of the arrays that they were cut from."""

import numpy as np
import pytest
import xarray as xr
from recipe_runner import RECIPES, find_code_blocks, find_inline_code, run_doctest, run_recipe
from reference import make_noisy_labels, score_with_scipy

from clustermatch import accuracy

TRUE_MASK, PRED_MASK = (
    x.reshape(20, 36) for x in make_noisy_labels(np.random.default_rng(0), 720, 5, 6, 0.7)
)
COORDINATES = {"y": 40.01 + 0.02 * np.arange(20), "x": -175 + 10.0 * np.arange(36)}
Y_TRUE, Y_PRED = (xr.DataArray(mask, COORDINATES) for mask in (TRUE_MASK, PRED_MASK))
EXPECTED_ACCURACY = score_with_scipy(TRUE_MASK, PRED_MASK)


def score_overlap(y_true, y_pred, spatial_dims=("y", "x")):
    """Return the score and the shared fraction."""
    inputs = {"xr": xr, "y_true": y_true, "y_pred": y_pred, "spatial_dims": spatial_dims}
    namespace, _ = run_recipe("Align rasters", skipped_lines=4, **inputs)
    return namespace["score"], float(namespace["is_shared"].mean())


def test_example_passes():
    (code,) = [code for code in find_code_blocks(RECIPES) if "import xarray" in code]
    run_doctest(code, "recipes.md", {"np": np, "accuracy": accuracy})


VARIANTS = {
    "unchanged": lambda x: x,
    "rounded": lambda x: x.assign_coords(y=x.y.astype("f4"), x=x.x + 1e-4),
    "shifted by 0.4 pixels": lambda x: x.assign_coords(y=x.y + 0.008, x=x.x - 4),
    "reversed": lambda x: x[::-1, ::-1],
    "transposed": lambda x: x.T,
    "large labels": lambda x: x + 2**60,
    "strings": lambda x: x.astype(str),
    "chunked": lambda x: x.chunk(7),
    "finer": lambda x: x.reindex(x=-178.3 + 10 / 3 * np.arange(108), method="nearest").sel(
        x=slice(x.x.min() - 4, x.x.max() + 4)
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_overlap_is_scored(variant):
    y_true, y_pred = Y_TRUE[:15, 6:], VARIANTS[variant](Y_PRED[3:, :30])
    with pytest.raises(ValueError, match='"Align rasters"'):
        accuracy(y_true, y_pred)
    expected = score_with_scipy(TRUE_MASK[3:15, 6:30], PRED_MASK[3:15, 6:30])
    assert score_overlap(y_true, y_pred) == (expected, 12 * 24 / y_true.size)


def test_coarser_predictions_cover_several_pixels():
    y_pred = Y_PRED[1::3, 1::3]
    expected = score_with_scipy(TRUE_MASK, y_pred.data.repeat(3, 0).repeat(3, 1)[:20])
    assert score_overlap(Y_TRUE, y_pred) == (expected, 1)


def test_longitudes_overlap_by_half_until_they_are_converted():
    y_pred = Y_PRED.assign_coords(x=Y_PRED.x % 360).sortby("x")
    assert score_overlap(Y_TRUE, y_pred)[1] == 1 / 2
    converted = eval(find_inline_code("y_pred.assign_coords"), {"y_pred": y_pred})
    assert score_overlap(Y_TRUE, converted) == (EXPECTED_ACCURACY, 1)


def test_series_and_stacked_rasters_are_converted():
    series = Y_TRUE[:, 0].to_series(), Y_PRED[:, 0].to_series().sample(frac=1, random_state=0)
    converted = [x.sort_index().to_xarray() for x in series]
    expected = score_with_scipy(TRUE_MASK[:, 0], PRED_MASK[:, 0])
    assert score_overlap(*converted, ["y"]) == (expected, 1)
    stacked = Y_TRUE.stack(z=["y", "x"]), Y_PRED[::-1].stack(z=["y", "x"])
    assert score_overlap(*(x.unstack() for x in stacked)) == (EXPECTED_ACCURACY, 1)


@pytest.mark.parametrize(
    ("y_pred", "message"),
    [
        (Y_PRED.assign_coords(x=Y_PRED.x + 9000), "all weights are 0"),
        (Y_PRED.where(Y_PRED != 2), "y_pred must not have missing labels"),
        (Y_PRED.rename(x="lon"), "permuted|do not exist"),
    ],
)
def test_unmet_assumptions_raise(y_pred, message):
    with pytest.raises(ValueError, match=message):
        score_overlap(Y_TRUE, y_pred)


def test_other_dimensions_are_still_checked():
    y_true, y_pred = (x.expand_dims(time=[2020, 2021]) for x in (Y_TRUE, Y_PRED))
    assert score_overlap(y_true, y_pred) == (EXPECTED_ACCURACY, 1)
    with pytest.raises(ValueError, match="dimension 'time'"):
        score_overlap(y_true, y_pred[::-1])
