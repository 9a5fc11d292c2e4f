"""Sending files of claims, and an account of what became of each."""

from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile

from adapters.formats import Limits, ReadOptions, Remark, load_stream
from adapters.formats.tables.mappings import presets
from adapters.store.inbox import Admission
from policy.errors import CheckError, UsageError
from policy.result import Failure
from tasks.uploads import Sent, submit_file
from worker.web.board.pages import render
from worker.web.context import Context, Given
from worker.web.sessions import Reviewer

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
        return ReadOptions(
            limits=limits,
            engagement=self.engagement or None,
            mapping=self.mapping or None,
            date_order=self.date_order or None,
            decimal_mark=self.decimal_mark or None,
            sheet=self.sheet or None,
            encoding=self.encoding.strip() or None,
            columns=dict(_column(line) for line in self.columns.splitlines() if line.strip()),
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


_NOT_TAKEN = {
    Admission.STALE: "a later source_version of {} is already here",
    Admission.FOREIGN: "the id {} belongs to another sender",
}


@router.get("/upload")
def upload_form(request: Request, given: Given, _: Reviewer) -> Response:
    return _page(request, given, Choices(), [])


@router.post("/upload")
def upload(
    request: Request,
    given: Given,
    _: Reviewer,
    choices: Annotated[Choices, Depends()],
    files: Annotated[list[UploadFile], File(default_factory=list)],
) -> Response:
    # A form sent with no file chosen holds one part without a name.
    chosen = [file for file in files if file.filename]
    if not chosen:
        return _page(request, given, choices, [], "Choose at least one file.")
    try:
        options = choices.read_options(given.limits)
    except UsageError as error:
        return _page(request, given, choices, [], str(error))
    return _page(request, given, choices, [_submit(given, file, options) for file in chosen])


def _submit(context: Context, file: UploadFile, options: ReadOptions) -> Account:
    name = file.filename or ""
    try:
        outcome = submit_file(context.store, load_stream(name, file.file, options.limits), options)
    except (CheckError, UsageError) as error:
        return Account(name, fault=str(error).removeprefix(f"{name}: "))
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


def _column(line: str) -> tuple[str, str]:
    name, equals, heading = (part.strip() for part in line.partition("="))
    if not name or not equals:
        raise UsageError(f"Columns: write “{line:.80}” as field=heading, like amount=Total cost.")
    return name.lower(), heading.strip('"')


def _page(
    request: Request,
    context: Context,
    choices: Choices,
    accounts: list[Account],
    problem: str | None = None,
) -> Response:
    return render(
        request,
        "upload.html",
        HTTPStatus.UNPROCESSABLE_ENTITY if problem else HTTPStatus.OK,
        accounts=accounts,
        unread=sum(bool(each.fault or each.refused) for each in accounts),
        problem=problem,
        choices=choices,
        has_choices=choices != Choices(),
        engagements=context.store.terms.all(),
        presets=list(presets()),
        limits=context.limits,
    )
