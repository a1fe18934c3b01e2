"""Descriptions of the public parameters, which tell the converters what to accept and to hint."""

from typing import NamedTuple

from .error_hints import MATRIX_MAPPING_HINT


class Parameter(NamedTuple):
    name: str
    # If True, a frame must have one column, and a nested input may be batches or member lists.
    holds_sample_labels: bool = False
    mapping_hint: str = MATRIX_MAPPING_HINT  # the fix for an argument that is a mapping or a set
    sparse_hint: str = ""  # the fix for a sparse matrix, if it needs its own


def _format_dict_hint(value_name: str) -> str:
    return (
        f"for a dict from sample id to {value_name}, pass [{value_name}s[i] for i in ids], with "
        "the same ids for every argument"
    )


Y_TRUE = Parameter("y_true", holds_sample_labels=True, mapping_hint=_format_dict_hint("label"))
Y_PRED = Y_TRUE._replace(name="y_pred")
SAMPLE_WEIGHT = Parameter("sample_weight", mapping_hint=_format_dict_hint("weight"))
COUNTS = Parameter("counts")
CLASSES = Parameter("classes")
CLUSTERS = Parameter("clusters")
