"""Submitting every claim in a file."""

import codecs
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field, StringConstraints, field_validator

from adapters.formats import InputFile, ReadOptions
from policy.fields import Frozen
from tasks.uploads import submit_file
from worker.web.access import ApiSubmitter
from worker.web.api.routing import RawBody, api_router, takes
from worker.web.api.shapes import Uploaded
from worker.web.context import Given

router = api_router("claims")

# Python has these among its text encodings, but no file is written in them.
_NOT_CHARACTER_SETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape"}


class _FileQuery(Frozen):
    name: str = Field(
        min_length=1,
        max_length=255,
        description="The file's name. It is cited, and names claims that have no id.",
    )
    column: list[Annotated[str, StringConstraints(pattern="^[^=]+=.+$")]] = Field(
        default=[], description="FIELD=HEADING, as in amount=Total cost."
    )
    mapping: str | None = Field(default=None, description="The name of a preset.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    engagement: str | None = Field(default=None, description="For rows that name none.")

    @field_validator("encoding")
    @classmethod
    def _is_character_set(cls, name: str) -> str:
        try:
            "".encode(name)
            if codecs.lookup(name).name not in _NOT_CHARACTER_SETS:
                return name
        except (LookupError, ValueError):
            pass
        raise ValueError("this encoding is unknown; try utf-8 or windows-1252")

    def columns(self) -> dict[str, str]:
        pairs = (each.partition("=") for each in self.column)
        return {field.strip(): heading.strip() for field, _, heading in pairs}


@router.post("/v1/files", status_code=202, openapi_extra=takes(None, "application/octet-stream"))
def upload_file(
    caller: ApiSubmitter, query: Annotated[_FileQuery, Query()], body: RawBody, given: Given
) -> Uploaded:
    """Send a spreadsheet, an export or a file of claims as the body. Its content decides how."""
    stated = query.model_dump(exclude={"name", "column"})
    options = ReadOptions(limits=given.limits, columns=query.columns(), **stated)
    upload = submit_file(given.store, InputFile(query.name, body), options, sender=caller.sender)
    return Uploaded.model_validate(upload, from_attributes=True)
