"""Run every example in the README, the manual and the docstrings."""

import re
import runpy

import numpy as np
import pytest
from recipe_runner import PAGES, ROOT, find_code_blocks, run_doctest
from scipy.optimize import linear_sum_assignment

import clustermatch


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_examples_pass_and_links_resolve(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    assert "```python" not in text, "write examples as pycon blocks, so that they are run"
    examples = find_code_blocks(text)
    # The examples that require torch or xarray run in heavy/.
    if examples := [x for x in examples if not re.search("import (torch|xarray)", x)]:
        run_doctest("\n".join(examples), page.name, {})
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("name", clustermatch.__all__)
def test_docstring_examples_pass(name):
    item = getattr(clustermatch, name)
    members = [getattr(item, member) for member in vars(item) if member[0] != "_"]
    run_doctest(
        "\n\n".join(part.__doc__ for part in [item, *members]), name, dict(vars(clustermatch))
    )


def test_quickstart_prints_the_scores(capsys):
    runpy.run_path(str(ROOT / "docs/examples/quickstart.py"))
    assert "accuracy:   0.8333\nerror rate: 0.1667\n" in capsys.readouterr().out


@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (2, 2), (3, 2), (4, 4)])
def test_documented_conversion_gives_the_scipy_format(shape):
    (line,) = re.findall(r">>> (rows, cols = .*)", (ROOT / "docs/api.md").read_text("utf-8"))
    cost = np.random.default_rng(0).random(shape)
    namespace = {"np": np, "hungarian": clustermatch.hungarian, "cost": cost}
    exec(line, namespace)
    rows, cols = linear_sum_assignment(cost)
    assert np.array_equal(cost[namespace["rows"]], cost[rows])
    assert np.array_equal(cost.T[namespace["cols"]], cost.T[cols])
