"""Install the package as users do, each time into a new environment outside the checkout."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def distributions(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", dist, ROOT], check=True)
    return {
        "wheel": next(dist.glob("*.whl")),
        "sdist": next(dist.glob("*.tar.gz")),
    }


@pytest.mark.parametrize("distribution", ["wheel", "sdist"])
def test_distribution_installs_with_only_two_dependencies(distribution, distributions, tmp_path):
    def run_command(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    python = tmp_path / "env" / "bin" / "python"
    pip = sys.executable, "-m", "pip", "--python", python
    run_command(sys.executable, "-m", "venv", "--without-pip", "env")
    run_command(*pip, "install", distributions[distribution])
    installed = {
        line.split("==")[0] for line in run_command(*pip, "list", "--format=freeze").split()
    }
    assert installed == {"clustermatch-metrics", "munkres", "numpy"}
    assert "accuracy:   0.8333" in run_command(python, ROOT / "docs/examples/quickstart.py")

    program = shutil.copy(Path(__file__).with_name("typed_program.py"), tmp_path)
    run_command(python, program)
    run_command(sys.executable, "-m", "mypy", "--strict", "--python-executable", python, program)


@pytest.mark.parametrize("pip", ["pip==23.2.1", "pip>=25"])
@pytest.mark.parametrize("backend", ["hatchling.build", "setuptools.build_meta"])
def test_readme_dependency_line_installs(pip, backend, tmp_path):
    lines = re.search(r"```toml\n\[project]\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    project = tmp_path / "study"
    (project / "study").mkdir(parents=True)
    (project / "study" / "__init__.py").write_text("from clustermatch import accuracy")
    (project / "pyproject.toml").write_text(
        f'[build-system]\nrequires = ["{backend.split(".")[0]}"]\nbuild-backend = "{backend}"\n'
        '[project]\nname = "study"\nversion = "1"\n'
        + lines.replace("/path/to/clustermatch", ROOT.as_posix())
    )
    python = tmp_path / "env" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    for requirement in pip, project:
        subprocess.run([python, "-m", "pip", "install", "-q", requirement], check=True)
    code = "import study; print(study.accuracy([0, 0], [0, 1]))"
    assert subprocess.check_output([python, "-c", code], text=True) == "0.5\n"
