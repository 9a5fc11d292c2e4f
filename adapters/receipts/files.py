"""Finding the file that an attachment names: in the claim's folder, or among files sent with it."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from adapters.documents.decoding.media import media_type
from adapters.formats import InputFile
from adapters.receipts.limits import ReceiptLimits
from policy.errors import CheckError, ErrorCode

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class ReceiptLeftOutError(CheckError):
    """A file that is missing, or cannot be used as a receipt. Its claim is checked without it."""

    def __init__(self, cause: str, code: ErrorCode = ErrorCode.MALFORMED) -> None:
        super().__init__(code, cause)


@dataclass(frozen=True, slots=True)
class ReceiptFile:
    """A PDF or a picture within the size limit."""

    sha256: str
    content: bytes = field(repr=False)
    path: Path | None = None

    @classmethod
    def of(cls, content: bytes, limits: ReceiptLimits, path: Path | None = None) -> "ReceiptFile":
        if len(content) > limits.max_receipt_bytes:
            rule = f"EXPENSECHECK_MAX_RECEIPT_BYTES is {limits.max_receipt_bytes:,}"
            raise ReceiptLeftOutError(f"the file is too large; {rule}", ErrorCode.TOO_LARGE)
        if media_type(content) is None:
            raise ReceiptLeftOutError("it is not a PDF, PNG, JPEG, HEIC, TIFF or WebP file")
        return cls(hashlib.sha256(content).hexdigest(), content, path)

    @classmethod
    def at(cls, path: Path, limits: ReceiptLimits) -> "ReceiptFile":
        try:
            if not path.is_file():  # Opening a pipe could wait for ever.
                cause = "it is not a regular file" if path.exists() else "there is no such file"
                raise ReceiptLeftOutError(cause)
            with path.open("rb") as stream:
                return cls.of(stream.read(limits.max_receipt_bytes + 1), limits, path)
        except OSError as error:
            raise ReceiptLeftOutError(f"the file cannot be read: {error.strerror}") from None


def in_folder(folder: Path | None, limits: ReceiptLimits, name: str) -> ReceiptFile:
    """The file at a path within the folder. A claim that came through a pipe has no folder."""
    if _URL.match(name):
        raise ReceiptLeftOutError("nothing is fetched from a URL")
    if folder is None:
        raise ReceiptLeftOutError("the claim did not come from a file, so it has no folder")
    stated = PureWindowsPath(name)  # It takes either slash, and knows a drive when it sees one.
    if stated.anchor or ".." in stated.parts:
        raise ReceiptLeftOutError("its path must be relative to the claim's folder, without '..'")
    try:
        path = folder.joinpath(*stated.parts).resolve()
    except (OSError, RuntimeError, ValueError):
        raise ReceiptLeftOutError("its path cannot be followed") from None
    if not path.is_relative_to(folder.resolve()):
        raise ReceiptLeftOutError("it is a link that leads out of the claim's folder")
    return ReceiptFile.at(path, limits)


class UploadedReceipts:
    """Files that were sent along with claims. A browser gives their names without folders."""

    def __init__(
        self, files: Sequence[InputFile], attachments: Iterable[str], limits: ReceiptLimits
    ) -> None:
        self.found: set[str] = set()
        """The hashes of the files that have been matched."""
        self._files = files
        self._limits = limits
        self._contents: dict[str, set[bytes]] = defaultdict(set)
        self._attachments: dict[str, set[PureWindowsPath]] = defaultdict(set)
        for file in files:
            self._contents[_file_name(file.name)].add(file.content)
        for name in attachments:
            self._attachments[_file_name(name)].add(PureWindowsPath(name))

    def find(self, name: str) -> ReceiptFile:
        contents = self._contents.get(_file_name(name))
        if not contents:
            raise ReceiptLeftOutError("no PDF or picture of this name was sent with the claim")
        if len(contents) > 1:
            raise ReceiptLeftOutError("different files of this name were sent")
        if len(self._attachments[_file_name(name)]) > 1:
            raise ReceiptLeftOutError("an attachment in another folder has the same file name")
        [content] = contents
        file = ReceiptFile.of(content, self._limits)
        self.found.add(file.sha256)
        return file

    def unnamed(self) -> list[str]:
        """The files that no attachment names."""
        return [file.name for file in self._files if _file_name(file.name) not in self._attachments]


def _file_name(name: str) -> str:
    """macOS spells an accent as two characters, and Windows ignores letter case."""
    return unicodedata.normalize("NFC", PureWindowsPath(name).name).casefold()
