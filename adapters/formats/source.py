"""What every format is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from adapters.formats.limits import Limits
from policy.errors import CheckError


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file from disk, standard input or an upload. Its name is only for showing."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """What a file cannot say for itself. Each has a command-line option of the same name."""

    limits: Limits = Limits()
    columns: Mapping[str, str] = field(default_factory=dict)
    """`--column FIELD=HEADING`: our name for a column, and the file's."""
    mapping: str | None = None
    """A preset's name, or the path of a saved mapping file."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    engagement: str | None = None
    """The engagement of converted claims that name none."""


@dataclass(frozen=True, slots=True)
class Document:
    """One claim as a native payload, not yet parsed. A bad one fails later, alone."""

    place: str
    payload: bytes


@dataclass(frozen=True, slots=True)
class Refusal:
    """A claim that could not be converted. A claim is never checked without one of its rows."""

    claim_id: str
    error: CheckError


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that was passed over on purpose, such as a total row, and why."""

    place: str
    message: str


Item = Document | Refusal | Remark


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    recognises: Callable[[InputFile], bool]
    """Looks at the start of the content, cheaply. Never raises."""
    read: Callable[[InputFile, ReadOptions], Iterator[Item]]
    """Raises `CheckError` if the file as a whole cannot be read."""
