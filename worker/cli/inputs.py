"""Claims and terms from the files named on the command line."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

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
from adapters.formats.source import field_and_heading
from policy.errors import CheckError, ErrorCode
from policy.results.result import Failure
from policy.terms.engagement import Engagement
from worker.cli.output.terminal import note

if TYPE_CHECKING:
    from adapters.receipts.attaching import Attacher

_STANDARD_INPUT = Path("-")
_CLAIM_SUFFIXES = {".csv", ".dat", ".json", ".jsonl", ".ledes", ".ndjson", ".tsv", ".txt", ".xlsx"}
_RECEIPT_SUFFIXES = {".jpeg", ".jpg", ".pdf", ".png", ".tif", ".tiff", ".webp"}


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
    return ReadOptions(
        limits=limits,
        columns=dict(map(field_and_heading, columns or ())),
        mapping=mapping,
        date_order=date_order,
        decimal_mark=decimal_mark,
        encoding=encoding,
        sheet=sheet,
        engagement=engagement,
    )


def documents(
    paths: Iterable[Path],
    options: ReadOptions,
    attacher: "Attacher",
    *,
    besides: Iterable[Path] = (),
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
                yield from _claims_of(path, options, attacher)
            except CheckError as error:
                yield Failure.of(error, str(path))


def engagements(paths: Iterable[Path], limits: Limits) -> list[Engagement]:
    return [engagement for path in paths for engagement in load_terms(path, limits)]


def _in_folder(folder: Path, excluded: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # Excel leaves a "~$" file beside each workbook that is open.
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if hidden or not path.is_file() or any(map(path.resolve().is_relative_to, excluded)):
            continue
        if path.suffix.lower() in _CLAIM_SUFFIXES:
            yield path
        elif path.suffix.lower() not in _RECEIPT_SUFFIXES:
            note(f"{path}: passed over for its suffix; name it to have it read.")


def _load(path: Path, limits: Limits) -> InputFile:
    if path == _STANDARD_INPUT:
        return load_stream("stdin", sys.stdin.buffer, limits)
    return load_file(path, limits)


def _claims_of(
    path: Path, options: ReadOptions, attacher: "Attacher"
) -> Iterator[Document | Failure]:
    from adapters.receipts.files import in_folder

    file = _load(path, options.limits)
    folder = path.parent if path != _STANDARD_INPUT and path.is_file() else None
    find = partial(in_folder, folder, attacher.receipt_limits)
    for item in attacher.attach(read_file(file, options), find):
        match item:
            case Remark(place, message):
                within = "" if place.startswith(file.name) else f"{file.name}: "
                note(f"{within}{place}: {message}")
            case Refusal(claim_id, error):
                yield Failure.of(error, claim_id)
            case _:
                yield item
