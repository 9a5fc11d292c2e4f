"""The claim page, and what a reviewer does there: answer, supply, take back and replay."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from adapters.exports import phrases, sums
from adapters.receipts.files import ReceiptFile, ReceiptLeftOutError
from policy.claims.claim import MOST_UNITS
from policy.money import currency
from policy.review.answer import Retractable
from policy.review.supplied import FACTS
from policy.terms.categories import TREE
from tasks.replay import WrongStateError
from tasks.replay import replay as replay_claim
from tasks.review.answer import InvalidAnswerError
from tasks.review.answer import answer as give_answer
from tasks.review.answer import take_back as take_back_said
from tasks.review.claim import RULES, ClaimView, claim_view
from tasks.review.marks import LONGEST_NAME, LONGEST_REASON
from tasks.review.supply import supply as supply_values
from tasks.status import look_up, wait_for
from tasks.terms.documents import documents_behind
from worker.web.access import Caller
from worker.web.board.claim import next_in_queue, words
from worker.web.board.claim.history import history
from worker.web.board.claim.lines import Show, line_views, page_of
from worker.web.board.rendering import claim_url, local_url, redirect, render
from worker.web.board.terms.excerpts import document_url
from worker.web.context import Context, WithContext, context_of
from worker.web.sessions import GIVEN_NAME, Admin, Reviewer
from worker.wiring import receipt_limits

router = APIRouter()

# Long enough for an idle worker. After that, the page refreshes itself.
_WAIT_SECONDS = 2

ClaimId = Annotated[str, Query(alias="id")]


class PagePosition(BaseModel):
    """Where in a claim the reviewer is."""

    show: Show | None = None
    page: int = Field(default=1, ge=1)
    line: int | None = None


class ClaimQuery(PagePosition):
    id: str
    revision: int | None = None


class Unrecorded(NamedTuple):
    """A mark or a withdrawal that was refused, with the reason that was typed for it."""

    key: str
    reason: str
    message: str
    status: HTTPStatus


class LineForm(BaseModel):
    line: int
    revision: int
    show: Show | None = None
    by: str = Field(default="", max_length=100)

    @property
    def place(self) -> PagePosition:
        return PagePosition(show=self.show, line=self.line)


class AnswerForm(LineForm):
    category: str
    units: int


class SupplyForm(LineForm):
    """Each fact comes as a further field, under its own name."""

    model_config = ConfigDict(extra="allow")

    approval: str = ""
    receipt: UploadFile | None = None

    @property
    def facts(self) -> dict[str, str]:
        sent = (self.model_extra or {}).items()
        return {name: str(value) for name, value in sent if name in FACTS and str(value).strip()}


class TakeBackForm(LineForm):
    what: Retractable


@router.get("/claim")
def show_claim(
    request: Request, context: WithContext, _: Reviewer, query: Annotated[ClaimQuery, Query()]
) -> Response:
    view = view_of(context, query.id, query.revision)
    if query.revision is not None and view.result is None and not view.record.expired:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"{query.id} has no revision {query.revision}")
    next_in_queue.arrive(request, query.id)
    return claim_page(request, view, query, pinned=query.revision)


@router.get("/claim/next")
def next_claim(request: Request, context: WithContext, _: Reviewer, claim_id: ClaimId) -> Response:
    return next_in_queue.go_on(request, look_up(context.store, claim_id))


@router.post("/claim/answer")
def answer(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: ClaimId,
    form: Annotated[AnswerForm, Form()],
) -> Response:
    say = partial(give_answer, category=form.category, units=form.units)
    return _record(request, context, caller, claim_id, form, say)


@router.post("/claim/map-code")
def map_code(
    request: Request,
    context: WithContext,
    caller: Admin,
    claim_id: ClaimId,
    form: Annotated[AnswerForm, Form()],
) -> Response:
    say = partial(give_answer, category=form.category, units=form.units, remember=True)
    return _record(request, context, caller, claim_id, form, say)


@router.post("/claim/supply")
def supply(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: ClaimId,
    form: Annotated[SupplyForm, Form()],
) -> Response:
    receipt = None
    # A form sent with no file chosen holds one part without a name.
    if form.receipt and form.receipt.filename:
        try:
            receipt = ReceiptFile.of(form.receipt.file.read(), receipt_limits(context.settings))
        except ReceiptLeftOutError as error:
            problem = f"{form.receipt.filename}: {error.message}"
            return claim_page(request, view_of(context, claim_id), form.place, problem=problem)
    approval = form.approval.strip() or None
    say = partial(supply_values, facts=form.facts, approval=approval, receipt=receipt)
    return _record(request, context, caller, claim_id, form, say)


@router.post("/claim/take-back")
def take_back(
    request: Request,
    context: WithContext,
    caller: Reviewer,
    claim_id: ClaimId,
    form: Annotated[TakeBackForm, Form()],
) -> Response:
    say = partial(take_back_said, what=form.what)
    return _record(request, context, caller, claim_id, form, say)


def _record(
    request: Request,
    context: Context,
    caller: Caller,
    claim_id: str,
    form: LineForm,
    say: Callable[..., object],
) -> Response:
    """Run one of the use cases that log what a person says of a line, and show what came of it."""
    by = acting_name(request, caller, form.by)
    # A file cannot be carried through another page, so that form asks for the name itself.
    if not by and not isinstance(form, SupplyForm):
        return render(
            request, "claim/name.html", action=request.url.path, claim_id=claim_id, answer=form
        )
    next_in_queue.keep_place(request, look_up(context.store, claim_id))
    try:
        say(
            context.store,
            context.limits,
            claim_id,
            line=form.line,
            by=by,
            revision=form.revision,
            inline_terms=context.settings.inline_terms,
        )
    except WrongStateError:
        _wait_for_worker(context, claim_id)
        return claim_page(request, view_of(context, claim_id), form.place, stale=form)
    except InvalidAnswerError as error:
        return claim_page(request, view_of(context, claim_id), form.place, problem=str(error))
    _wait_for_worker(context, claim_id)
    return redirect(request, claim_url(claim_id, show=form.show, line=form.line))


@router.post("/claim/replay")
def replay(
    request: Request,
    context: WithContext,
    _: Reviewer,
    claim_id: ClaimId,
    next_in_query: Annotated[str | None, Query(alias="next")] = None,
    next_in_form: Annotated[str | None, Form(alias="next")] = None,
) -> Response:
    replay_claim(context.store, claim_id)
    _wait_for_worker(context, claim_id)
    destination = local_url(next_in_form or next_in_query, claim_url(claim_id))
    return redirect(request, destination, f"{claim_id} was sent to be checked again.")


def acting_name(request: Request, caller: Caller, typed: str) -> str:
    """Without tokens a person gives their name once, and the session remembers it."""
    if caller.name is None and typed.strip():
        request.session[GIVEN_NAME] = typed.strip()[:LONGEST_NAME]
    return caller.name or request.session.get(GIVEN_NAME) or ""


def view_of(context: Context, claim_id: str, revision: int | None = None) -> ClaimView:
    inline = context.settings.inline_terms
    return claim_view(context.store, context.limits, claim_id, revision, inline_terms=inline)


def claim_page(
    request: Request,
    view: ClaimView,
    place: PagePosition,
    *,
    pinned: int | None = None,
    stale: LineForm | None = None,
    problem: str | None = None,
    unrecorded: Unrecorded | None = None,
) -> Response:
    result = view.result
    kept = documents_behind(context_of(request).store, result) if result else {}
    refused = HTTPStatus.CONFLICT if stale else problem and HTTPStatus.UNPROCESSABLE_ENTITY
    return render(
        request,
        "claim.html",
        unrecorded.status if unrecorded else refused or HTTPStatus.OK,
        view=view,
        history=history(view.published),
        rules=RULES,
        page=page_of(line_views(view), place.show, place.page, place.line),
        place=place,
        pinned=pinned,
        stale=stale,
        problem=problem,
        unrecorded=unrecorded,
        longest_reason=LONGEST_REASON,
        money=currency(result.currency) if result else None,
        answers_as=request.session.get(GIVEN_NAME),
        url=partial(claim_url, view.record.claim_id, revision=pinned),
        document_url=partial(document_url, kept),
        can_ask=bool(kept),
        words=words,
        phrases=phrases,
        sums=sums,
        tree=TREE,
        most_units=MOST_UNITS,
    )


def _wait_for_worker(context: Context, claim_id: str) -> None:
    next(wait_for(context.store, [claim_id], _WAIT_SECONDS))
