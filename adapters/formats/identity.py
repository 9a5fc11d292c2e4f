"""A payload's claim id and digest, read before it is known to be a valid claim."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import JsonValue, TypeAdapter, ValidationError

from adapters.formats.encoding import decode, encoding_of
from adapters.formats.limits import Limits
from adapters.formats.text import parse_text_claim, peek_header
from adapters.parsing.strict_json import load_json, looks_like_json
from policy.audit.history import Version, invalid_version, version_of
from policy.claims.claim import Claim, Metadata
from policy.errors import CheckError
from policy.fields import Name, WholeNumber

T = TypeVar("T")

_CLAIM: TypeAdapter[Claim] = TypeAdapter(Claim)
_NAME: TypeAdapter[str] = TypeAdapter(Name)
_VERSION: TypeAdapter[int] = TypeAdapter(WholeNumber)
_METADATA: TypeAdapter[dict[str, JsonValue]] = TypeAdapter(Metadata)

_OPENING_BYTES = 8192
# Further in, a "claim_id" could belong to the metadata, and would replace another claim.
_LEADING_ID = re.compile(r'\s*\{\s*"claim_id"\s*:\s*("(?:[^"\\]|\\.)*"|-?[0-9]+(?=\s*[,}]))')
_CLAIMANT = re.compile(r'"claimant"\s*:\s*("(?:[^"\\]|\\.)*")')


@dataclass(frozen=True, slots=True)
class Identity:
    claim_id: str | None
    digest: str
    """Equal for payloads that differ only in key order and spacing."""
    source_version: int | None = None
    engagement_id: str | None = None
    client: str | None = None
    metadata: dict[str, JsonValue] = field(default_factory=dict)
    version: Version | None = field(default=None, compare=False, repr=False)
    """What the history keeps of it, if anything."""


def identify(payload: bytes, limits: Limits) -> Identity:
    """Name a payload, valid or not. Never raises."""
    try:
        limits.enforce("max_claim_bytes", len(payload))
        fields, content = _fields_and_content(decode(payload), limits)
    except CheckError:
        fields, content = _fields_of_unreadable(payload), payload
    source_version = _if_valid(_VERSION, fields.get("source_version"))
    return Identity(
        claim_id=_if_valid(_NAME, fields.get("claim_id")),
        digest=hashlib.sha256(content).hexdigest(),
        source_version=source_version,
        engagement_id=_if_valid(_NAME, fields.get("engagement_id")),
        client=_if_valid(_NAME, fields.get("client")),
        metadata=_if_valid(_METADATA, fields.get("metadata")) or {},
        version=_version(fields, limits) or invalid_version(source_version),
    )


def claimant_of(payload: bytes, limits: Limits) -> str | None:
    """The claimant that a payload states, valid or not. Never raises."""
    try:
        stated = _fields_and_content(decode(payload), limits)[0].get("claimant")
    except CheckError:
        stated = _fields_of_unreadable(payload).get("claimant")
        if found := _CLAIMANT.search(payload.decode(encoding_of(payload), errors="replace")):
            with suppress(CheckError):
                stated = load_json(found[1])
    return str(stated) if stated else None


def _version(fields: Mapping[str, Any], limits: Limits) -> Version | None:
    lines = fields.get("lines")
    if not isinstance(lines, list | tuple) or len(lines) > limits.max_lines:
        return None
    # Terms are slow to validate, and the history needs them only in place of an engagement's id.
    is_named = _if_valid(_NAME, fields.get("engagement_id"))
    claim = _if_valid(_CLAIM, {**fields, "engagement": None} if is_named else fields)
    return version_of(claim) if claim else None


def _fields_and_content(text: str, limits: Limits) -> tuple[Mapping[str, Any], bytes]:
    if looks_like_json(text):
        data = load_json(text)
        content = json.dumps(data, sort_keys=True, default=lambda number: {"": str(number)})
        return data if isinstance(data, dict) else {}, content.encode()
    # Spacing may be all that is wrong with a text claim, so it is set aside only in a valid one.
    claim = parse_text_claim(text, limits)
    return dict(claim), " ".join(text.split()).encode()


def _fields_of_unreadable(payload: bytes) -> Mapping[str, Any]:
    opening = payload[:_OPENING_BYTES].decode(encoding_of(payload), errors="replace")
    if not looks_like_json(opening):
        return peek_header(opening)
    if found := _LEADING_ID.match(opening):
        with suppress(CheckError):
            return {"claim_id": load_json(found[1])}
    return {}


def _if_valid(adapter: TypeAdapter[T], value: object) -> T | None:
    if value is None:
        return None
    try:
        return adapter.validate_python(value)
    except ValidationError:
        return None
