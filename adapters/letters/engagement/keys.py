"""The id and the matter, and with them the client and the period."""

from collections.abc import Iterator, Sequence

from adapters.letters.engagement.client import client_of
from adapters.letters.engagement.period import period_of
from adapters.letters.engagement.stated import StatedKey, words
from policy.letters.references import ReferenceNumber, numbers_in
from policy.letters.resolve import ClassifiedDocument

_ON_INVOICES = words(r"\b(?:invoice|bill|claim)s?\b")
_AN_EXAMPLE = words(r"\b(?:e\.g|example|such as|format)\b")


def engagement_keys(documents: Sequence[ClassifiedDocument]) -> Iterator[StatedKey]:
    """The main document comes first."""
    if reference := documents[0].reference:
        yield StatedKey("engagement_id", reference.text, reference.passage)
    contracts = [each for each in documents if each.kind in ("letter", "guidelines")]
    if not contracts:
        return
    if client := next(filter(None, (client_of(each.document) for each in contracts)), None):
        yield client
    if any(each.matters for each in contracts):
        named = [number for each in documents for number in each.matters]
    else:
        named = list(_matters_to_quote(contracts[0]))
    if len({each.text for each in named}) == 1:
        yield StatedKey("matter", named[0].text, named[0].passage)
    amendments = [each.document for each in documents if each.kind == "amendment"]
    yield from period_of(contracts[0], amendments)


def _matters_to_quote(contract: ClassifiedDocument) -> Iterator[ReferenceNumber]:
    """A letter may give its matter only far down, where it says how to invoice."""
    for passage in contract.document.passages:
        if _ON_INVOICES.search(passage.text) and not _AN_EXAMPLE.search(passage.text):
            yield from (each for each in numbers_in(passage) if each.role == "matter")
