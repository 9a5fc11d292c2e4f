"""Signing in with a token, and out again."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from worker.web import sessions
from worker.web.board.rendering import local_url, redirect, render
from worker.web.sessions import CsrfChecked

router = APIRouter()


@router.get("/sign-in")
def sign_in_form(request: Request, onward: Annotated[str, Query(alias="next")] = "/") -> Response:
    if sessions.signed_in(request):
        return redirect(request, local_url(onward))
    return render(request, "sign_in.html", next=local_url(onward), problem=None)


@router.post("/sign-in")
def sign_in(
    request: Request,
    _: CsrfChecked,
    token: Annotated[str, Form()] = "",
    onward: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    if sessions.sign_in(request, token.strip()):
        return redirect(request, local_url(onward))
    problem = "That is not the token of a reviewer or an admin."
    status = HTTPStatus.FORBIDDEN
    return render(request, "sign_in.html", status, next=local_url(onward), problem=problem)


@router.post("/sign-out")
def sign_out(request: Request, _: CsrfChecked) -> Response:
    sessions.sign_out(request)
    return redirect(request, "/sign-in")
