"""The XML parts of a workbook, streamed, so that a small file cannot take much time or memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn
from xml.parsers import expat

from adapters.formats.limits import Limits
from adapters.parsing.strict_json import MOST_DEPTH, TOO_DEEP
from policy.errors import CheckError, ErrorCode

_CHUNK = 1 << 16
_LONGEST_TAG = 1 << 20
_MOST_PARTS = 10_000
# Sheets of real data shrink some 5 to 30 times, and one repeated byte about 1,000 times.
_MOST_INFLATION = 200
_HARMLESS_BYTES = 1 << 20

Attributes = dict[str, str]


def damaged(cause: str) -> CheckError:
    message = f"the workbook is damaged ({cause}); open it and save it again"
    return CheckError(ErrorCode.MALFORMED, message)


class WorkbookZip:
    def __init__(self, content: bytes, limits: Limits) -> None:
        if content.count(b"PK\x01\x02") > _MOST_PARTS:
            raise CheckError(ErrorCode.TOO_LARGE, f"the workbook has over {_MOST_PARTS:,} parts")
        with _unpacking():
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._limits = limits

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def admit(self, names: list[str]) -> int:
        """Refuse parts that would inflate too far, and give their size.

        The declared sizes can be trusted, because unpacking never goes past them.
        """
        parts = [self._part(name) for name in names]
        size = sum(part.file_size for part in parts)
        self._limits.enforce("max_workbook_bytes", size)
        for part in parts:
            if part.file_size > max(_HARMLESS_BYTES, _MOST_INFLATION * part.compress_size):
                message = f"the workbook inflates to over {_MOST_INFLATION} times its size"
                raise CheckError(ErrorCode.TOO_LARGE, message)
        return size

    def count(self, name: str, tag: str) -> int:
        """About how many elements have a tag, many times faster than parsing would tell."""
        opening = re.compile(rf"{tag}(?<=[<:]{tag})[\s/>]".encode())
        closing = re.compile(rf"</\w+:{tag}>".encode())
        return sum(
            len(opening.findall(chunk)) - len(closing.findall(chunk))
            for chunk in self._chunks(name)
        )

    def elements(self, name: str) -> Iterator[tuple[str, Attributes]]:
        found: list[tuple[str, Attributes]] = []
        self.admit([name])
        for _ in self.parse(name, lambda tag, attributes: found.append((tag, attributes))):
            yield from found
            found.clear()

    def parse(
        self,
        name: str,
        opened: Callable[[str, Attributes], object],
        closed: Callable[[str], object] | None = None,
        text: Callable[[str], object] | None = None,
    ) -> Iterator[None]:
        """Call back with tags, less their prefixes. Pauses after each chunk."""
        depth = 0

        def start(tag: str, attributes: Attributes) -> None:
            nonlocal depth
            depth += 1
            if depth > MOST_DEPTH:
                raise CheckError(ErrorCode.MALFORMED, TOO_DEEP)
            opened(tag.rpartition(":")[2], attributes)

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            if closed:
                closed(tag.rpartition(":")[2])

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        parser.StartDoctypeDeclHandler = _refuse_entities
        fed = 0
        try:
            for chunk in self._chunks(name):
                parser.Parse(chunk, False)
                fed += len(chunk)
                if fed - parser.CurrentByteIndex > _LONGEST_TAG:
                    raise damaged("a tag never ends")
                yield
            parser.Parse(b"", True)
        except (expat.ExpatError, ValueError, LookupError, ArithmeticError):
            raise damaged(f"{name} cannot be read at line {parser.CurrentLineNumber}") from None
        yield

    def _part(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise damaged(f"{name!r:.80} is missing")
        part = self._parts[name.lower()]
        # Other methods are unpacked without a bound, and no spreadsheet program uses them.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("it is packed in an unknown way")
        return part

    def _chunks(self, name: str) -> Iterator[bytes]:
        with _unpacking(), self._zip.open(self._part(name)) as stream:
            while chunk := stream.read(_CHUNK):
                yield chunk


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise damaged("it is cut short, altered, or inflates past its declared size") from None


def _refuse_entities(*_: object) -> NoReturn:
    raise damaged("it declares XML entities, which can inflate without limit")
