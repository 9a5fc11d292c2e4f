"""Claims and terms from the files named on the command line."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from adapters.formats import (
    Document,
    InputFile,
    Limits,
    ReadOptions,
    Refusal,
    Remark,
    load_file,
    load_stream,
    load_terms,
    read_file,
)
from policy.errors import CheckError, ErrorCode, UsageError
from policy.result import Failure
from policy.terms import Engagement
from worker.cli.terminal import note

_STANDARD_INPUT = Path("-")
_CLAIM_SUFFIXES = {".csv", ".dat", ".json", ".jsonl", ".ledes", ".ndjson", ".tsv", ".txt", ".xlsx"}


def read_options(
    limits: Limits,
    *,
    columns: Sequence[str] | None,
    mapping: str | None,
    date_order: Literal["dmy", "mdy", "ymd"] | None,
    decimal_mark: Literal[".", ","] | None,
    encoding: str | None,
    sheet: str | None,
    engagement: str | None,
) -> ReadOptions:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise UsageError(f"--encoding {encoding} is unknown; try utf-8 or windows-1252") from None
    return ReadOptions(
        limits=limits,
        columns=dict(map(_field_and_heading, columns or ())),
        mapping=mapping,
        date_order=date_order,
        decimal_mark=decimal_mark,
        encoding=encoding,
        sheet=sheet,
        engagement=engagement,
    )


def documents(
    paths: Iterable[Path], options: ReadOptions, *, besides: Iterable[Path] = ()
) -> Iterator[Document | Failure]:
    """Every claim in the files and folders. A file that cannot be read is a failure of its own.

    `besides` is what a folder may hold that is not a claim: terms, rates, the output.
    """
    excluded = {path.resolve() for path in besides}
    for given in paths:
        files = list(_in_folder(given, excluded)) if given.is_dir() else [given]
        if not files:
            error = CheckError(ErrorCode.MALFORMED, "the folder holds no claims", path=str(given))
            yield Failure.of(error, str(given))
        for path in files:
            try:
                yield from _claims_of(_load(path, options.limits), options)
            except CheckError as error:
                yield Failure.of(error, str(path))


def engagements(paths: Iterable[Path], limits: Limits) -> list[Engagement]:
    return [engagement for path in paths for engagement in load_terms(path, limits)]


def _field_and_heading(option: str) -> tuple[str, str]:
    field, equals, heading = (part.strip() for part in option.partition("="))
    if not field or not equals:
        raise UsageError(f'--column {option}: write FIELD=HEADING, as in amount="Total cost"')
    return field.lower(), heading


def _in_folder(folder: Path, excluded: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # Excel leaves a "~$" file beside each workbook that is open.
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if hidden or not path.is_file() or any(map(path.resolve().is_relative_to, excluded)):
            continue
        if path.suffix.lower() in _CLAIM_SUFFIXES:
            yield path
        else:
            note(f"{path}: passed over for its suffix; name it to have it read.")


def _load(path: Path, limits: Limits) -> InputFile:
    if path == _STANDARD_INPUT:
        return load_stream("stdin", sys.stdin.buffer, limits)
    return load_file(path, limits)


def _claims_of(file: InputFile, options: ReadOptions) -> Iterator[Document | Failure]:
    for item in read_file(file, options):
        match item:
            case Remark(place, message):
                within = "" if place.startswith(file.name) else f"{file.name}: "
                note(f"{within}{place}: {message}")
            case Refusal(claim_id, error):
                yield Failure.of(error, claim_id)
            case _:
                yield item
