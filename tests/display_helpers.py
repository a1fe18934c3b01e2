"""Read back what a matching displays."""

from xml.etree import ElementTree

MARKUP_LABELS = ["$a{$", "$x$", "<b>x</b>", 'a & "b"']


def parse_table_body(matching):
    page = ElementTree.fromstring(matching._repr_html_())
    return [[cell.text for cell in row] for row in page.find("table/tbody")]


def get_tick_labels(axis):
    axis.figure.canvas.draw()
    return [tick.get_text() for tick in axis.get_ticklabels()]
