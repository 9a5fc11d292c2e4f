"""A payload's claim id and digest, read before it is known to be a valid claim."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import JsonValue, TypeAdapter, ValidationError

from adapters.formats.claims import claim_from_json
from adapters.formats.encoding import decode, encoding_of
from adapters.formats.limits import Limits
from adapters.formats.parsed import PARSED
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

_in_order = json.JSONEncoder(sort_keys=True, default=lambda number: {"": str(number)}).encode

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


def identify(payload: bytes, limits: Limits, *, to_check: bool = False) -> Identity:
    """Name a payload, valid or not. Never raises.

    With `to_check`, this process is likely to check it soon, and keeps the parsed claim for that.
    """
    try:
        limits.enforce("max_claim_bytes", len(payload))
        fields, content, claim = _read(decode(payload), limits)
    except CheckError:
        fields, content, claim = _fields_of_unreadable(payload), payload, None
    if claim and to_check:
        PARSED.keep(payload, limits, claim)
    version = version_of(claim) if claim else _version_of_faulty(fields, limits)
    source_version = _if_valid(_VERSION, fields.get("source_version"))
    return Identity(
        claim_id=_if_valid(_NAME, fields.get("claim_id")),
        digest=hashlib.sha256(content).hexdigest(),
        source_version=source_version,
        engagement_id=_if_valid(_NAME, fields.get("engagement_id")),
        client=_if_valid(_NAME, fields.get("client")),
        metadata=_if_valid(_METADATA, fields.get("metadata")) or {},
        version=version or invalid_version(source_version),
    )


def claimant_of(payload: bytes, limits: Limits) -> str | None:
    """The claimant that a payload states, valid or not. Never raises."""
    try:
        stated = _read(decode(payload), limits)[0].get("claimant")
    except CheckError:
        stated = _fields_of_unreadable(payload).get("claimant")
        if found := _CLAIMANT.search(payload.decode(encoding_of(payload), errors="replace")):
            with suppress(CheckError):
                stated = load_json(found[1])
    return str(stated) if stated else None


def _version_of_faulty(fields: Mapping[str, Any], limits: Limits) -> Version | None:
    """The fault may be in a part that the history does not need."""
    lines = fields.get("lines")
    if not isinstance(lines, list | tuple) or len(lines) > limits.max_lines:
        return None
    # It needs terms only in place of an engagement's id.
    is_named = _if_valid(_NAME, fields.get("engagement_id"))
    claim = _if_valid(_CLAIM, {**fields, "engagement": None} if is_named else fields)
    return version_of(claim) if claim else None


def _read(text: str, limits: Limits) -> tuple[Mapping[str, Any], bytes, Claim | None]:
    """Its fields, the content to digest, and the claim if it is valid."""
    if looks_like_json(text):
        data = load_json(text)
        content = _in_order(data).encode()
        try:
            return data, content, claim_from_json(data, text, limits)
        except CheckError:
            return data if isinstance(data, dict) else {}, content, None
    # Spacing may be all that is wrong with a text claim, so it is set aside only in a valid one.
    claim = parse_text_claim(text, limits)
    return dict(claim), " ".join(text.split()).encode(), claim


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
