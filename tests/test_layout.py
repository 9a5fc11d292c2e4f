"""The folders stay small, a class name means one thing, and released import paths stay alive."""

import ast
import subprocess
import sys
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import pytest

from policy.audit.checks import OPTIONAL
from policy.released import MOVED
from policy.terms.parameters import PARAMETERS

ROOT = Path(__file__).parents[1]
PACKAGES = ("adapters", "evals", "expensecheck", "monitoring", "policy", "tasks", "worker")
MODULES = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]


def test_no_folder_but_that_of_the_checks_holds_over_16_modules():
    sizes = Counter(path.parent.relative_to(ROOT).as_posix() for path in MODULES)

    assert [folder for folder, size in sizes.items() if size > 16] == ["policy/audit/checks"]


def test_no_class_name_means_two_things():
    homes = defaultdict(list)
    for path in MODULES:
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(ROOT).as_posix())

    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_the_terms_give_each_check_the_parameters_that_it_takes():
    taken = {check.id: list(get_type_hints(check.function).values())[1] for check in OPTIONAL}

    assert taken == PARAMETERS


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_an_old_path_gives_the_objects_at_the_new_one(old, new):
    (old_module, _, old_name), (new_module, _, new_name) = old.partition(":"), new.partition(":")
    before, now = import_module(old_module), import_module(new_module)
    names = {old_name: new_name} if old_name else {x: x for x in dir(now) if x[0] != "_"}

    assert names
    for was, name in names.items():
        assert getattr(before, was) is getattr(now, name), was


@pytest.mark.parametrize(
    "program",
    [
        "import policy.claim; policy.claim.Claim",
        "from policy.terms import Engagement",
        "from adapters.store.server import LocalRedis",
        "from adapters.store import keys; keys.CLAIMS",
        "from policy.history.charges import receipt_key",
        "from tasks.pipeline import Past, Pipeline",
    ],
)
def test_an_old_path_works_as_a_program_s_first_import(program):
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


def test_what_never_existed_is_still_an_import_error():
    with pytest.raises(ImportError):
        import_module("adapters.store.nothing")
    with pytest.raises(ImportError):
        from policy.claim import Nothing  # noqa: F401
