"""The demo as a stranger gets it: outside the checkout, with no Redis and an empty cache."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(900)]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def uv():
    found = shutil.which("uv")
    assert found, "uv is not on PATH: run this test with `make test-full`"
    return found


def wheel(uv, directory):
    # By way of the source distribution, so that a file missing from either one shows.
    run(uv, "build", "--out-dir", directory / "dist", ROOT)
    return next((directory / "dist").glob("*.whl"))


def git_url(uv, directory):
    return f"git+{ROOT.as_uri()}"


def install(uv, source, directory):
    installed = directory / "installed"
    run(uv, "venv", "--python", sys.executable, installed, cwd=directory)
    run(uv, "pip", "install", "--python", installed, source(uv, directory), cwd=directory)
    return installed


IMPORT_EVERYTHING = """
from importlib import import_module, metadata

for file in metadata.files("expensecheck"):
    if file.suffix == ".py" and file.parts[0] != "examples":
        name = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        try:
            import_module(name)
            print("imports", name)
        except ModuleNotFoundError as error:
            print("needs", error)
"""


def test_every_module_of_the_wheel_imports_or_names_its_extra_and_the_readme_runs(uv, tmp_path):
    python = install(uv, wheel, tmp_path) / "bin" / "python"
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)

    tried = run(python, "-c", IMPORT_EVERYTHING, cwd=tmp_path).stdout.splitlines()
    needs = [row for row in tried if row.startswith("needs")]

    assert "imports expensecheck" in tried
    assert {row.rpartition(" its ")[2] for row in needs} == {"`evals` extra", "`ocr` extra"}
    assert run(python, "-c", example, cwd=tmp_path).stdout.startswith("£40.00 is at issue")


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_from_an_installed_copy(uv, source, tmp_path):
    installed = install(uv, source, tmp_path)
    bare = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("EXPENSECHECK_", "PYTHON"))
    } | {"PATH": str(installed / "bin"), "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}

    first = run("expensecheck", "demo", "--json", cwd=tmp_path, env=bare)
    second = run("expensecheck", "demo", "--json", cwd=tmp_path, env=bare)

    results = [json.loads(row) for row in first.stdout.splitlines()]
    assert len(results) == len([*(ROOT / "examples" / "claims").iterdir(), "letters/claim.json"])
    assert {result["recommendation"] for result in results} == {"CLEAR", "QUERY"}
    assert {result["provenance"]["reader"] for result in results} == {"embedded"}
    assert second.stdout == first.stdout
    assert "Downloading redis-server" in first.stderr
    assert "Downloading" not in second.stderr
