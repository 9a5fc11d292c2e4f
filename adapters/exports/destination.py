"""Putting a report on disk: the whole file or, if anything goes wrong, the one that was there."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from adapters.exports.flat import write_csv
from adapters.exports.listings import Unfinished
from adapters.exports.workbook import write_workbook
from policy.errors import ExpenseCheckError, UsageError
from policy.results.result import Failure, Result


def check_destination(path: Path, suffixes: Collection[str] = (".xlsx", ".csv")) -> None:
    """Refuse a report that could not be written, before any work is spent on it."""
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"Cannot write {path}: the name must end in {' or '.join(suffixes)}.")
    try:
        fault = _fault(_behind_links(path))
    except OSError as error:
        fault = _cause(error)
    if fault:
        raise UsageError(f"Cannot write {path}: {fault}.")


def write_report(
    outcomes: Iterable[Result | Failure | Unfinished], path: Path, remarks: Sequence[str] = ()
) -> None:
    """Write in the format that the suffix names. The outcomes are read once, and not kept.

    A CSV is for programs, so it has no unfinished claims and no remarks.
    """
    check_destination(path)
    if path.suffix.lower() == ".xlsx":
        write_file(path, partial(write_workbook, outcomes, remarks=remarks))
    else:
        write_file(path, partial(write_csv, (x for x in outcomes if not isinstance(x, Unfinished))))


def write_file(path: Path, write: Callable[[BinaryIO], None]) -> None:
    try:
        with _replacing(_behind_links(path)) as stream:
            write(stream)
    except BrokenPipeError:
        raise  # Not the file's: the caller prints each outcome as it yields it.
    except OSError as error:
        raise ExpenseCheckError(f"Cannot write {path}: {_cause(error)}.") from error


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _fault(target: Path) -> str | None:
    if not target.parent.is_dir():
        return f"there is no folder {target.parent}"
    if target.exists() and not target.is_file():
        return "it is not a regular file"
    if target.exists() and not os.access(target, os.W_OK):
        return "it is read-only"
    tempfile.TemporaryFile(dir=target.parent).close()
    return None


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".expensecheck-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
