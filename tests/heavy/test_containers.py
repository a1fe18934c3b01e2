"""Real objects of Polars, Arrow, torch, xarray, Dask, narwhals, igraph and Hugging Face."""

import io

import dask.array as da
import dask.dataframe as dd
import datasets
import igraph
import ml_dtypes
import narwhals
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import torch
import xarray as xr
import yaml
from reference import Y_PRED, Y_TRUE, get_stored_entries
from shared_checks import (
    ENTRY_POINTS,
    check_container,
    check_missing_labels,
    check_multi_column_frame,
)

from clustermatch import Contingency, accuracy, best_map, hungarian, match


def make_hugging_face_column(labels, output_format):
    return datasets.Dataset.from_dict({"label": labels}).with_format(output_format)["label"]


class OldTensor(torch.Tensor):
    def numpy(self):  # before torch 1.13, it took no `force`
        return super().numpy()


COLUMNS = {
    "Polars": pl.Series,
    "Polars frame": lambda x: pl.DataFrame({"label": x}),
    "Arrow": pa.array,
    "Arrow from Polars": lambda x: pa.chunked_array(pl.Series(x)),
    "Arrow slice": lambda x: pa.array(x[:1] + x)[1:],
    "Arrow chunks": lambda x: pa.chunked_array([x[:3], x[3:]], pa.array(x).type),
    "Arrow table": lambda x: pa.table({"label": x}),
    "Arrow batch": lambda x: pa.record_batch({"label": x}),
    "Arrow dictionary": lambda x: pa.array(x).dictionary_encode(),
    "Arrow dictionary with a null": lambda x: pa.array(x).dictionary_encode("encode"),
    "Arrow dictionaries": lambda x: pa.chunked_array(
        [pa.array(part, pa.array(x).type).dictionary_encode() for part in (x[:3], x[3:])]
    ),
    "Arrow runs": lambda x: pc.run_end_encode(pa.array(x)),
    "Arrow chunks of runs": lambda x: pa.chunked_array([pc.run_end_encode(pa.array(x))]),
    "Arrow lists": lambda x: pa.array([[value] for value in x]),
    "Polars lists": lambda x: pl.Series([[value] for value in x]),
    "Hugging Face": lambda x: datasets.Dataset.from_dict({"label": x})["label"],
    "pandas on an Arrow dictionary": lambda x: pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(x).dictionary_encode())
    ),
    "pandas on Arrow": lambda x: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(x))),
}
TENSORS = {
    "int64": torch.tensor,
    "uint8 column": lambda x: torch.tensor(x, dtype=torch.uint8)[:, None],
    "with grad": lambda x: torch.tensor(x, dtype=torch.float32, requires_grad=True) * 1,
    "before 1.13": lambda x: torch.tensor(x).float().requires_grad_().as_subclass(OldTensor),
    "lazily negated": lambda x: (torch.tensor(x) * -1j).conj().imag,
    "bfloat16": lambda x: torch.tensor(x, dtype=torch.bfloat16),
    "parameter": lambda x: torch.nn.Parameter(torch.tensor(x).half()),
    "list of scalars": lambda x: list(torch.tensor(x).float().requires_grad_()),
    "Dask": lambda x: da.from_array(np.array(x), 5),
    "Dask frame": lambda x: dd.from_pandas(pd.DataFrame({"label": x}), 2),
    "xarray": xr.DataArray,
    "xarray Variable": lambda x: xr.Variable("sample", x),
    "Hugging Face as torch": lambda x: make_hugging_face_column(x, "torch"),
    "Hugging Face as NumPy": lambda x: make_hugging_face_column(x, "numpy"),
    "Hugging Face as pandas": lambda x: make_hugging_face_column(x, "pandas"),
    "Hugging Face as Arrow": lambda x: make_hugging_face_column(x, "arrow"),
    "xarray on Dask": lambda x: xr.DataArray(x).chunk(5),
    "NumPy bfloat16": lambda x: np.array(x, ml_dtypes.bfloat16),
    "objects": lambda x: pd.Series(list(torch.tensor(x)), dtype=object),
}


@pytest.mark.parametrize("container_name", COLUMNS)
@pytest.mark.parametrize("label_type", [int, float, str, lambda value: b"%d" % value])
def test_columns_give_the_same_result(container_name, label_type):
    check_container(COLUMNS[container_name], label_type)


