"""Looking an upload over before it is stored: its columns, bad rows and effects."""

from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, File, Form, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field
from starlette.datastructures import FormData

from adapters.formats import InputFile
from adapters.formats.source import NONE_ON_ANY_LINE
from adapters.formats.tables.fields import SUPPLIABLE, fields
from adapters.formats.tables.mappings import presets
from adapters.ledger.web.uploads import LIFE_SECONDS
from policy.errors import UsageError
from tasks.submit.waiting import (
    FileChoices,
    UploadChoices,
    WaitingUpload,
    begin_upload,
)
from worker.web.board import labels
from worker.web.board.pages.upload import upload_page
from worker.web.board.rendering import link, redirect, render
from worker.web.context import WithContext
from worker.web.sessions import GIVEN_NAME, Reviewer
from worker.web.turns import FormTurn
from worker.wiring import attacher

router = APIRouter()

_GONE = "That upload no longer waits: it was stored, cancelled or left too long."


class PreviewForm(BaseModel):
    """The menus of columns and the cells of bad rows come as further fields."""

    file: int = 0
    """The position of the file that the page shows."""
    action: Literal["read", "store", "cancel"] = "read"
    show: int | None = None
    seen: str = ""
    """The digest of the preview that the page shows."""
    by: str = Field(default="", max_length=100)
    corrections: Literal["", "yes", "no"] = ""
    engagement: str = ""
    mapping: str = ""
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""
    decimal_mark: Literal["", ".", ","] = ""
    sheet: str = ""
    encoding: str = ""

    def file_options(self) -> dict[str, str | None]:
        stated = self.model_dump(include=set(FileChoices.model_fields))
        return {name: value.strip() or None for name, value in stated.items()}


def _waiting(
    context: WithContext,
    caller: Reviewer,
    _turn: FormTurn,
    upload_id: Annotated[str, Query(alias="id")],
) -> WaitingUpload | None:
    attaching = attacher(context.settings, context.store.receipts)
    return WaitingUpload.open(context.store, attaching, upload_id, caller.name or "")


async def _all_fields(request: Request) -> FormData:
    return await request.form()


Waiting = Annotated[WaitingUpload | None, Depends(_waiting)]


@router.post("/upload/start")
def start(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    _turn: FormTurn,
    files: Annotated[list[UploadFile], File(default_factory=list)],
) -> Response:
    # A form sent with no file chosen holds one part without a name.
    chosen = [InputFile(file.filename, file.file.read()) for file in files if file.filename]
    if not chosen:
        return upload_page(request, context, problem="Choose at least one file.")
    upload_id = begin_upload(context.store, chosen, context.limits, caller.name or "")
    return redirect(request, link("/upload/preview", id=upload_id))


@router.get("/upload/preview")
def look_over(request: Request, waiting: Waiting, file: int = 0) -> Response:
    if waiting is None:
        return redirect(request, "/upload", _GONE)
    return _page(request, waiting, waiting.choices, file)


@router.post("/upload/preview")
def change_or_store(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    waiting: Waiting,
    form: Annotated[PreviewForm, Form()],
    sent: Annotated[FormData, Depends(_all_fields)],
) -> Response:
    if waiting is None:
        return redirect(request, "/upload", _GONE)
    if form.action == "cancel":
        waiting.cancel()
        return redirect(request, "/upload", "Nothing was stored.")

    if by := form.by.strip():
        request.session[GIVEN_NAME] = by
    typed = _typed(waiting, form, sent, caller.name or by)
    try:
        waiting = waiting.choose(typed)
    except UsageError as error:
        return _page(request, waiting, typed, form.file, labels.sentence(str(error)))

    page = link(
        "/upload/preview", id=waiting.id, file=form.file if form.show is None else form.show
    )
    if form.action == "read":
        return redirect(request, page)
    if waiting.preview().digest != form.seen:
        return redirect(request, page, "Nothing is stored yet: this has changed, so look again.")
    return upload_page(request, context, *waiting.confirm())


def _typed(waiting: WaitingUpload, form: PreviewForm, sent: FormData, by: str) -> UploadChoices:
    def texts(name: str) -> list[str]:
        return list(map(str, sent.getlist(name)))

    files = list(waiting.choices.files)
    if form.file in range(len(files)):
        # A heading comes after "=", so that none can be taken for "detect", which is blank.
        columns = {name: x[1:] for name in fields() for x in texts(f"column:{name}") if x}
        rows: dict[str, list[str] | None] = {x: texts(f"cell:{x}") for x in texts("row")}
        rows |= dict.fromkeys(texts("leave_out"))
        mends = waiting.mends_after(form.file, rows, undone=texts("undo"), by=by)
        changes = {**form.file_options(), "columns": columns, "mends": mends}
        files[form.file] = files[form.file].model_copy(update=changes)
    corrections = form.corrections == "yes" if form.corrections else None
    return UploadChoices(sender=waiting.choices.sender, files=files, corrections=corrections)


def _page(
    request: Request,
    waiting: WaitingUpload,
    choices: UploadChoices,
    position: int,
    problem: str | None = None,
) -> Response:
    shown = waiting.preview()
    return render(
        request,
        "upload/preview.html",
        HTTPStatus.UNPROCESSABLE_ENTITY if problem else HTTPStatus.OK,
        upload_id=waiting.id,
        upload=shown,
        position=position if position in shown.files else next(iter(shown.files), None),
        choices=choices,
        problem=problem,
        name=request.session.get(GIVEN_NAME, ""),
        fields=fields(),
        suppliable=SUPPLIABLE,
        none_on_any_line=NONE_ON_ANY_LINE,
        presets=list(presets()),
        engagements=waiting.store.terms.all(),
        minutes=LIFE_SECONDS // 60,
    )
