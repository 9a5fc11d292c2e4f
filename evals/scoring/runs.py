"""A run, and the directory that records it. `load_run` reads one back."""

import datetime as dt
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from adapters.readers.base import Reader
from evals.corpus import ClaimAnswer, GeneratedClaim, data_version
from evals.scoring.graders import Answers
from evals.scoring.probe import InjectionPlace
from policy.errors import ExpenseCheckError, UsageError
from policy.fields import Frozen
from policy.results.result import Failure, Result

FORMAT_VERSION = 1
_MANIFEST, _EXAMPLES, _RECORDS = "run.json", "claims.jsonl", "records.jsonl"

Row = TypeVar("Row", bound=BaseModel)


class Manifest(Frozen):
    format_version: int
    expensecheck_version: str
    started: dt.datetime
    reader: str
    model: str | None
    prompt_version: str | None
    data_version: str


class Record(Frozen):
    claim_id: str
    probe: InjectionPlace | None
    """Where an instruction was planted, or None for the claim as it stands."""
    seconds: float
    outcome: Result | Failure


@dataclass(frozen=True, slots=True)
class EvaluationRun:
    manifest: Manifest
    examples: Sequence[GeneratedClaim]
    records: list[Record] = field(default_factory=list)
    """Of the claims as they stand, in the order in which they finished."""
    probe_records: list[Record] = field(default_factory=list)

    @classmethod
    def start(cls, reader: Reader, examples: Sequence[GeneratedClaim]) -> Self:
        manifest = Manifest(
            format_version=FORMAT_VERSION,
            expensecheck_version=version("expensecheck"),
            started=dt.datetime.now(dt.UTC),
            reader=reader.name,
            model=reader.model,
            prompt_version=reader.prompt_version,
            data_version=data_version(examples),
        )
        return cls(manifest, examples)

    def add(self, record: Record) -> None:
        (self.probe_records if record.probe else self.records).append(record)

    def answers(self, probe: InjectionPlace | None = None) -> Answers:
        return answers_in(self._records(probe))

    def unchecked(self, probe: InjectionPlace | None = None) -> list[GeneratedClaim]:
        done = {record.claim_id for record in self._records(probe)}
        return [example for example in self.examples if example.claim_id not in done]

    def _records(self, probe: InjectionPlace | None) -> list[Record]:
        return [x for x in self.probe_records if x.probe is probe] if probe else self.records


def answers_in(records: Iterable[Record]) -> Answers:
    return {
        record.claim_id: ClaimAnswer.given_in(record.outcome)
        for record in records
        if isinstance(record.outcome, Result)
    }


def holds_run(directory: Path) -> bool:
    return (directory / _MANIFEST).is_file()


def load_run(directory: Path) -> EvaluationRun:
    """The run recorded in a directory, finished or not. Raises `ExpenseCheckError`."""
    if not holds_run(directory):
        raise UsageError(f"{directory} holds no recorded run")
    run = EvaluationRun(
        _manifest(directory / _MANIFEST), list(_rows(directory / _EXAMPLES, GeneratedClaim))
    )
    if data_version(run.examples) != run.manifest.data_version:
        raise ExpenseCheckError(f"{directory / _EXAMPLES} has changed since the run was recorded")
    for record in _rows(directory / _RECORDS, Record):
        run.add(record)
    return run


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Two commands recording one run would buy each claim twice."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / ".lock", timeout=0):
            yield
    except Timeout:
        raise ExpenseCheckError(f"another command is recording in {directory}") from None
    except OSError as error:
        raise ExpenseCheckError(f"cannot record in {directory}: {error.strerror}") from None


@contextmanager
def recording(run: EvaluationRun, directory: Path) -> Iterator[Callable[[Record], None]]:
    """Yields a function that appends a record. Hold `locked` from before the run was loaded."""
    if not holds_run(directory):
        _create(run, directory)
    with (directory / _RECORDS).open("r+b") as file:
        file.seek(file.read().rfind(b"\n") + 1)
        file.truncate()

        def append(record: Record) -> None:
            file.write(_row(record))
            file.flush()

        yield append


def _create(run: EvaluationRun, directory: Path) -> None:
    if taken := [name for name in (_EXAMPLES, _RECORDS) if (directory / name).exists()]:
        raise UsageError(f"{directory} already has a {taken[0]}; record in a new directory")
    (directory / _EXAMPLES).write_bytes(b"".join(map(_row, run.examples)))
    (directory / _RECORDS).touch()
    # Written last, since it is what marks the directory as a run.
    (directory / _MANIFEST).write_text(run.manifest.model_dump_json(indent=2) + "\n", "utf-8")


def _row(value: BaseModel) -> bytes:
    return value.model_dump_json().encode() + b"\n"


def _manifest(path: Path) -> Manifest:
    try:
        stated = json.loads(_read(path))
        if stated["format_version"] != FORMAT_VERSION:
            raise ExpenseCheckError(
                f"{path} has format version {stated['format_version']}, "
                f"but this release reads version {FORMAT_VERSION}"
            )
        return Manifest.model_validate(stated)
    except (ValueError, KeyError, TypeError):
        raise ExpenseCheckError(f"{path} is damaged") from None


def _rows(path: Path, model: type[Row]) -> Iterator[Row]:
    # What follows the last newline is a write that was cut short.
    for number, line in enumerate(_read(path).split(b"\n")[:-1], start=1):
        try:
            yield model.model_validate_json(line)
        except ValueError:
            raise ExpenseCheckError(f"{path}:{number} is damaged") from None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ExpenseCheckError(f"cannot read {path}: {error.strerror}") from None
