"""Sending files of claims with their receipts, and a report of what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile

from adapters.formats import InputFile, Limits, ReadOptions
from adapters.formats.source import field_and_heading
from policy.errors import UsageError
from tasks.submit.uploads import (
    FileReport,
    ReceiptsReport,
    upload_files,
)
from worker.web.board.rendering import render
from worker.web.context import Context, WithContext
from worker.web.sessions import Reviewer
from worker.web.turns import FormTurn
from worker.wiring import attacher

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Choices:
    """The read options as form fields. A blank leaves the matter to the file."""

    engagement: Annotated[str, Form()] = ""
    mapping: Annotated[str, Form()] = ""
    date_order: Annotated[Literal["", "dmy", "mdy", "ymd"], Form()] = ""
    decimal_mark: Annotated[Literal["", ".", ","], Form()] = ""
    sheet: Annotated[str, Form()] = ""
    encoding: Annotated[str, Form()] = ""
    columns: Annotated[str, Form()] = ""
    corrections: Annotated[Literal["", "yes", "no"], Form()] = ""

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


@router.get("/upload")
def upload_form(request: Request, context: WithContext, _: Reviewer) -> Response:
    return upload_page(request, context)


@router.post("/upload")
def upload(
    request: Request,
    context: WithContext,
    _: Reviewer,
    _turn: FormTurn,
    choices: Annotated[Choices, Depends()],
    files: Annotated[list[UploadFile], File(default_factory=list)],
) -> Response:
    """For programs: it stores at once. The board's own form leads to a preview."""
    # A form sent with no file chosen holds one part without a name.
    chosen = [InputFile(file.filename, file.file.read()) for file in files if file.filename]
    if not chosen:
        return upload_page(request, context, problem="Choose at least one file.")
    try:
        options = choices.read_options(context.limits)
    except UsageError as error:
        return upload_page(request, context, problem=str(error))
    attaching = attacher(context.settings, context.store.receipts)
    corrections = choices.corrections == "yes" if choices.corrections else None
    reports = upload_files(context.store, chosen, options, attaching, corrections=corrections)
    return upload_page(request, context, *reports)


def upload_page(
    request: Request,
    context: Context,
    reports: Sequence[FileReport] = (),
    receipts: ReceiptsReport | None = None,
    *,
    problem: str | None = None,
) -> Response:
    return render(
        request,
        "upload.html",
        HTTPStatus.UNPROCESSABLE_ENTITY if problem else HTTPStatus.OK,
        reports=reports,
        receipts=receipts or ReceiptsReport(),
        unread=sum(bool(each.fault or each.refused) for each in reports),
        problem=problem,
        limits=context.limits,
    )
