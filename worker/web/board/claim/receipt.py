"""A stored receipt, for a reviewer to look at."""

from fastapi import APIRouter, Response

from adapters.receipts import media_type
from worker.web.context import WithContext
from worker.web.refusals import HttpCode, RefusedError
from worker.web.sessions import Reviewer

router = APIRouter()

# A PDF can hold scripts, so it is never opened at the board's address.
_SHOWN = {"image/jpeg", "image/png", "image/webp"}


@router.get("/receipt")
def receipt(context: WithContext, _: Reviewer, sha256: str) -> Response:
    content = context.store.receipts.content(sha256)
    kind = media_type(content) if content else None
    if kind is None:
        message = "this receipt was never uploaded, or is past its retention"
        raise RefusedError(HttpCode.NOT_FOUND, message)
    how = "inline" if kind in _SHOWN else "attachment"
    name = f"receipt-{sha256[:12]}.{kind.partition('/')[2]}"
    headers = {"Content-Disposition": f'{how}; filename="{name}"'}
    return Response(content, media_type=kind, headers=headers)
