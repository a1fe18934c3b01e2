"""Read pandas, Polars and Arrow columns that NumPy would convert slowly or with loss.

Each column reader returns (codes, categories) or (values, None). It may return None for a column
that NumPy converts well.
"""

from typing import Any

import numpy as np


def get_headers(frame: Any) -> Any:
    return frame.column_names if hasattr(type(frame), "column_names") else frame.columns


def has_lossless_conversion(pandas_frame: Any) -> bool:
    """Return True if `pandas_frame.to_numpy()` rounds no value and fills in no missing one."""
    dtypes = set(pandas_frame.dtypes)
    if not all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return False
    if len(dtypes) > 1 and all(dtype.kind in "iuf" for dtype in dtypes):
        return bool((abs(pandas_frame.select_dtypes("integer").to_numpy()) < 2**53).all())
    return len(dtypes) < 2


def _read_pandas_column(column: Any) -> Any:
    # pandas hashes Python strings only up to a NUL character, which would merge distinct labels.
    if isinstance(column.dtype, np.dtype) or getattr(column.dtype, "storage", "") == "python":
        return column.to_numpy(), None  # np.asarray would search the index for special attributes
    values = getattr(column, "array", column)
    if hasattr(column.dtype, "pyarrow_dtype"):
        return _read_arrow_column(values.__arrow_array__())
    # Unused categories may be too many, or invalid as labels; `factorize` drops them.
    has_few_categories = hasattr(values, "codes") and len(values.categories) <= len(values)
    if has_few_categories and values.categories.inferred_type in ("string", "integer"):
        return values.codes, values.categories
    codes, categories = values.factorize()
    return codes, np.asarray(categories, getattr(values.dtype, "numpy_dtype", None))


def _read_polars_column(column: Any) -> Any:
    has_numpy_dtype = column.dtype.is_numeric() and "128" not in str(column.dtype)
    if has_numpy_dtype and not column.has_nulls():
        return None
    if column.dtype.is_nested() or column.dtype.base_type().__name__ == "Object":
        return column.to_list(), None
    categories = column.drop_nulls().unique()
    codes = column.replace_strict(categories, np.arange(len(categories)), default=-1)
    return codes, categories.to_numpy() if has_numpy_dtype else categories.to_list()


def _read_arrow_column(column: Any) -> Any:
    numpy_types = "int", "uint", "bool", "half", "float", "double"
    if str(column.type).startswith(numpy_types) and not column.null_count:
        return None
    if not len(column):  # for some types, Arrow cannot combine empty chunks
        return [], None
    try:
        if hasattr(column.type, "index_type"):  # a dictionary may hold nulls or unused values
            column = column.cast(column.type.value_type)
        encoded = column.dictionary_encode()
    except NotImplementedError:  # nested, run-end encoded and some newer types
        return column.to_pylist(), None
    encoded = encoded.combine_chunks() if hasattr(encoded, "chunks") else encoded
    return encoded.indices.fill_null(-1), np.asarray(encoded.dictionary)


# The dataframe libraries with full support, and the column reader of each.
COLUMN_READERS = {
    "pandas": _read_pandas_column,
    "polars": _read_polars_column,
    "pyarrow": _read_arrow_column,
}
