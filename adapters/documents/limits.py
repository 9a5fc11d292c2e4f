"""How much one of a client's documents may cost to read."""

from dataclasses import dataclass

from adapters.documents.decoding.pages import PixelLimit


@dataclass(frozen=True, slots=True)
class DocumentLimits(PixelLimit):
    max_bytes: int = 50_000_000
    max_pages: int = 300
    max_characters: int = 1_500_000
    """About 300 full pages, for formats that have no pages."""
    max_unpacked_bytes: int = 100_000_000
    """For a DOCX file, which is a ZIP archive."""
    max_pixels: int = 50_000_000
    max_seconds: float = 600
    """Only OCR takes so long. It stops in time, and the pages that it has read are kept."""
