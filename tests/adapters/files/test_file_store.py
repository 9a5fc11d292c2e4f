"""The file store, on a folder and on a real S3-compatible server."""

import hashlib

import pytest

from adapters.files import FilesError, FileStore
from adapters.files.location import locate
from policy.errors import UsageError
from tests.support.bucket import KEY, bucket_url

CONTENT = bytes(range(256)) * 24_000
DIGEST = hashlib.sha256(CONTENT).hexdigest()


def test_a_file_is_found_by_its_content_until_it_is_deleted(files_url):
    files = FileStore(files_url, "receipts")
    assert files.get(DIGEST) is None
    assert [files.put(CONTENT), files.put(CONTENT)] == [DIGEST, DIGEST]
    assert FileStore(files_url, "receipts").get(DIGEST) == CONTENT

    files.delete([DIGEST, DIGEST, "0" * 64])
    assert files.get(DIGEST) is None


def test_kinds_of_file_are_kept_apart(files_url):
    letters, receipts = FileStore(files_url, "letters"), FileStore(files_url, "receipts")
    digest = letters.put(b"Dear client")
    receipts.delete([digest])

    assert receipts.get(digest) is None
    assert receipts.get(f"../letters/{digest[:2]}/{digest}") is None
    assert letters.get(digest) == b"Dear client"


def test_a_damaged_file_is_not_passed_off_as_whole(tmp_path):
    files = FileStore((tmp_path / "our files").as_uri(), "receipts")
    digest = files.put(b"whole")
    (tmp_path / "our files/receipts" / digest[:2] / digest).write_bytes(b"who")

    with pytest.raises(FilesError, match="damaged"):
        files.get(digest)
    assert files.get(files.put(b"whole")) == b"whole"
    assert (tmp_path / "our files").stat().st_mode & 0o077 == 0


@pytest.mark.heavy
def test_a_wrong_secret_is_reported_without_the_key(s3_endpoint):
    files = FileStore(bucket_url(s3_endpoint, secret="hunter2"), "receipts")
    for use in (lambda: files.put(b"x"), lambda: files.get(DIGEST), lambda: files.delete([DIGEST])):
        with pytest.raises(FilesError, match="s3://records/ are not available") as raised:
            use()
        assert KEY not in str(raised.value)
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://me:hunter2@records", "must be a folder"),
        ("file://relative/folder", "must be a folder"),
        ("s3://records", "has no key"),
        ("s3://me:hunter2/x@records", "needs escaping"),
        ("s3://me:hunter2@localhost:9000/records", "a bucket's name"),
        ("s3://me:hunter2@records?endpiont=x", "only the options"),
        ("s3://me:hunter2@records?endpoint=localhost", "does not start with"),
    ],
)
def test_a_wrong_url_names_its_fault_and_not_its_secret(url, cause):
    with pytest.raises(UsageError, match=cause) as raised:
        locate(url)
    assert "hunter2" not in str(raised.value)
