"""Sending files of claims with their receipts, and an account of what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile

from adapters.formats import InputFile, Limits, ReadOptions, Remark
from adapters.formats.source import Item, field_and_heading
from adapters.formats.tables.mappings import presets
from adapters.ledger.inbox import Admission
from adapters.receipts import media_type
from adapters.receipts.files import Enclosures
from policy.errors import CheckError, UsageError
from policy.results.result import Failure
from tasks.submit.uploads import Sent, Upload, read_upload, submit_items
from worker.web.board.rendering import render
from worker.web.context import Context, WithContext
from worker.web.sessions import Reviewer
from worker.wiring import attacher

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Choices:
    """The read options as the form holds them. A blank leaves the matter to the file."""

    engagement: Annotated[str, Form()] = ""
    mapping: Annotated[str, Form()] = ""
    date_order: Annotated[Literal["", "dmy", "mdy", "ymd"], Form()] = ""
    decimal_mark: Annotated[Literal["", ".", ","], Form()] = ""
    sheet: Annotated[str, Form()] = ""
    encoding: Annotated[str, Form()] = ""
    columns: Annotated[str, Form()] = ""

    def read_options(self, limits: Limits) -> ReadOptions:
        columns = filter(str.strip, self.columns.splitlines())
        return ReadOptions(
            limits=limits,
            engagement=self.engagement or None,
            mapping=self.mapping or None,
            date_order=self.date_order or None,
            decimal_mark=self.decimal_mark or None,
            sheet=self.sheet or None,
            encoding=self.encoding.strip() or None,
            columns=dict(map(field_and_heading, columns)),
        )


@dataclass(frozen=True, slots=True)
class Account:
    """What became of one file."""

    name: str
    fault: str | None = None
    """Why the file as a whole could not be read."""
    accepted: list[Sent] = field(default_factory=list)
    repeats: list[Sent] = field(default_factory=list)
    refused: list[Failure] = field(default_factory=list)
    passed_over: list[Remark] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Receipts:
    """What became of the PDFs and pictures. One that is left out of a claim is in its account."""

    stored: int = 0
    unmatched: Sequence[str] = ()


_NOT_TAKEN = {
    Admission.STALE: "a later source_version of {} is already here",
    Admission.FOREIGN: "the id {} belongs to another sender",
}


@router.get("/upload")
def upload_form(request: Request, given: WithContext, _: Reviewer) -> Response:
    return _page(request, given, Choices())


@router.post("/upload")
def upload(
    request: Request,
    given: WithContext,
    _: Reviewer,
    choices: Annotated[Choices, Depends()],
    files: Annotated[list[UploadFile], File(default_factory=list)],
) -> Response:
    # A form sent with no file chosen holds one part without a name.
    chosen = [InputFile(file.filename, file.file.read()) for file in files if file.filename]
    if not chosen:
        return _page(request, given, choices, problem="Choose at least one file.")
    try:
        options = choices.read_options(given.limits)
    except UsageError as error:
        return _page(request, given, choices, problem=str(error))
    return _page(request, given, choices, *_submit(given, chosen, options))


def _submit(
    context: Context, files: Sequence[InputFile], options: ReadOptions
) -> tuple[list[Account], Receipts]:
    receipts = [file for file in files if media_type(file.content)]
    read = [(file.name, _read(file, options)) for file in files if not media_type(file.content)]
    attaching = attacher(context.settings, context.store.receipts)
    # Whether a file name is ambiguous depends on every claim that was sent.
    named = attaching.names(x for _, items in read if isinstance(items, list) for x in items)
    enclosed = Enclosures(receipts, named, attaching.receipt_limits)

    def account(name: str, items: list[Item] | Account) -> Account:
        if isinstance(items, Account):
            return items
        attached = list(attaching.attach(items, enclosed.find))
        return _account(name, submit_items(context.store, attached, options.limits))

    accounts = [account(*each) for each in read]
    return accounts, Receipts(len(enclosed.found), enclosed.unnamed())


def _read(file: InputFile, options: ReadOptions) -> list[Item] | Account:
    try:
        options.limits.enforce("max_file_bytes", len(file.content))
        return read_upload(file, options)
    except (CheckError, UsageError) as error:
        return Account(file.name, fault=str(error).removeprefix(f"{file.name}: "))


def _account(name: str, outcome: Upload) -> Account:
    not_taken = [
        Remark(each.source, _NOT_TAKEN[each.outcome].format(each.claim_id))
        for each in outcome.sent
        if each.outcome in _NOT_TAKEN
    ]
    return Account(
        name,
        accepted=[each for each in outcome.sent if each.outcome is Admission.ACCEPTED],
        repeats=[each for each in outcome.sent if each.outcome is Admission.DUPLICATE],
        refused=outcome.refused,
        passed_over=[*not_taken, *outcome.remarks],
    )


def _page(
    request: Request,
    context: Context,
    choices: Choices,
    accounts: Sequence[Account] = (),
    receipts: Receipts | None = None,
    *,
    problem: str | None = None,
) -> Response:
    return render(
        request,
        "upload.html",
        HTTPStatus.UNPROCESSABLE_ENTITY if problem else HTTPStatus.OK,
        accounts=accounts,
        receipts=receipts or Receipts(),
        unread=sum(bool(each.fault or each.refused) for each in accounts),
        problem=problem,
        choices=choices,
        has_choices=choices != Choices(),
        engagements=context.store.terms.all(),
        presets=list(presets()),
        limits=context.limits,
    )
