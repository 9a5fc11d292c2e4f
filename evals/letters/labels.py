"""Sets of documents, each in a folder with the `labels.json` that says what they state."""

import datetime as dt
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError, model_validator

from policy.errors import ExpenseCheckError

LABELS_FILE = "labels.json"
_SOURCE_FILE = "source.json"
_SEALED_SETS = 5

StatedClaim = dict[str, JsonValue]


class LabelsError(ExpenseCheckError):
    """A set's labels cannot be read."""


class _Labelled(BaseModel):
    model_config = ConfigDict(frozen=True)


class LabelledTerm(_Labelled):
    """A statement that limits expenses, perhaps with a claim on each side of it."""

    id: str
    kind: str
    document: str
    quote: str
    value: Decimal | None = None
    """In the document's own unit."""
    sound: StatedClaim | None = None
    breach: StatedClaim | None = None
    at_issue: Decimal | None = None
    """By how much `breach` passes a cap."""

    @model_validator(mode="after")
    def _pair_is_whole(self) -> Self:
        if (self.sound is None) != (self.breach is None):
            raise ValueError(f"{self.id} has only one of sound and breach")
        return self


class Distractor(_Labelled):
    """A number that is not an expense term."""

    document: str
    quote: str
    value: Decimal | None = None


class LabelledEngagement(_Labelled):
    engagement_id: str
    matter: str
    start: dt.date
    end: dt.date


class ClerkQuestion(_Labelled):
    question: str
    quote: str | None
    """None if the documents do not answer it."""


class LetterLabels(_Labelled):
    documents: tuple[str, ...]
    currency: str
    terms: tuple[LabelledTerm, ...]
    distractors: tuple[Distractor, ...] = ()
    missing: tuple[str, ...] = ()
    """Documents that the text relies on, and that are not in the set."""
    engagement: LabelledEngagement | None = None
    strays: tuple[str, ...] = ()
    """Files of another engagement."""
    questions: tuple[ClerkQuestion, ...] = ()


@dataclass(frozen=True, slots=True)
class LetterSet:
    folder: Path
    labels: LetterLabels

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def documents(self) -> list[Path]:
        return [self.folder / name for name in self.labels.documents]


def read_sets(folder: Path, *, only_sealed: bool | None = None) -> list[LetterSet]:
    """The set in a folder, or all those below it. False leaves the sealed real sets unopened."""
    files = sorted(folder.resolve().rglob(LABELS_FILE))
    if not files:
        raise LabelsError(f"{folder} holds no {LABELS_FILE}")
    files = [file for file in files if only_sealed in (None, _is_sealed(file.parent))]
    if not files:
        raise LabelsError(f"{folder} holds {'no' if only_sealed else 'only'} sealed real sets")
    return [LetterSet(file.parent, _labels(file)) for file in files]


def _is_sealed(folder: Path) -> bool:
    """A real set is one that gives its source."""
    return folder.name in sealed(x.parent.name for x in folder.parent.glob(f"*/{_SOURCE_FILE}"))


def _labels(file: Path) -> LetterLabels:
    try:
        return LetterLabels.model_validate_json(file.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise LabelsError(f"{file}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def sealed(real_names: Iterable[str]) -> list[str]:
    """The real sets that nothing which drafts terms is tuned on.

    They are the first five by the SHA-256 of the name, so that nobody chose them. Their wording
    stays out of code, tests and docs.
    """
    by_hash = sorted(real_names, key=lambda name: hashlib.sha256(name.encode()).hexdigest())
    return by_hash[:_SEALED_SETS]