@pytest.mark.parametrize("container_name", COLUMNS)
@pytest.mark.parametrize("pair", [(2**60, 2**60 + 1), ("a\0b", "a\0c"), (True, False), (1.0, 2.0)])
def test_nulls_are_missing_labels(container_name, pair):
    check_missing_labels(COLUMNS[container_name]([pair[0], None, pair[1], None]))


@pytest.mark.parametrize("convert", [pl.Series, pa.array])
def test_nan_null_and_empty_columns_are_read(convert):
    check_missing_labels(convert([1.0, np.nan, 2.0, None]))
    assert accuracy([0, 1], convert([None, None]), noise_label=np.nan) == 0
    assert get_stored_entries(Contingency().update(convert(["a"])[:0], convert([]))) == {}


@pytest.mark.parametrize("dtype", [pl.Categorical, pl.Enum(list("93210"))])
def test_polars_categories_are_read(dtype):
    check_container(lambda x: pl.Series(x, dtype=dtype), str)
    check_missing_labels(pl.Series(["1", None, "2", None], dtype=dtype))


def test_integer_widths_are_preserved():
    assert best_map(pl.Series([2**100, 2**100 + 1], dtype=pl.Int128), [0, 1])[1] == 2**100 + 1
    for column in pl.Series([1, None], dtype=pl.UInt8), pa.array([1, None], pa.uint8()):
        assert best_map(column, [0, 0], ignore_label=np.nan).dtype == np.uint8


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pl.LazyFrame({"label": [0, 1]}), "y_true must be a list.*LazyFrame"),
        (torch.utils.data.DataLoader([0, 1]), "y_true.*DataLoader failed.*samples, not labels"),
        (torch.utils.data.TensorDataset(torch.ones(2)), "y_true.*TensorDataset failed"),
        (torch.ones(2).to_sparse(), "y_true must be convertible.*Tensor failed"),
        (torch.ones(2, device="meta"), "y_true must be convertible.*Tensor failed"),
        (xr.Dataset({"label": ("x", [0, 1])}), "y_true must be a list.*Dataset.*named arrays"),
        (datasets.Dataset.from_dict({"label": [0, 1]}), "y_true"),
    ],
)
def test_unreadable_containers_raise(column, message):
    with pytest.raises(TypeError, match=message):
        accuracy(column, [0, 1])


@pytest.mark.parametrize("container_name", TENSORS)
def test_tensors_give_the_same_result(container_name):
    check_container(TENSORS[container_name], int)


@pytest.mark.parametrize(
    "convert",
    [
        TENSORS["with grad"],
        torch.tensor,
        pl.Series,
        pa.array,
        *(TENSORS[x] for x in ("Dask", "xarray", "xarray on Dask", "NumPy bfloat16")),
    ],
)
def test_weights_and_options_accept_any_container(convert):
    assert accuracy([0, 0], [0, 1], sample_weight=convert([3, 1])) == 3 / 4
    assert accuracy(Y_TRUE, Y_PRED, ignore_label=convert([1, 3])) == 1
    assert accuracy(Y_TRUE, Y_PRED, noise_label=convert([1])[0]) == 7 / 12
    assert accuracy(Y_TRUE, Y_PRED, noise_label=[convert([1])[0]]) == 7 / 12


def test_tensor_batches_logits_and_costs_are_read():
    y_true, y_pred = torch.tensor(Y_TRUE), torch.tensor(Y_PRED)
    assert accuracy(y_true.split(4), list(y_pred.split(4))) == 10 / 12
    with pytest.raises(ValueError, match=r"ragged.*concatenate.*members"):
        accuracy(y_true.split(5), y_pred.split(5))
    with pytest.raises(ValueError, match="y_true must have rows of equal length"):
        accuracy(pa.array([[0, 1], [1, 2, 3]]), [0, 1])
    with pytest.raises(ValueError, match="argmax"):
        accuracy(y_true, torch.rand(12, 4, requires_grad=True))
    assert hungarian(torch.eye(2, requires_grad=True)) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("labels", [[1, 2**70], ["a", "b"], [b"a", b"\xff"], [True, False]])
def test_table_round_trips_through_a_weights_only_checkpoint(labels):
    table, file = Contingency(ignore_label=np.nan).update(labels, labels), io.BytesIO()
    torch.save(table.to_dict(), file)
    file.seek(0)
    restored = Contingency.from_dict(torch.load(file, weights_only=True))
    assert get_stored_entries(restored) == {(label, label): 1 for label in labels}


