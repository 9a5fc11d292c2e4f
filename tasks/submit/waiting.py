"""An upload that waits while its sender looks it over, changes how it is read, and confirms it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import zip_longest
from typing import Literal, Self

from pydantic import Field

from adapters.formats import InputFile, Limits, ReadOptions
from adapters.formats.outline import outline_tables, vendor_of
from adapters.formats.source import Mend
from adapters.ledger import Store
from adapters.receipts import media_type
from adapters.receipts.attaching import Attacher
from policy.errors import UsageError
from policy.fields import Frozen
from tasks.submit.plan import Planner
from tasks.submit.preview import FilePreview, preview, without_keeping
from tasks.submit.uploads import (
    FileReport,
    ReceiptsReport,
    read_together,
    require_preset,
    send_files_read,
)

# All the uploads that wait may together be as large as this many of the largest.
_LARGEST_UPLOADS = 2


class FileChoices(Frozen):
    """How one file is read. None leaves the matter to the file."""

    name: str
    engagement: str | None = None
    mapping: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    sheet: str | None = None
    encoding: str | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    mends: dict[str, Mend] = Field(default_factory=dict)
    remembered: dict[str, str] = Field(default_factory=dict)
    """The columns that it began with, from an earlier file with the same headings."""
    vendor: str | None = None
    """The system whose export it is, if it is no spreadsheet."""

    def read_options(self, limits: Limits) -> ReadOptions:
        require_preset(self.mapping)
        stated = {key: value for key, value in self if key not in ("name", "remembered", "vendor")}
        return ReadOptions(limits=limits, **stated)


class UploadChoices(Frozen):
    sender: str
    files: list[FileChoices]
    corrections: bool | None = None


@dataclass(frozen=True, slots=True)
class UploadPreview:
    files: dict[int, FilePreview]
    """By position in the upload. Receipts have none."""
    receipts: ReceiptsReport

    @property
    def digest(self) -> str:
        return sha256("".join(each.digest for each in self.files.values()).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class WaitingUpload:
    store: Store
    attacher: Attacher
    id: str
    contents: Sequence[bytes]
    choices: UploadChoices

    @classmethod
    def open(cls, store: Store, attacher: Attacher, upload_id: str, sender: str) -> Self | None:
        """None if it has expired, was confirmed or cancelled, or is another person's."""
        if kept := store.uploads.get(upload_id):
            choices = UploadChoices.model_validate_json(kept[1])
            if choices.sender == sender:
                return cls(store, attacher, upload_id, kept[0], choices)
        return None

    def mends_after(
        self, file: int, rows: Mapping[str, Sequence[str] | None], *, undone: Sequence[str], by: str
    ) -> dict[str, Mend]:
        """`rows` holds the cells typed for each place, or None to leave the row out."""
        mends = {x: mend for x, mend in self.choices.files[file].mends.items() if x not in rows}
        for table in outline_tables(*self._files()[file], rows) if rows else ():
            for place, cells in table.rows.items():
                if (typed := rows[place]) is None:
                    mends[place] = Mend(by)
                elif mended := _if_changed(cells, typed):
                    mends[place] = Mend(by, mended)
        return {place: mend for place, mend in mends.items() if place not in undone}

    def choose(self, choices: UploadChoices) -> Self:
        """Raises `UsageError`, and changes nothing, for a choice that cannot be used."""
        for file in choices.files:
            file.read_options(self.attacher.limits)
            if not all(mend.by for mend in file.mends.values()):
                raise UsageError("give your name, to be recorded with the rows that you change")
        self.store.uploads.choose(self.id, choices.model_dump_json())
        return replace(self, choices=choices)

    def preview(self) -> UploadPreview:
        read, receipts = read_together(self._files(), without_keeping(self.attacher))
        planner = self._planner()
        positions = (at for at, content in enumerate(self.contents) if not media_type(content))
        previews = (preview(planner, each) for each in read)
        return UploadPreview(dict(zip(positions, previews, strict=True)), receipts)

    def confirm(self) -> tuple[list[FileReport], ReceiptsReport]:
        read, receipts = read_together(self._files(), self.attacher)
        reports = send_files_read(self._planner(), read)
        for each in read:
            if not each.fault and (headings := _headings(each.file, each.options)):
                self.store.remembered_columns.set(headings, each.options.columns)
        self.cancel()
        return reports, receipts

    def cancel(self) -> None:
        self.store.uploads.drop(self.id)

    def _planner(self) -> Planner:
        corrections, by = self.choices.corrections, self.choices.sender
        return Planner(self.store, self.attacher.limits, corrections=corrections, by=by)

    def _files(self) -> list[tuple[InputFile, ReadOptions]]:
        return [
            (InputFile(each.name, content), each.read_options(self.attacher.limits))
            for each, content in zip(self.choices.files, self.contents, strict=True)
        ]


def begin_upload(store: Store, files: Sequence[InputFile], limits: Limits, sender: str) -> str:
    """The id of the waiting upload. Only remembered columns are chosen in advance."""
    contents, room = [file.content for file in files], store.room()
    replace(room, used=room.used + sum(map(len, contents))).require()

    def first_choices(file: InputFile) -> FileChoices:
        headings = _headings(file, ReadOptions(limits=limits))
        columns = store.remembered_columns.get(headings) if headings else {}
        return FileChoices(
            name=file.name, columns=columns, remembered=columns, vendor=vendor_of(file)
        )

    choices = UploadChoices(sender=sender, files=list(map(first_choices, files)))
    most_bytes = _LARGEST_UPLOADS * limits.max_file_bytes
    return store.uploads.add(contents, choices.model_dump_json(), most_bytes)


def _if_changed(cells: Sequence[str], typed: Sequence[str]) -> tuple[str, ...] | None:
    """A form loses a cell's line breaks, which is no change."""
    pairs = list(zip_longest(cells, typed, fillvalue=""))
    if all(was.split() == now.split() for was, now in pairs):
        return None
    return tuple(was if was.split() == now.split() else now for was, now in pairs)


def _headings(file: InputFile, options: ReadOptions) -> list[str]:
    """What columns are remembered by. One system's exports are alike, so its name stands in."""
    if media_type(file.content):
        return []
    if vendor := vendor_of(file):
        return [f"exported by {vendor}"]
    tables = outline_tables(file, options)
    return tables[0].headings if tables else []
