"""The process that decodes a client's document, which it is given on standard input."""

import json
import sys

from adapters.documents.decoding.pages import UnreadableError
from adapters.documents.decoding.process import serve
from adapters.documents.limits import DocumentLimits
from adapters.documents.reading import REFUSAL


def main() -> None:
    request = json.loads(sys.argv[1])
    limits = DocumentLimits(**request["limits"])
    serve(
        lambda content: _answer(content, request["name"], request["page"], limits),
        pixels=limits.max_pixels,
        seconds=limits.max_seconds,
    )


def _answer(content: bytes, name: str, page: int | None, limits: DocumentLimits) -> bytes:
    try:
        return _reply(content, name, page, limits)
    except UnreadableError as error:
        return REFUSAL + str(error).encode()
    except RecursionError:
        return REFUSAL + b"its parts are nested too deeply; save it as PDF"


def _reply(content: bytes, name: str, page: int | None, limits: DocumentLimits) -> bytes:
    if page is not None:
        from adapters.documents.decoding.pdf import draw_page

        return draw_page(content, page, limits)
    from adapters.documents.ingest import ingest

    return ingest(name, content, limits).model_dump_json(exclude_defaults=True).encode()


if __name__ == "__main__":
    main()
