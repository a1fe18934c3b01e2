"""The public names, the optional dependencies and the order of the layers."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import clustermatch


def test_seven_public_names_and_no_optional_imports():
    assert sorted(name for name in dir(clustermatch) if name[0] != "_") == clustermatch.__all__
    assert len(clustermatch.__all__) == 7
    code = "import sys, clustermatch as c; c.match([0], ['a'])._repr_html_(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "polars", "pyarrow", "torch", "scipy", "matplotlib"} & set(loaded)


def generate_imports(source, package):
    """Yield the absolute name of everything that `source` imports, in any form."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    "line",
    [
        "import clustermatch._display",
        "from clustermatch import _display",
        "from .. import _display",
        "def draw():\n    from clustermatch._display.formatting import format_labels",
    ],
)
def test_every_form_of_import_is_detected(line):
    (name,) = generate_imports(line, "clustermatch._solvers")
    assert name.startswith("clustermatch._display")


def test_imports_follow_the_layer_order():
    order = ["_utils", "_inputs", "_table", "_solvers", "_display", "_matching", "_match_table"]
    order += ["_metrics", "_contingency", "_hungarian", "__init__"]
    root = Path(clustermatch.__file__).parent
    for file in root.rglob("*.py"):
        path = file.relative_to(root).with_suffix("").parts
        allowed = ["_utils"] if path[0] == "_solvers" else order[: order.index(path[0])]
        for name in generate_imports(
            file.read_text("utf-8"), ".".join(["clustermatch", *path[:-1]])
        ):
            library, _, rest = name.partition(".")
            assert library != "clustermatch" or rest.split(".")[0] in [*allowed, path[0]], file
            assert library != "munkres" or path == ("_solvers", "dense"), file
