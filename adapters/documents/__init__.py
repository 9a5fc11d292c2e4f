"""Documents: from a file of any kind to passages that can be quoted."""

from adapters.documents.limits import DocumentLimits
from adapters.documents.reading import page_image, read_document

__all__ = ["DocumentLimits", "page_image", "read_document"]
