"""Run the examples of the manual verbatim, and its recipes on other inputs."""

import doctest
import re
from pathlib import Path

import numpy as np
import pandas as pd

import clustermatch

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RECIPES = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")


def run_doctest(text, name, namespace):
    test = doctest.DocTestParser().get_doctest(text, namespace, name, name, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert result.attempted
    assert not result.failed


def find_code_blocks(markdown):
    return re.findall(r"```pycon\n(.*?)```", markdown, re.DOTALL)


def get_recipe_statements(title, block=0):
    """Return the statements of the code block number `block` in the recipe `title`."""
    section = RECIPES.split(f"## {title}\n")[1]
    code = find_code_blocks(section)[block]
    return [example.source for example in doctest.DocTestParser().get_examples(code)]


def run_recipe(title, block=0, skipped_lines=1, **inputs):
    """Run a recipe with `inputs` for its `skipped_lines`. Return its namespace and last value."""
    *first, last = get_recipe_statements(title, block)[skipped_lines:]
    namespace = {"np": np, **vars(clustermatch), **inputs}
    exec("".join(first), namespace)
    return namespace, eval(last, namespace)


def find_inline_code(start):
    """Return the one inline code span of the recipes that begins with `start`."""
    (expression,) = re.findall(f"`({re.escape(start)}[^`]*)`", RECIPES)
    return expression


def score_by_id(y_true, y_pred, *, only_shared=False):
    """Score two Series with the recipe for pairing samples by id."""
    title = "Pair samples by id"
    namespace, _ = run_recipe(title, skipped_lines=2, pd=pd, y_true=y_true, y_pred=y_pred)
    return run_recipe(title, 1 if only_shared else 2, skipped_lines=0, **namespace)[1]
