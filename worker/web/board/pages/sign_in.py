"""Signing in with a token, and out again. A form that had expired is kept on the way."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from worker.web import sessions
from worker.web.board.rendering import local_url, redirect, render
from worker.web.sessions import CsrfChecked, KeptForm

router = APIRouter()


@router.get("/sign-in")
def sign_in_form(request: Request, onward: Annotated[str, Query(alias="next")] = "/") -> Response:
    if sessions.signed_in(request):
        return redirect(request, local_url(onward))
    return _ask_for_token(request, HTTPStatus.OK, onward)


@router.post("/sign-in")
def sign_in(
    request: Request,
    _: CsrfChecked,
    token: Annotated[str, Form()] = "",
    onward: Annotated[str, Form(alias="next")] = "/",
    kept: Annotated[str, Form()] = "",
) -> Response:
    form = KeptForm.read(kept)
    if not sessions.sign_in(request, token.strip()):
        problem = "That is not the token of a reviewer or an admin."
        return _ask_for_token(request, HTTPStatus.FORBIDDEN, onward, form, problem)
    if form:
        return render(request, "send_again.html", action=local_url(onward), kept=form)
    return redirect(request, local_url(onward))


@router.post("/sign-out")
def sign_out(request: Request, _: CsrfChecked) -> Response:
    sessions.sign_out(request)
    return redirect(request, "/sign-in")


def expired_form_page(request: Request, action: str, form: KeptForm) -> Response:
    """Offers to send the form again, after a sign-in if that has ended too."""
    status, path = HTTPStatus.FORBIDDEN, request.scope["path"]
    if path == "/sign-in":  # Its token must not come back in a page.
        sent = dict(form.texts)
        problem = "This page had expired. Enter your token again."
        kept = KeptForm.read(sent.get("kept", ""))
        return _ask_for_token(request, status, sent.get("next", "/"), kept, problem)
    if sessions.signed_in(request):
        return render(request, "send_again.html", status, action=local_url(action), kept=form)
    if path == "/sign-out":
        return redirect(request, "/sign-in")
    problem = "Your session has ended, so nothing was changed. What you typed is kept."
    return _ask_for_token(request, status, action, form, problem)


def _ask_for_token(
    request: Request,
    status: int,
    onward: str,
    kept: KeptForm | None = None,
    problem: str | None = None,
) -> Response:
    return render(
        request, "sign_in.html", status, next=local_url(onward), kept=kept, problem=problem
    )
