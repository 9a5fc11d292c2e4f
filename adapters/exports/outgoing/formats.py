"""The formats of a hand-over, and names for the files that leave."""

import re
import unicodedata
from enum import StrEnum
from io import BytesIO
from typing import NamedTuple

from adapters.exports.outgoing.ledes import write_ledes
from adapters.exports.outgoing.tables import write_handover_csv, write_handover_workbook
from policy.review.handover import Handover


class HandoverFormat(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    LEDES = "ledes"


FORMAT_BY_SUFFIX = {f".{each}": each for each in HandoverFormat} | {".txt": HandoverFormat.LEDES}
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_WRITERS = {
    HandoverFormat.CSV: (write_handover_csv, "csv", "text/csv"),
    HandoverFormat.XLSX: (write_handover_workbook, "xlsx", _XLSX),
    HandoverFormat.LEDES: (write_ledes, "txt", "text/plain"),
}
MEDIA_TYPES = [media_type for _, _, media_type in _WRITERS.values()]
_LONGEST_STEM = 50  # Of four bytes a letter, within any file system's 255.


class OutgoingFile(NamedTuple):
    name: str
    media_type: str
    content: bytes


def handover_file(handover: Handover, wanted: HandoverFormat) -> OutgoingFile:
    write, suffix, media_type = _WRITERS[wanted]
    write(handover, content := BytesIO())
    parts = ("handover", file_stem(handover.engagement_id), handover.handover_id)
    return OutgoingFile(f"{'-'.join(filter(None, parts))}.{suffix}", media_type, content.getvalue())


def file_stem(text: str) -> str:
    """Only its letters and digits, so that it can name no other folder and holds no command."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return "-".join(words)[:_LONGEST_STEM].rstrip("-")
