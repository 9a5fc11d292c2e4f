import pytest

from tests.support.cli import CommandLine


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    return CommandLine(tmp_path, monkeypatch, capfd)
