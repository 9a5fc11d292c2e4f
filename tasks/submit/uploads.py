"""Submitting the claims of a file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from adapters.formats import Document, InputFile, Limits, ReadOptions, Refusal, Remark, read_file
from adapters.formats.source import Item
from adapters.ledger import Store
from adapters.ledger.inbox import Admission
from policy.errors import UsageError
from policy.results.result import Failure
from tasks.submit.claims import submit

_BATCH = 100


@dataclass(frozen=True, slots=True)
class Sent:
    claim_id: str
    outcome: Admission
    source: str


@dataclass(frozen=True, slots=True)
class Upload:
    sent: list[Sent]
    refused: list[Failure]
    remarks: list[Remark]


def send(
    store: Store, items: Iterable[Document | Failure], limits: Limits, *, sender: str | None = None
) -> Iterator[Sent | Failure]:
    """Submit in batches. A failure keeps its place among the claims."""
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        payloads = (each.payload for each in batch if isinstance(each, Document))
        receipts = iter(submit(store, payloads, limits, sender=sender))
        for each in batch:
            if isinstance(each, Failure):
                yield each
            else:
                receipt = next(receipts)
                yield Sent(receipt.claim_id, receipt.outcome, each.place)


def read_upload(file: InputFile, options: ReadOptions) -> list[Item]:
    """Raises `CheckError` if the file as a whole cannot be read, so that none of it is sent."""
    _require_preset(options.mapping)
    return list(read_file(file, options))


def submit_items(
    store: Store, items: Sequence[Item], limits: Limits, *, sender: str | None = None
) -> Upload:
    documents = (each for each in items if isinstance(each, Document))
    sent = send(store, documents, limits, sender=sender)
    return Upload(
        sent=[each for each in sent if isinstance(each, Sent)],
        refused=[Failure.of(x.error, x.claim_id) for x in items if isinstance(x, Refusal)],
        remarks=[each for each in items if isinstance(each, Remark)],
    )


def _require_preset(mapping: str | None) -> None:
    """Any other name would be opened as a path on the server."""
    from adapters.formats.tables.mappings import presets

    if mapping is not None and mapping.casefold() not in presets():
        raise UsageError(f"mapping: the presets are {', '.join(presets())}")
