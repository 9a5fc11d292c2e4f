"""The registered engagements, and each one's terms and history."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from adapters.formats.terms.as_yaml import stated_keys
from policy.text import folded
from tasks.terms import terms_history, version_among
from tasks.terms.documents import documents_of, read_each
from worker.web.board.rendering import render
from worker.web.board.terms import words
from worker.web.board.terms.excerpts import Excerpts, document_url
from worker.web.context import WithContext
from worker.web.sessions import Reviewer
from worker.wiring import document_limits

router = APIRouter()


@router.get("/terms")
def list_terms(request: Request, context: WithContext, _: Reviewer, find: str = "") -> Response:
    registered, wanted = context.store.terms.all(), folded(find.strip())
    return render(
        request,
        "terms/list.html",
        engagements=[
            x for x in registered if wanted in folded(f"{x.engagement_id} {x.client or ''}")
        ],
        find=find,
        drafts=context.store.drafts.all(),
    )


@router.get("/terms/engagement")
def show_terms(
    request: Request,
    context: WithContext,
    _: Reviewer,
    engagement_id: Annotated[str, Query(alias="id")],
    version: int | None = None,
) -> Response:
    history = terms_history(context.store, engagement_id)
    shown = version_among(history, version)
    kept = documents_of(context.store, shown.as_written.extends) | shown.documents
    return render(
        request,
        "terms/engagement.html",
        engagement_id=engagement_id,
        history=history,
        shown=shown,
        kept=kept,
        groups=words.told(stated_keys(shown.terms)),
        excerpts=Excerpts(read_each(context.store, kept, document_limits(context.settings))),
        document_url=partial(document_url, kept),
    )
