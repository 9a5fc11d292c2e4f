"""Submitting uploaded files of claims with their receipts, and saying what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from adapters.formats import Document, InputFile, Limits, ReadOptions, Refusal, Remark, read_file
from adapters.formats.source import Item
from adapters.ledger import Store
from adapters.ledger.inbox import Admission
from adapters.receipts import media_type
from adapters.receipts.attaching import Attacher
from adapters.receipts.files import UploadedReceipts
from policy.errors import CheckError, UsageError
from policy.results.result import Failure
from tasks.submit.claims import Delivery, Sent, send_together
from tasks.submit.files import ReadFile
from tasks.submit.plan import Planner


@dataclass(frozen=True, slots=True)
class Upload:
    sent: list[Sent]
    refused: list[Failure]
    remarks: list[Remark]


@dataclass(frozen=True, slots=True)
class FileReport:
    """What became of one file."""

    name: str
    fault: str | None = None
    """Why the file as a whole could not be read."""
    accepted: list[Sent] = field(default_factory=list)
    repeats: list[Sent] = field(default_factory=list)
    held: list[Sent] = field(default_factory=list)
    refused: list[Failure] = field(default_factory=list)
    passed_over: list[Remark] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ReceiptsReport:
    """What became of the PDFs and pictures. One left out of a claim is in that file's report."""

    stored: int = 0
    unmatched: Sequence[str] = ()


_NOT_TAKEN = {
    Admission.STALE: "a later source_version of {} is already here",
    Admission.FOREIGN: "the id {} belongs to another sender",
}


def upload_files(
    store: Store,
    files: Sequence[InputFile],
    options: ReadOptions,
    attacher: Attacher,
    *,
    corrections: bool | None = None,
) -> tuple[list[FileReport], ReceiptsReport]:
    read, receipts = read_together([(file, options) for file in files], attacher)
    return send_files_read(Planner(store, options.limits, corrections=corrections), read), receipts


def read_together(
    files: Sequence[tuple[InputFile, ReadOptions]], attacher: Attacher
) -> tuple[list[ReadFile], ReceiptsReport]:
    """Each PDF or picture is taken as a receipt, for the claims in the other files to name."""
    receipts = [file for file, _ in files if media_type(file.content)]
    read = [read_or_fault(file, options) for file, options in files if not media_type(file.content)]
    # Whether a file name is ambiguous depends on every claim that was sent.
    named = attacher.names(item for each in read for item in each.items)
    enclosed = UploadedReceipts(receipts, named, attacher.receipt_limits)
    attached = [replace(x, items=list(attacher.attach(x.items, enclosed.find))) for x in read]
    return attached, ReceiptsReport(len(enclosed.found), enclosed.unnamed())


def send_files_read(planner: Planner, files: Sequence[ReadFile]) -> list[FileReport]:
    uploads = _send(planner, [each.items for each in files])
    return [
        FileReport(each.file.name, each.fault) if each.fault else _report(each.file.name, upload)
        for each, upload in zip(files, uploads, strict=True)
    ]


def read_upload(file: InputFile, options: ReadOptions) -> list[Item]:
    """Raises `CheckError` if the file as a whole cannot be read, so that none of it is sent."""
    require_preset(options.mapping)
    return list(read_file(file, options))


def submit_items(
    store: Store,
    items: Sequence[Item],
    limits: Limits,
    *,
    sender: str | None = None,
    corrections: bool | None = None,
) -> Upload:
    [upload] = _send(Planner(store, limits, sender=sender, corrections=corrections), [items])
    return upload


def _send(planner: Planner, files: Sequence[Sequence[Item]]) -> list[Upload]:
    documents = [[each for each in items if isinstance(each, Document)] for items in files]
    return [
        Upload(
            sent=sent,
            refused=[Failure.of(x.error, x.claim_id) for x in items if isinstance(x, Refusal)],
            remarks=[planner.in_view_of_plan(x) for x in items if isinstance(x, Remark)],
        )
        for items, sent in zip(files, send_together(planner, documents, Delivery()), strict=True)
    ]


def read_or_fault(file: InputFile, options: ReadOptions) -> ReadFile:
    try:
        options.limits.enforce("max_file_bytes", len(file.content))
        return ReadFile(file, options, read_upload(file, options))
    except (CheckError, UsageError) as error:
        return ReadFile.faulty(file, options, error)


def _report(name: str, outcome: Upload) -> FileReport:
    not_taken = [
        Remark(each.source, _NOT_TAKEN[each.outcome].format(each.claim_id))
        for each in outcome.sent
        if each.outcome in _NOT_TAKEN
    ]
    return FileReport(
        name,
        accepted=[each for each in outcome.sent if each.outcome is Admission.ACCEPTED],
        repeats=[each for each in outcome.sent if each.outcome is Admission.DUPLICATE],
        held=[each for each in outcome.sent if each.outcome is Admission.HELD],
        refused=outcome.refused,
        passed_over=[*not_taken, *outcome.remarks],
    )


def require_preset(mapping: str | None) -> None:
    """Any other name would be opened as a path on the server."""
    from adapters.formats.tables.mappings import presets

    if mapping is not None and mapping.casefold() not in presets():
        raise UsageError(f"mapping: the presets are {', '.join(presets())}")
