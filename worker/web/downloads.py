"""A file as a response."""

from urllib.parse import quote

from fastapi import Response

from adapters.exports.outgoing.formats import OutgoingFile


def download(file: OutgoingFile) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}",
        "Cache-Control": "no-store",
    }
    return Response(file.content, media_type=file.media_type, headers=headers)