@pytest.mark.parametrize("container_name", COLUMNS)
def test_large_labels_with_nulls_are_not_rounded_in_batches(container_name):
    batch = COLUMNS[container_name]([2**53, 2**53 + 1, None])
    matching = match([batch, batch], [range(3)] * 2, ignore_label=np.nan)
    assert matching.mapping == {0: 2**53, 1: 2**53 + 1}


def test_large_labels_with_nulls_are_not_rounded_in_frames_and_nested_columns():
    ids = [2**53, 2**53 + 1, None]
    for labels in (
        [pl.DataFrame({"a": [x, x]}, {"a": pl.Int64}) for x in ids],
        [pa.table({"a": pa.array([x, x], pa.int64()).dictionary_encode()}) for x in ids],
        pl.Series([[x, x] for x in ids], dtype=pl.Array(pl.Int64, 2)),
        pa.array([[x, x] for x in ids], pa.list_(pa.int64(), 2)),
    ):
        matching = match(labels, [[0, 0], [1, 1], [2, 2]], ignore_label=np.nan)
        assert matching.mapping == {0: 2**53, 1: 2**53 + 1}


def test_dictionary_of_string_views_is_read():
    def convert(labels):
        return pa.chunked_array(pl.Series(labels, dtype=pl.Categorical))

    assert "string_view" in str(convert(["a"]).type)
    check_container(convert, str)
    check_missing_labels(convert(["a", None, "b", None]))


def test_dask_masks_are_preserved():
    column = da.ma.masked_array(da.from_array(np.array([1, 1, 2, 2]), 2), [0, 1, 0, 1])
    for container in column, [column], xr.DataArray(column):
        check_missing_labels(container)
    with pytest.raises(ValueError, match=r"sample_weight must.*but got masked"):
        accuracy(range(4), range(4), sample_weight=column)


def test_from_counts_keeps_the_axis_labels():
    table = xr.DataArray([[1, 0], [0, 2]], {"class": ["b", "a"], "cluster": [7, 5]})
    assert get_stored_entries(Contingency.from_counts(table)) == {("b", 7): 1, ("a", 5): 2}
    for frame in pl.DataFrame, pa.table:
        table = Contingency.from_counts(frame({"y": [1, 0], "x": [0, 2]}), classes=[0, 1])
        assert get_stored_entries(table) == {(0, "y"): 1, (1, "x"): 2}


def test_mapping_round_trips_through_safe_formats():
    mapping, file = match(np.array(["a", "b"]), np.uint8([4, 5])).mapping, io.BytesIO()
    torch.save({"mapping": mapping}, file)
    file.seek(0)
    assert torch.load(file)["mapping"] == {4: "a", 5: "b"}
    assert yaml.safe_load(yaml.safe_dump(mapping)) == {4: "a", 5: "b"}


def test_torch_formatted_column_is_read_in_one_slice(monkeypatch):
    column = make_hugging_face_column(Y_TRUE, "torch")
    monkeypatch.setattr(torch.Tensor, "__iter__", None)
    assert accuracy(column, Y_PRED) == 10 / 12


@pytest.mark.parametrize("chunks", [[], [[]], [[], []]])
@pytest.mark.parametrize("arrow_type", [pa.string(), pa.string_view(), pa.null()])
def test_empty_arrow_columns_are_read(chunks, arrow_type):
    column = pa.chunked_array(chunks, arrow_type)
    for container in (
        column,
        pa.table({"x": column}),
        pd.Series(pd.arrays.ArrowExtensionArray(column)),
    ):
        assert get_stored_entries(
            Contingency().update(container, container).update(["a"], [0])
        ) == {("a", 0): 1}


def make_pivot(classes, clusters):
    frame = pl.DataFrame({"true": classes, "pred": clusters}).with_columns(n=1)
    return frame.pivot("pred", index="true", values="n", aggregate_function="sum").fill_null(0)


