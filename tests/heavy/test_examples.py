"""Run the distributed examples, on the loopback interface, and the notebook."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"


def count_passed_checks(*arguments):
    environment = os.environ | {
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "PYTHONPATH": os.pathsep.join([str(EXAMPLES), str(ROOT / "tests")]),
    }
    output = subprocess.check_output(
        [sys.executable, *arguments], cwd=EXAMPLES, env=environment, text=True, timeout=300
    )
    return output.count("equals the single-process result")


@pytest.mark.parametrize(
    ("script", "check_count"),
    [
        ("torch_distributed.py", 2),
        ("dask_cluster.py", 1),
        ("lightning_module.py 501", 2),
        ("lightning_module.py 1", 2),
    ],
)
def test_distributed_equals_single_process(script, check_count):
    assert count_passed_checks(*script.split()) == check_count


def test_lightning_example_destroys_its_process_group():
    code = (
        "import runpy, torch; runpy.run_path('lightning_module.py', run_name='__main__'); "
        "assert not torch.distributed.is_initialized()"
    )
    assert count_passed_checks("-c", code) == 2


@pytest.mark.parametrize("world_size", [1, 2])
@pytest.mark.parametrize("script", ["lightning_loaders.py", "accelerate_loaders.py"])
def test_padding_recipes_work_on_other_loaders(script, world_size):
    assert count_passed_checks(Path(__file__).with_name(script), str(world_size)) == world_size


def test_notebook_runs_without_warnings(tmp_path):
    executed = tmp_path / "digits.ipynb"
    executed.write_bytes((EXAMPLES / "digits.ipynb").read_bytes())
    jupyter = Path(sys.executable).with_name("jupyter-execute")
    subprocess.run([jupyter, "--inplace", executed], check=True, timeout=300)
    outputs = [
        item for cell in nbformat.read(executed, 4).cells for item in cell.get("outputs", [])
    ]
    # A warning would be a stream output.
    assert [item.output_type for item in outputs].count("stream") == 0
    assert 0.6 < float(outputs[0].data["text/plain"]) < float(outputs[3].data["text/plain"])
    assert "<table" in outputs[1].data["text/html"]
    assert "image/png" in outputs[2].data
