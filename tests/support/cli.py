"""Running the `expensecheck` command as a user would."""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from worker.cli import main


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


class CommandLine:
    """Runs in an empty directory, with the `columns` reader unless another is configured."""

    def __init__(self, directory, monkeypatch, capfd):
        self.directory = directory
        self._monkeypatch = monkeypatch
        self._capfd = capfd
        monkeypatch.chdir(directory)
        # Logging is set up once for a process, and would keep this test's closed stderr.
        monkeypatch.setattr("monitoring.logs.configure_logging", lambda _level: None)
        self.configure(reader="columns")

    def configure(self, **settings):
        for name, value in settings.items():
            self._monkeypatch.setenv(f"EXPENSECHECK_{name.upper()}", str(value))

    def write(self, name, *documents):
        """A file with one JSON document a line; a string is written as it is."""
        rows = (each if isinstance(each, str) else json.dumps(each) for each in documents)
        (self.directory / name).write_text("\n".join(rows) + "\n")
        return name

    def __call__(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["expensecheck", *map(str, arguments)])
        self._capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *self._capfd.readouterr())

    def run(self, *arguments):
        """In a process of its own, for a command that logs."""
        with self.started(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            stdout, stderr = process.communicate()
        return Outcome(process.returncode, stdout, stderr)

    @contextmanager
    def started(self, *arguments, **streams):
        command = [sys.executable, "-P", "-m", "worker", *arguments]
        with subprocess.Popen(command, text=True, **streams) as process:
            try:
                yield process
            finally:
                process.terminate()
