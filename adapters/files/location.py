"""Reading `FILES_URL`. No message repeats it, since it may hold a secret."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from policy.errors import UsageError

if TYPE_CHECKING:
    from obstore.store import S3Config

_FORMS = "a folder's path, or a URL like s3://KEY:SECRET@bucket/prefix?endpoint=https://host"


@dataclass(frozen=True, slots=True)
class Bucket:
    name: str
    prefix: str
    config: "S3Config" = field(repr=False)

    def __str__(self) -> str:
        return f"s3://{self.name}/{self.prefix}"


def locate(url: str) -> Path | Bucket:
    if "://" not in url:
        return Path(url).expanduser().absolute()
    try:
        parts = urlsplit(url)
    except ValueError:
        raise _refusal(f"must be {_FORMS}") from None
    if parts.scheme == "file" and not parts.netloc and parts.path:
        return Path(unquote(parts.path))
    if parts.scheme == "s3" and parts.hostname:
        return _bucket(parts)
    raise _refusal(f"must be {_FORMS}")


def _bucket(parts: SplitResult) -> Bucket:
    name = parts.netloc.rpartition("@")[2]
    if "@" in parts.path + parts.query + parts.fragment:
        raise _refusal("has a secret that needs escaping: write / as %2F, ? as %3F and # as %23")
    config = dict(parse_qsl(parts.query))
    if ":" in name or not config.keys() <= {"endpoint", "region"}:
        raise _refusal("takes a bucket's name, then only the options endpoint and region")
    if not config.get("endpoint", "https://").startswith(("http://", "https://")):
        raise _refusal("has an endpoint that does not start with https:// or http://")
    # Given no key, the library would go looking for one on the network.
    key = unquote(parts.username or "") or os.environ.get("AWS_ACCESS_KEY_ID")
    secret = unquote(parts.password or "") or os.environ.get("AWS_SECRET_ACCESS_KEY")
    if not (key and secret):
        raise _refusal(
            "has no key: write s3://KEY:SECRET@bucket, or set AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY"
        )
    config |= {"access_key_id": key, "secret_access_key": secret}
    return Bucket(name, unquote(parts.path).strip("/"), cast("S3Config", config))


def _refusal(fault: str) -> UsageError:
    return UsageError(f"EXPENSECHECK_FILES_URL {fault}")
