"""Running an earlier release, taken from this repository's history, to compare with it."""

import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from policy.errors import UsageError

FIRST_RELEASE = "ab43ce3"


@dataclass(frozen=True, slots=True)
class Release:
    """Its code, with the libraries that are installed now."""

    folder: Path

    @classmethod
    def unpacked(cls, folder: Path, commit: str = FIRST_RELEASE) -> "Release":
        command = ["git", "-C", str(Path(__file__).parents[1]), "archive", commit]
        archive = subprocess.run(command, capture_output=True, check=False)
        if archive.returncode:
            raise UsageError(f"this is not a clone that holds the commit {commit}")
        with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        return cls(folder)

    def python(self, *arguments: str, **settings: str) -> str:
        """What Python prints when it is run in the release's folder."""
        named = {f"EXPENSECHECK_{name.upper()}": value for name, value in settings.items()}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=os.environ | named | {"PYTHONPATH": str(self.folder)},
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        ).stdout
