"""A client's documents: a page with its passage marked, the file itself, and questions."""

from functools import partial
from itertools import groupby
from typing import Annotated
from urllib.parse import quote as escaped

from fastapi import APIRouter, Form, Query, Request, Response

from adapters.documents import page_image
from tasks.terms import terms_history, version_among
from tasks.terms.documents import content_of, documents_of, read_each, read_kept
from worker import wiring
from worker.web.board.rendering import render
from worker.web.board.terms.excerpts import Excerpts, document_url, fingerprint
from worker.web.context import WithContext
from worker.web.sessions import Reviewer
from worker.web.turns import FormTurn

router = APIRouter()

Digest = Annotated[str, Query(pattern="^[0-9a-f]{64}$")]
FileName = Annotated[str, Query(min_length=1, max_length=200)]
PageNumber = Annotated[int, Query(ge=1)]


@router.get("/terms/document")
def show_document(
    request: Request,
    context: WithContext,
    _: Reviewer,
    name: FileName,
    sha256: Digest,
    page: PageNumber = 1,
    quote: str = "",
) -> Response:
    document = read_kept(context.store, name, sha256, wiring.document_limits(context.settings))
    quoted = [each for each in document.passages if fingerprint(each.basis.quote) == quote]
    marked = min(quoted, key=lambda each: each.page != page, default=None)
    if marked and "page" not in request.query_params:
        page = marked.page
    has_pages = any(each.boxes for each in document.passages)
    page = min(page, document.pages)
    shown = [each for each in document.passages if not has_pages or each.page == page]
    by_paragraph = groupby(
        shown, key=lambda each: (each.paragraph, each.kind == "row" and each.index)
    )
    return render(
        request,
        "terms/document.html",
        document=document,
        page=page,
        has_pages=has_pages,
        marked=marked,
        quote=quote,
        paragraphs=[list(passages) for _key, passages in by_paragraph],
    )


@router.get("/terms/document/page.png")
def show_page(
    context: WithContext, _: Reviewer, _turn: FormTurn, sha256: Digest, page: PageNumber
) -> Response:
    limits = wiring.document_limits(context.settings)
    image = page_image(content_of(context.store, sha256), page, limits)
    # A draft is reloaded after each step, and drawing a page takes a process.
    return Response(
        image, media_type="image/png", headers={"Cache-Control": "private, max-age=900"}
    )


@router.get("/terms/document/file")
def download(context: WithContext, _: Reviewer, name: FileName, sha256: Digest) -> Response:
    return Response(
        content_of(context.store, sha256),
        media_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{escaped(name, safe='')}"},
    )


@router.post("/terms/ask")
def ask_documents(
    request: Request,
    context: WithContext,
    _: Reviewer,
    engagement_id: Annotated[str, Query(alias="id")],
    question: Annotated[str, Form(max_length=500)],
    claim: str = "",
    terms: str = "",
) -> Response:
    from tasks.letters.ask import ask  # Only a question needs the encoder's libraries.

    store, settings = context.store, context.settings
    history = terms_history(store, engagement_id)
    version = next((x for x in history if x.terms.sha256 == terms), version_among(history))
    kept = documents_of(store, engagement_id, terms)
    documents = read_each(store, kept, wiring.document_limits(settings))
    encoder, answerer = wiring.build_encoder(settings), wiring.build_answerer(settings, store)
    reply = ask(question, [*documents.values()], encoder, terms=version.terms, answerer=answerer)
    return render(
        request,
        "terms/ask.html",
        engagement_id=engagement_id,
        claim_id=claim,
        terms_sha256=terms,
        question=question,
        reply=reply,
        has_documents=bool(documents),
        excerpts=Excerpts(documents),
        document_url=partial(document_url, kept),
    )
