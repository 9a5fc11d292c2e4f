"""Read a client's document, or draw one of its pages, in a process of its own."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from adapters.documents.decoding.pages import UnreadableError
from adapters.documents.decoding.process import run_child
from adapters.documents.limits import DocumentLimits
from policy.errors import CheckError, ErrorCode

if TYPE_CHECKING:
    from policy.letters.document import ClientDocument

REFUSAL = b"!"
"""Opens a child's reply that is a reason, in place of what was asked for."""


def read_document(name: str, content: bytes, limits: DocumentLimits) -> "ClientDocument":
    """Raises `CheckError`, which names the cause. Safe from many threads."""
    # Every receipt's process imports this package, and would pay for these models.
    from policy.letters.document import ClientDocument

    return ClientDocument.model_validate_json(_ask(content, limits, name=name))


def page_image(content: bytes, page: int, limits: DocumentLimits) -> bytes:
    """A PDF's page, counted from 1, as a PNG. Raises `CheckError`."""
    return _ask(content, limits, page=page)


def _ask(content: bytes, limits: DocumentLimits, name: str = "", page: int | None = None) -> bytes:
    if len(content) > limits.max_bytes:
        why = f"it is over the limit of {limits.max_bytes / 1e6:g} MB"
        raise CheckError(ErrorCode.MALFORMED, why, path=name)
    request = {"limits": asdict(limits), "name": name, "page": page}
    try:
        reply = run_child("adapters.documents.child", request, content, seconds=limits.max_seconds)
    except UnreadableError as error:
        raise CheckError(ErrorCode.MALFORMED, str(error), path=name) from None
    if reply.startswith(REFUSAL):
        raise CheckError(ErrorCode.MALFORMED, reply.removeprefix(REFUSAL).decode(), path=name)
    return reply
