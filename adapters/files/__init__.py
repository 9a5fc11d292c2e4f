"""Files by the SHA-256 of their content, in a folder or an S3-compatible bucket."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from adapters.archive.records import ArchiveError
from adapters.files.location import Bucket, locate

_DIGEST = re.compile(r"[0-9a-f]{64}")


class FilesError(ArchiveError):
    """The files cannot be used just now. They are part of the record, so work waits for them."""


class FileStore:
    """One kind of file, such as receipts. Nothing is opened until it is first used."""

    def __init__(self, url: str, kind: str) -> None:
        self.location = locate(url)
        self._kind = kind

    def put(self, content: bytes) -> str:
        """Returns its digest, once it would outlast a power cut."""
        digest = hashlib.sha256(content).hexdigest()
        with self._reaching() as objects:
            objects.put(self._name(digest), content, use_multipart=False)
            if isinstance(self.location, Path):
                _sync(self.location, self._name(digest))
        return digest

    def get(self, digest: str) -> bytes | None:
        if not _DIGEST.fullmatch(digest):
            return None
        with self._reaching() as objects:
            try:
                content = bytes(objects.get(self._name(digest)).bytes())
            except FileNotFoundError:
                return None
        if hashlib.sha256(content).hexdigest() != digest:
            raise FilesError(f"{self._name(digest)} in {self.location} is damaged: send it again")
        return content

    def digests(self) -> Iterator[str]:
        with self._reaching() as objects:
            for batch in objects.list(self._kind):
                names = (each["path"].rpartition("/")[2] for each in batch)
                yield from filter(_DIGEST.fullmatch, names)

    def delete(self, digests: Iterable[str]) -> None:
        """One that is not here is no fault."""
        with self._reaching() as objects:
            for digest in filter(_DIGEST.fullmatch, digests):
                with suppress(FileNotFoundError):
                    objects.delete(self._name(digest))

    def _name(self, digest: str) -> str:
        return f"{self._kind}/{digest[:2]}/{digest}"

    @contextmanager
    def _reaching(self) -> Iterator[LocalStore | S3Store]:
        try:
            yield self._objects
        except (BaseError, OSError) as error:
            # A bucket's reply can quote the key's id, and follows the first line or an XML tag.
            cause = re.split(r"[\n<]", str(error))[0].strip(": ")
            raise FilesError(f"the files at {self.location} are not available: {cause}") from None

    @cached_property
    def _objects(self) -> LocalStore | S3Store:
        if isinstance(self.location, Bucket):
            return _open_bucket(self.location)
        self.location.mkdir(mode=0o700, parents=True, exist_ok=True)
        return LocalStore(self.location)


def _open_bucket(bucket: Bucket) -> S3Store:
    return S3Store(
        bucket.name,
        prefix=bucket.prefix or None,
        config=bucket.config,
        client_options={"allow_http": bucket.config.get("endpoint", "").startswith("http://")},
        # The default is three minutes, and a person or a lease is waiting.
        retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
    )


def _sync(folder: Path, name: str) -> None:
    """obstore renames a file into place, but leaves it and its folders in the system's cache."""
    for part in (Path(name), *Path(name).parents):
        descriptor = os.open(folder / part, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