@pytest.mark.parametrize("convert", [pl.DataFrame, pl.DataFrame.to_arrow], ids=["polars", "arrow"])
def test_pivot_table_is_read(convert):
    clusters = [0, 0, 0, 1, 1, 0, 0, 1, 1, 1]
    table = Contingency.from_counts(convert(make_pivot(list("aaaaabbbbb"), clusters)))
    assert get_stored_entries(table) == {("a", "0"): 3, ("a", "1"): 2, ("b", "0"): 2, ("b", "1"): 3}
    frame = make_pivot([100] * 5 + [200] * 5, clusters)
    for labels in {}, {"classes": frame["true"]}:
        with pytest.raises(ValueError, match="column 'true' may hold the classes"):
            Contingency.from_counts(convert(frame), **labels)
    assert (
        Contingency.from_counts(convert(frame.drop("true")), frame["true"]).match().accuracy == 0.6
    )


def test_null_column_of_a_polars_pivot_is_a_missing_prediction():
    table = Contingency.from_counts(make_pivot(list("aabb"), [0, 0, None, None]))
    assert get_stored_entries(table) == {("a", "0"): 2, ("b", None): 2}
    with pytest.raises(ValueError, match="column 'true'"):
        Contingency.from_counts(make_pivot([1, 1, 2, 2], [0, 0, None, None]))
    frame = pl.DataFrame({"null": [1], "x": [2]})
    table = Contingency.from_counts(frame, clusters=frame.columns)
    assert get_stored_entries(table) == {(0, "null"): 1, (0, "x"): 2}


def test_index_that_arrow_stores_as_its_last_column_raises():
    frame = pd.crosstab(pd.Series([5, 5, 7], name="t"), np.array(list("xxy")))
    for classes in None, frame.index:
        with pytest.raises(ValueError, match="column 't' may hold the classes"):
            Contingency.from_counts(pa.table(frame), classes)
    counts = pa.table(frame.reset_index(drop=True))
    assert Contingency.from_counts(counts, frame.index).match().accuracy == 1


def test_rgb_hint_is_correct_for_tensors():
    ids = torch.arange(3).repeat(16, 6)
    rgb_mask = torch.eye(3, dtype=torch.uint8)[ids] * 200
    with pytest.raises(ValueError, match=r"np.asarray\(mask\)\[..., :3\] @"):
        accuracy(rgb_mask, rgb_mask)
    assert accuracy(np.asarray(rgb_mask)[..., :3] @ [65536, 256, 1], ids) == 1


def test_squeezed_last_batch_is_one_sample():
    table, batches = Contingency(), (torch.tensor(x)[:, None].split(11) for x in (Y_TRUE, Y_PRED))
    for y_true, y_pred in zip(*batches, strict=True):
        table.update(y_true.squeeze(), y_pred.squeeze(), sample_weight=y_true.squeeze() * 0 + 1)
    assert table.match().accuracy == 10 / 12
    for one in xr.DataArray([1]), xr.DataArray([1]).chunk(), da.ones(1), torch.ones(1).bfloat16():
        assert get_stored_entries(Contingency().update(one.squeeze(), one.squeeze())) == {(1, 1): 1}


@pytest.mark.parametrize(
    "convert",
    [
        torch.tensor,
        xr.DataArray,
        lambda x: pl.Series(x, nan_to_null=True),
        lambda x: pl.DataFrame({"a": x}).fill_nan(None),
        lambda x: pa.array(x, from_pandas=True),
    ],
)
def test_nodata_is_rounded_in_float32_columns(convert):
    raster = convert(np.float32([1, 2, 1e20, np.nan]))
    assert match(raster, raster, ignore_label=[1e20, np.nan]).classes.tolist() == [1, 2]


def test_sparse_tensor_as_cost_raises():
    with pytest.raises(TypeError, match="absent entry of a sparse matrix would cost 0, so use inf"):
        hungarian(torch.eye(2).to_sparse())


@pytest.mark.parametrize(
    "convert",
    [pl.DataFrame, pl.DataFrame.to_arrow, pl.DataFrame.to_pandas],
    ids=["polars", "arrow", "pandas"],
)
@pytest.mark.parametrize("missing_value", [None, np.nan])
def test_missing_header_is_preserved_by_conversion(convert, missing_value):
    frame = convert(make_pivot(list("aabb"), [0.0, 0.0, missing_value, missing_value]))
    assert Contingency.from_counts(frame).match(noise_label=np.nan).accuracy == 1 / 2


