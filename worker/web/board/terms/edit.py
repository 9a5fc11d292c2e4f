"""The form for one part of a draft, and moving or removing a part."""

from collections.abc import Mapping
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from pydantic import BaseModel

from policy.letters.working import WorkingDraft
from policy.terms.categories import TREE
from tasks.terms import editing
from tasks.terms.drafts import DraftError, change_draft, open_draft
from tasks.terms.forms import FORMS, TermsPart
from worker.web.board.labels import sentence
from worker.web.board.rendering import redirect, render
from worker.web.board.terms.draft import DraftRevision, draft_page, draft_url, sources
from worker.web.context import Context, WithContext
from worker.web.sessions import Reviewer

router = APIRouter()


class PartQuery(BaseModel):
    id: str
    part: TermsPart
    index: int | None = None
    clause: str = ""
    """The unsure clause that a new part settles."""


async def _typed(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


@router.get("/terms/draft/edit")
def edit_form(
    request: Request, context: WithContext, _: Reviewer, at: Annotated[PartQuery, Query()]
) -> Response:
    draft = open_draft(context.store, at.id)
    keys = editing.part_of(draft, at.part, at.index, at.clause)
    typed = {field.path: field.shown(keys) for field in FORMS[at.part].fields}
    return _page(request, context, draft, at, typed, {})


@router.post("/terms/draft/edit")
def save(
    request: Request,
    context: WithContext,
    _: Reviewer,
    at: Annotated[PartQuery, Query()],
    revision: DraftRevision,
    typed: Annotated[dict[str, str], Depends(_typed)],
) -> Response:
    change = partial(editing.edit, part=at.part, index=at.index, typed=typed, clause=at.clause)
    try:
        change_draft(context.store, at.id, revision, change)
    except editing.FormError as error:
        return _page(request, context, open_draft(context.store, at.id), at, typed, error.faults)
    except DraftError as error:
        draft = open_draft(context.store, at.id)
        if at.index is not None:  # Another part may stand at that index now.
            draft = draft.but(revision=revision)
        return _page(request, context, draft, at, typed, {"": str(error)})
    return redirect(request, draft_url(at.id, "unsure" if at.clause else _place(at)))


@router.post("/terms/draft/arrange")
def arrange(
    request: Request,
    context: WithContext,
    _: Reviewer,
    at: Annotated[PartQuery, Query()],
    revision: DraftRevision,
    move: Annotated[editing.Move, Form()],
) -> Response:
    change = partial(editing.arrange, part=at.part, index=at.index or 0, move=move)
    try:
        change_draft(context.store, at.id, revision, change)
    except DraftError as error:
        return draft_page(request, context, open_draft(context.store, at.id), error)
    return redirect(request, draft_url(at.id, _place(at)))


def _place(at: PartQuery) -> str:
    if at.part == "engagement":
        return ""
    return f"{at.part}s" if at.index is None else f"{at.part}-{at.index}"


def _page(
    request: Request,
    context: Context,
    draft: WorkingDraft,
    at: PartQuery,
    typed: Mapping[str, str],
    faults: Mapping[str, str],
) -> Response:
    own = (row["category"] for row in draft.terms.get("schedule", ()))
    return render(
        request,
        "terms/edit.html",
        HTTPStatus.UNPROCESSABLE_ENTITY if faults else HTTPStatus.OK,
        draft=draft,
        at=at,
        form=FORMS[at.part],
        typed=typed,
        faults={path: sentence(fault) for path, fault in faults.items()},
        in_use={*faults, *(path for path, text in typed.items() if text)},
        clause=draft.clauses.get(at.clause),
        categories=dict.fromkeys(own, "") | {x.name: x.definition for x in TREE.values()},
        guidelines=sorted(set(context.store.terms.ids()) - {draft.terms.get("engagement_id")}),
        **sources(context, draft),
    )
