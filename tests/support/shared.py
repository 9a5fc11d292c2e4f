"""Public data that is not ours to commit, read from beside the checkout."""

from pathlib import Path

import pytest

_DATA = Path(__file__).parents[3] / "shared" / "data"


def shared(name):
    path = _DATA / name
    if not path.exists():
        pytest.skip(f"../shared/data/{name} is absent")
    return path
