"""An admin's page of web hooks."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from policy.errors import UsageError
from tasks.events.hooks import add_hook, list_hooks, remove_hook
from worker.web.board.labels import sentence
from worker.web.board.rendering import redirect, render
from worker.web.context import WithContext, context_of
from worker.web.sessions import Admin

router = APIRouter()


@router.get("/webhooks")
def webhooks(request: Request, _: Admin) -> Response:
    return _page(request, HTTPStatus.OK)


@router.post("/webhooks")
def add(
    request: Request, _: Admin, context: WithContext, url: Annotated[str, Form()] = ""
) -> Response:
    try:
        added = add_hook(context.store, url)
    except UsageError as error:
        status = HTTPStatus.UNPROCESSABLE_ENTITY
        return _page(request, status, typed=url, problem=sentence(str(error)))
    return _page(request, HTTPStatus.OK, added=added)  # A redirect would put it in the cookie.


@router.post("/webhooks/remove")
def remove(
    request: Request, _: Admin, context: WithContext, hook_id: Annotated[str, Query(alias="id")]
) -> Response:
    remove_hook(context.store, hook_id)
    return redirect(request, "/webhooks", "The web hook was removed.")


def _page(request: Request, status: int, **values: object) -> Response:
    blank = {"typed": "", "problem": None, "added": None}
    hooks = list_hooks(context_of(request).store)
    return render(request, "webhooks.html", status, hooks=hooks, **blank | values)