@pytest.mark.parametrize("dtype", ["float64", "Int64"])
@pytest.mark.parametrize("name", ["true", None])
def test_missing_header_from_pandas_is_detected(dtype, name):
    frame = pd.DataFrame([[2, 0], [0, 2]], ["a", "b"], pd.Index([0, None], dtype)).rename_axis(name)
    flat = frame.rename(columns=str).reset_index()
    for container in pl.from_pandas(flat), pa.table(flat), pl.read_csv(frame.to_csv().encode()):
        assert Contingency.from_counts(container).match(noise_label=np.nan).accuracy == 1 / 2


@pytest.mark.parametrize("convert", [pl.DataFrame, pa.table])
def test_long_format_raises(convert):
    frame = convert({"t": [0, 0, 1], "p": [0, 1, 1], "n": [8, 2, 10]})
    with pytest.raises(ValueError, match="sample_weight"):
        Contingency.from_counts(frame)
    table = Contingency().update(frame["t"], frame["p"], sample_weight=frame["n"])
    assert table.match().accuracy == 0.9


@pytest.mark.parametrize("convert", [pl.DataFrame, pa.table])
def test_column_of_classes_raises(convert):
    frame = convert({"label": [10, 20], "a": [5, 0], "b": [0, 5]})
    with pytest.raises(ValueError, match="column 'label' may hold the classes"):
        Contingency.from_counts(frame, classes=frame["label"])


@pytest.mark.parametrize(
    "convert",
    [pl.DataFrame, pa.table, pa.record_batch, lambda x: dd.from_pandas(pd.DataFrame(x), 2)],
    ids=["polars", "arrow", "arrow batch", "dask"],
)
def test_frame_of_several_columns_raises_as_labels(convert):
    check_multi_column_frame(convert)


NARWHALS_FRAMES = [lambda x, y=y: narwhals.from_native(y(x)) for y in (pd.DataFrame, pl.DataFrame)]


@pytest.mark.parametrize("make_frame", NARWHALS_FRAMES, ids=["on pandas", "on Polars"])
def test_narwhals_frames_are_checked(make_frame):
    check_multi_column_frame(make_frame)
    check_container(lambda labels: make_frame({"label": labels}), int)
    counts = make_frame({"a": [5, 0], "b": [1, 4]})
    with pytest.raises(TypeError, match="labels to be read, but got a narwhals DataFrame"):
        Contingency.from_counts(counts)
    assert Contingency.from_counts(counts.to_pandas(), [7, 8]).match().mapping == {"a": 7, "b": 8}
    assert hungarian(counts) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("output_format", [None, "numpy", "pandas", "arrow", "polars", "torch"])
def test_hugging_face_datasets_raise(output_format):
    dataset = datasets.Dataset.from_dict({"fold": [0] * 12, "label": Y_TRUE})
    dataset = dataset.with_format(output_format)
    for labels in dataset, [dataset, dataset]:
        with pytest.raises(ValueError, match="table of 2 columns, starting with 'fold', 'label'"):
            accuracy(labels, labels)
    one_column = dataset.select_columns("label")
    for call in hungarian, Contingency.from_counts, match(Y_TRUE, Y_PRED).transform:
        with pytest.raises(TypeError, match="convertible to an array, but got a datasets Dataset"):
            call(one_column)
    assert accuracy(dataset["label"], Y_PRED) == accuracy(one_column.to_pandas(), Y_PRED) == 10 / 12


@pytest.mark.parametrize(
    "convert", [igraph.Clustering, lambda x: igraph.VertexClustering(igraph.Graph(6), x)]
)
def test_igraph_clusterings_hint_at_membership(convert):
    y_true, y_pred, uneven = map(convert, ([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1], [0] * 5 + [1]))
    labels = y_true.membership
    for function in ENTRY_POINTS:
        for name, arguments, weights in (
            ("y_true", (y_true, y_pred), None),
            ("y_pred", (labels, uneven), None),
            ("y_true", ([y_true, y_true], [y_pred, y_pred]), None),
            ("y_pred", ([labels, labels], [uneven, y_pred]), None),
            ("sample_weight", (labels, labels), y_pred),
        ):
            with pytest.raises(TypeError, match=rf"{name} must hold.*pass its \.membership"):
                function(*arguments, sample_weight=weights)
    with pytest.raises(TypeError, match="membership"):
        match(labels, labels).transform(y_pred)
    assert accuracy(y_true.membership, y_pred.membership) == 2 / 3
