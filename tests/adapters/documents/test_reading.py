"""Whole files through the real child process, and those that are refused."""

import io
from hashlib import sha256

import pypdfium2 as pdfium
import pytest
from PIL import Image

from adapters.documents import DocumentLimits, page_image, read_document
from adapters.documents.decoding.pages import Pages, UnreadableError
from adapters.documents.decoding.rows import PrintedWord
from adapters.documents.layout.sheets import read_pages
from policy.errors import CheckError
from tests.support.document_files import column, typeset, word_file, word_paragraph

PAGE = column("A room in any city may cost no more than\n$140 a night. Keep the bill.")
LETTER = typeset(PAGE)
SENTENCES = ["A room in any city may cost no more than $140 a night.", "Keep the bill."]


def test_the_child_gives_the_whole_document(read):
    document = read_document("letter.pdf", LETTER, DocumentLimits())
    assert document == read(LETTER, "letter.pdf")
    assert [x.text for x in document.passages] == SENTENCES
    assert document.sha256 == sha256(LETTER).hexdigest()


def test_a_page_is_drawn_for_the_board():
    picture = Image.open(io.BytesIO(page_image(LETTER, 1, DocumentLimits())))
    assert picture.format == "PNG"
    assert picture.width / picture.height == pytest.approx(210 / 297, abs=0.01)
    with pytest.raises(CheckError, match="no page 2"):
        page_image(LETTER, 2, DocumentLimits())


@pytest.mark.parametrize(
    ("content", "limits", "cause"),
    [
        (typeset(PAGE, password="invented"), {}, "needs a password"),
        (LETTER, {"max_bytes": 500}, "over the limit of"),
        (LETTER, {"max_seconds": 0.001}, "took over 0.001 seconds"),
        (b"<html>" + b"<div>" * 1500 + b"Walk.", {}, "nested too deeply"),
    ],
    ids=["password", "size", "time", "nesting"],
)
def test_a_refusal_names_the_file_and_the_cause(content, limits, cause):
    with pytest.raises(CheckError, match=rf"^letter\.pdf: .*{cause}"):
        read_document("letter.pdf", content, DocumentLimits(**limits))


REFUSED = {
    "PDF is damaged": ("a.pdf", LETTER[:200], {}),
    "not a PDF file": ("a.pdf", b"Access denied", {}),
    "no text": ("a.pdf", typeset([]), {}),
    "no text was found": ("a.html", b"", {}),
    "3 pages, and the limit is 2": ("a.pdf", typeset(PAGE, PAGE, PAGE), {"max_pages": 2}),
    "old Office file": ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(100), {}),
    "DOCX file is damaged": ("a.docx", word_file(word_paragraph("Keep bills."))[:-30], {}),
    "unpacks to 3 MB": ("a.docx", word_file(" " * 3_000_000), {"max_unpacked_bytes": 10**6}),
    "not PDF, DOCX": ("a.bin", bytes(range(256)), {}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_says_why(read, cause):
    name, content, limits = REFUSED[cause]
    with pytest.raises(UnreadableError, match=cause):
        read(content, name, **limits)


def test_a_document_that_is_cut_says_where(read):
    document = read(
        typeset(column("Keep the bills."), column("Book early."), column("Walk.")),
        max_characters=20,
    )
    assert [x.text for x in document.passages] == ["Keep the bills."]
    assert '"Book early." on page 2' in document.remarks[0]
    assert (document.pages, document.pages_read) == (3, 1)


def test_pages_that_cannot_be_read_are_named_and_the_rest_are_kept():
    def words_on(index):
        if index in {1, 2, 4}:
            raise UnreadableError("the PDF is damaged")
        return [PrintedWord("Walk.", 0, 30, 10, 10)]

    contents = read_pages(Pages(5, words_on), DocumentLimits())
    assert contents.remarks == ("pages 2 to 3, 5 could not be read: the PDF is damaged",)
    assert [block.page for block in contents.blocks] == [1, 4]


@pytest.mark.heavy
@pytest.mark.parametrize(("kind", "turn"), [("PDF", 0), ("PNG", 90)])
def test_a_scan_is_read_by_ocr(kind, turn):
    picture = pdfium.PdfDocument(LETTER)[0].render(scale=3, grayscale=True).to_pil()
    picture, file = picture.crop((100, 350, 900, 850)).rotate(turn, expand=True), io.BytesIO()
    picture.save(file, kind)
    document = read_document("scan", file.getvalue(), DocumentLimits())
    assert [x.text for x in document.passages] == SENTENCES
    assert "OCR read page 1" in document.remarks[0]
    left, top, *_ = picture.point(lambda grey: grey < 128).getbbox()
    box = document.passages[0].boxes[0]
    assert (box.left, box.top) == pytest.approx(
        (left / picture.width, top / picture.height), abs=0.03
    )
