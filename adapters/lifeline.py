"""Ending a child process when we end, even by SIGKILL, which leaves us no time to do it."""

import os
import subprocess


class Lifeline:
    """A pipe that nobody writes to. The system closes it once all its holders have gone."""

    def __init__(self) -> None:
        self._watched, self._held = os.pipe()
        self._watcher: subprocess.Popen[bytes] | None = None

    def fileno(self) -> int:
        """A process that is passed this holds the line too."""
        return self._held

    def tie(self, pid: int) -> None:
        """That process, in place of any earlier one, gets SIGTERM when the line closes."""
        self.untie()
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", 'read -r _; kill "$0"', str(pid)],
            stdin=self._watched,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def untie(self) -> None:
        """Call this once the process has ended, since its id may be given to another."""
        if self._watcher:
            self._watcher.kill()
            self._watcher.wait()

    def close(self) -> None:
        self.untie()
        os.close(self._watched)
        os.close(self._held)
