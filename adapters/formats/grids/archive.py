"""The size guard on a workbook's ZIP, so that a small file cannot take much time or memory."""

import io
import re
import zipfile

from adapters.formats.limits import Limits
from policy.errors import CheckError, ErrorCode

_MOST_PARTS = 10_000
# Sheets of real data shrink some 5 to 30 times, and one repeated byte about 1,000 times.
_MOST_INFLATION = 200
_HARMLESS_BYTES = 1 << 20
_BYTES_A_TAG = 16  # A shared string has four, and even an empty one costs 64 bytes to keep.
_ROW_TAG = re.compile(rb"<(?:\w+:)?row[\s/>]")
# openpyxl finds nothing under the names that Excel's "Strict Open XML Spreadsheet" uses.
_STRICT_NAME = re.compile(rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_USUAL_NAME = rb"schemas.openxmlformats.org/\1/2006/"


def damaged(cause: str) -> CheckError:
    message = f"the workbook is damaged ({cause}); open it and save it again"
    return CheckError(ErrorCode.MALFORMED, message)


class GuardedZip:
    """Hands openpyxl the parts of a workbook for as long as they stay within the limits."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        if content.count(b"PK\x01\x02") > _MOST_PARTS:
            raise CheckError(ErrorCode.TOO_LARGE, f"the workbook has over {_MOST_PARTS:,} parts")
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._limits = limits
        self._size = self._rows = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        """A part that will be kept in memory once it is parsed."""
        xml = self._unpack(name)
        self._count(_BYTES_A_TAG * xml.count(b"<"))
        return xml

    def read_sheet(self, name: str) -> bytes:
        """Counts the rows many times faster than parsing them would."""
        xml = self._unpack(name)
        self._rows += sum(1 for _ in _ROW_TAG.finditer(xml))
        self._limits.enforce("max_rows", self._rows)
        return xml

    def _count(self, size: int) -> None:
        self._size += size
        self._limits.enforce("max_workbook_bytes", self._size)

    def _unpack(self, name: str) -> bytes:
        if name not in self:
            raise damaged(f"{name!r:.80} is missing")
        part = self._parts[name.lower()]
        # Other methods are unpacked without a bound, and no spreadsheet program uses them.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("it is packed in an unknown way")
        self._count(part.file_size)
        if part.file_size > max(_HARMLESS_BYTES, _MOST_INFLATION * part.compress_size):
            message = f"the workbook inflates to over {_MOST_INFLATION} times its size"
            raise CheckError(ErrorCode.TOO_LARGE, message)
        with self._zip.open(part) as stream:
            xml = stream.read(part.file_size + 1)  # With no size, it would inflate all there is.
        if b"<!DOCTYPE" in xml.replace(b"\0", b""):  # The zeros are those of UTF-16.
            raise damaged("it declares XML entities, which can inflate without limit")
        return _STRICT_NAME.sub(_USUAL_NAME, xml)
