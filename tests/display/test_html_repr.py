"""The HTML table of per-class scores."""

from xml.etree import ElementTree

import numpy as np
import pytest
from display_helpers import parse_table_body
from reference import Y_PRED, Y_TRUE

from clustermatch import match


def test_html_shows_the_scores():
    assert parse_table_body(match(Y_TRUE, Y_PRED))[1] == [
        "1",
        "3",
        "3",
        "1.000",
        "0.667",
        "0.800",
        "0.667",
    ]
    assert (
        parse_table_body(match([0] * 9, range(9), many_to_one=True))[0][1] == "0, 1, 2 and 6 more"
    )


def test_html_footer_has_the_means_of_all_classes():
    # Class 0 has 3 of its 4 samples in a cluster of 3; 29 others share the cluster of the fourth.
    matching = match([0, 0, 0, 0, 1, 1, *range(2, 30)], [0, 0, 0] + [1] * 31)
    footer = ElementTree.fromstring(matching._repr_html_()).find("table/tfoot/tr")
    sums = 1 + 2 / 31, 3 / 4 + 1, 6 / 7 + 4 / 33, 3 / 4 + 2 / 31
    assert [cell.text for cell in footer][3:] == [f"{total / 30:.3f}" for total in sums]


def test_long_html_shows_the_lowest_f1_scores():
    y_true = np.arange(1000).repeat(3)
    rows = parse_table_body(match(np.append(y_true, 1000), np.append(y_true, 500)))
    assert len(rows) == 20
    assert [row[:2] for row in rows[:2]] == [["1000", "(none)"], ["500", "500"]]


@pytest.mark.parametrize("size", [20, 21])
def test_html_row_limit(size):
    matching = match(range(size), range(size))
    assert (len(parse_table_body(matching)), "lowest F1" in matching._repr_html_()) == (
        20,
        size > 20,
    )
