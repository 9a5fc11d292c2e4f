"""What every page shares: its frame, its links, and a message that survives a redirect."""

from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from redis import RedisError

from adapters.exports import phrases
from adapters.ledger import State
from policy.text import counted
from worker.web.board import labels
from worker.web.context import context_of
from worker.web.sessions import csrf_token, signed_in

# The message travels in the session's cookie, which a browser drops whole if it is too long.
_LONGEST_FLASH = 240
# Other statuses turn a request away, and it should neither cost a query nor learn from one.
_WITH_COUNT = (HTTPStatus.OK, HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT)


def link(path: str, **query: object) -> str:
    """Empty parameters are left out. A zero stays: a line may have that number."""
    encoded = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return f"{path}?{encoded}" if encoded else path


def claim_url(claim_id: str, **query: object) -> str:
    """An id may hold slashes and dots, which a browser would tidy out of a path."""
    return link("/claim", id=claim_id, **query)


def local_url(url: str | None, otherwise: str = "/") -> str:
    """Browsers read a backslash as a slash and skip tabs, so neither may hide a second slash."""
    if url and url.startswith("/") and url[1:2] not in ("/", "\\") and url.isprintable():
        return url
    return otherwise


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(link=link, claim_url=claim_url)
templates.filters.update(
    money=labels.money,
    number=labels.number,
    counted=counted,
    date=phrases.date,
    heading=phrases.title,
    advice=labels.advice,
    moment=labels.moment,
    verdict=labels.verdict,
    reason=labels.reason,
    usd=labels.usd,
)


def render(request: Request, template: str, status: int = 200, **values: object) -> Response:
    user = signed_in(request)
    frame = {
        "path": request.scope["path"],
        "user": user,
        "csrf_token": csrf_token(request),
        "flash": request.session.pop("flash", None),
        "held_up": _held_up(request) if user and status in _WITH_COUNT else 0,
    }
    page = templates.get_template(template).render(frame | values)
    return HTMLResponse(page, status, headers={"Cache-Control": "no-store"})


def redirect(request: Request, url: str, flash: str | None = None) -> Response:
    if flash:
        too_long = len(flash) > _LONGEST_FLASH
        request.session["flash"] = f"{flash[:_LONGEST_FLASH]}…" if too_long else flash
    return RedirectResponse(url, HTTPStatus.SEE_OTHER)


def error_page(request: Request, status: int, message: str) -> Response:
    claim_id = request.query_params.get("id")
    # A capital would make it another claim's id.
    opening = "claim " if claim_id and message.startswith(f"{claim_id} ") else ""
    sentence = labels.sentence(opening + message)
    return render(request, "error.html", status, code=HTTPStatus(status), message=sentence)


def _held_up(request: Request) -> int:
    try:
        counts = context_of(request).store.claims.counts()
    except RedisError:
        return 0  # An error page must not fail for the sake of its masthead.
    return counts[State.FAILED] + counts[State.WAITING]
