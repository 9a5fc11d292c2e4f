"""Submitting every claim in a file."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import AfterValidator, Field

from adapters.formats import InputFile, Limits, ReadOptions
from adapters.formats.source import field_and_heading, known_encoding
from policy.fields import Frozen
from tasks.submit.plan import Planner
from tasks.submit.preview import FilePreview, preview
from tasks.submit.uploads import read_or_fault, read_upload, require_preset, submit_items
from worker.web.access import ApiSubmitter
from worker.web.api.routing import api_router, takes
from worker.web.api.shapes import Uploaded
from worker.web.context import WithContext
from worker.web.turns import FileBody

router = api_router("claims")


def _well_formed(column: str) -> str:
    field_and_heading(column)
    return column


class _FileQuery(Frozen):
    name: str = Field(
        min_length=1,
        max_length=255,
        description="The file's name. It is cited, and names claims that have no id.",
    )
    column: list[Annotated[str, AfterValidator(_well_formed)]] = Field(
        default=[], description="FIELD=HEADING, as in amount=Total cost."
    )
    mapping: str | None = Field(default=None, description="The name of a preset.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    encoding: Annotated[str, AfterValidator(known_encoding)] | None = None
    sheet: str | None = None
    engagement: str | None = Field(default=None, description="For rows that name none.")
    corrections: bool | None = Field(
        default=None,
        description="Whether rows with no claim id that look like mended ones replace them, or "
        "are new. Unless it is given, they are held.",
    )

    def read_options(self, limits: Limits) -> ReadOptions:
        stated = self.model_dump(exclude={"name", "column", "corrections"})
        columns = dict(map(field_and_heading, self.column))
        return ReadOptions(limits=limits, columns=columns, **stated)


@router.post("/v1/files", status_code=202, openapi_extra=takes(None, "application/octet-stream"))
def upload_file(
    caller: ApiSubmitter,
    query: Annotated[_FileQuery, Query()],
    body: FileBody,
    context: WithContext,
) -> Uploaded:
    """Send a spreadsheet, an export or a file of claims as the body. Its content decides how."""
    items = read_upload(InputFile(query.name, body), query.read_options(context.limits))
    upload = submit_items(
        context.store, items, context.limits, sender=caller.sender, corrections=query.corrections
    )
    return Uploaded.model_validate(upload, from_attributes=True)


@router.post("/v1/files/dry-run", openapi_extra=takes(None, "application/octet-stream"))
def preview_file(
    caller: ApiSubmitter,
    query: Annotated[_FileQuery, Query()],
    body: FileBody,
    context: WithContext,
) -> FilePreview:
    """How the file would be read, and what sending it would do. Nothing is stored."""
    require_preset(query.mapping)
    store, limits = context.store, context.limits
    planner = Planner(store, limits, sender=caller.sender, corrections=query.corrections)
    return preview(planner, read_or_fault(InputFile(query.name, body), query.read_options(limits)))
