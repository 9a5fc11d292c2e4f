import pytest

from adapters.documents import DocumentLimits
from adapters.documents.ingest import ingest


@pytest.fixture
def read():
    """In this process, which is quicker. `test_reading.py` goes through the child."""

    def read(content, name="letter.txt", **limits):
        content = content.encode() if isinstance(content, str) else content
        return ingest(name, content, DocumentLimits(**limits))

    return read
