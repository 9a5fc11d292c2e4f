"""Writing the content hashes of a claim's attachments into its payload."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from adapters.formats import Document, Limits, Remark, parse_claim
from adapters.formats.encoding import decode
from adapters.formats.source import Item
from adapters.parsing.json_spans import members, value_end
from adapters.receipts.files import ReceiptFile, ReceiptLeftOutError
from adapters.receipts.limits import ReceiptLimits
from policy.claims.claim import Claim
from policy.claims.details import BY_HASH
from policy.errors import CheckError

Find = Callable[[str], ReceiptFile]
"""The file of an attachment's name. Raises `ReceiptLeftOutError`."""

_KEY = "attachment_sha256"


@dataclass(frozen=True, slots=True)
class MissingReceipt(Remark):
    """A file that did not come with its claim. The service may hold it from before."""

    claim_id: str
    name: str
    why: str


@dataclass(frozen=True, slots=True)
class Attacher:
    limits: Limits
    receipt_limits: ReceiptLimits
    keep: Callable[[ReceiptFile], None]
    """Puts a file where the pipeline will look for it."""

    def attach(self, items: Iterable[Item], find: Find) -> Iterator[Item]:
        """Each claim with its files kept and named, after a remark for each that was not."""
        for item in items:
            if isinstance(item, Document) and (claim := self._claim(item)):
                yield from self._attach(item, claim, find)
            else:
                yield item

    def names(self, items: Iterable[Item]) -> Iterator[str]:
        for item in items:
            if isinstance(item, Document) and (claim := self._claim(item)):
                yield from _file_names(claim)

    def _claim(self, document: Document) -> Claim | None:
        if b'"attachments"' not in document.payload:
            return None
        try:
            return parse_claim(document.payload, self.limits)
        except CheckError:
            return None  # It fails in its turn, like any other invalid claim.

    def _attach(self, document: Document, claim: Claim, find: Find) -> Iterator[Item]:
        hashes = dict(claim.attachment_sha256)
        for name in _file_names(claim):
            try:
                file = find(name)
            except ReceiptLeftOutError as why:
                if name not in hashes:
                    message = f"the receipt {name} of {claim.claim_id} is left out: {why}"
                    yield MissingReceipt(document.place, message, claim.claim_id, name, str(why))
            else:
                self.keep(file)
                hashes[name] = file.sha256
        if hashes == claim.attachment_sha256:
            yield document
        else:
            yield replace(document, payload=with_hashes(document.payload, hashes))


def _file_names(claim: Claim) -> list[str]:
    names = (name for line in claim.lines for name in line.attachments)
    return [name for name in dict.fromkeys(names) if not name.startswith(BY_HASH)]


def with_hashes(payload: bytes, hashes: Mapping[str, str]) -> bytes:
    """Spliced into the text, because rows are cited, and numbers read, as they were written."""
    text, value = decode(payload), json.dumps(hashes)
    for key, start in members(text, text.index("{")):
        end = value_end(text, start)
        if key == _KEY:
            return f"{text[:start]}{value}{text[end:]}".encode()
    return f'{text[:end]}, "{_KEY}": {value}{text[end:]}'.encode()
