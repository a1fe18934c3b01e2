"""Test inputs that several layers share."""

from clustermatch._utils.coo import CooMatrix


def convert_to_coo(table):
    rows, cols = table.nonzero()
    return CooMatrix(rows, cols, table[rows, cols])


def list_neighbors(*limits):
    return [limit + step for limit in limits for step in (-1, 0, 1)]
