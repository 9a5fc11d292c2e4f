"""Whole files, through the real child process."""

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont

from adapters.receipts import ReceiptLimits, media_type, read_receipt
from adapters.receipts.document import read_rows
from adapters.receipts.parsing import parse

BILL = [
    ("Corner Kitchen", ""),
    ("Date 14 March 2026", ""),
    ("Soup of the day", "20.00"),
    ("Grilled fish", "30.00"),
    ("Subtotal", "50.00"),
    ("Sales tax", "4.00"),
    ("Total", "$54.00"),
]


def text_pdf(*pages, password=None, degrees=0):
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    for rows in pages:
        pdf.add_page()
        with pdf.rotation(degrees, 105, 148):
            # Column by column, so that only their places tie amounts to labels.
            for column, left in enumerate((60, 130)):
                for index, row in enumerate(rows):
                    pdf.text(left, 100 + 6 * index, row[column])
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    return bytes(pdf.output())


def picture(degrees=0):
    paper = Image.new("L", (520, 340), 235)
    draw, font = ImageDraw.Draw(paper), ImageFont.load_default(22)
    for index, (label, amount) in enumerate(BILL):
        draw.text((20, 30 + 40 * index), label, fill=40, font=font)
        draw.text((500, 30 + 40 * index), amount, fill=40, font=font, anchor="ra")
    return paper.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=120)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def read(content, **limits):
    return read_receipt(content, ReceiptLimits(**limits))


def figures(receipt):
    printed = (receipt.subtotal, receipt.tax, receipt.total, receipt.date)
    return [each and str(each.value) for each in printed]


FIGURES = ["50.00", "4.00", "54.00", "2026-03-14"]


@pytest.fixture
def shadow(tmp_path, monkeypatch):
    """Put a module of the test's in the place of a library, for the child process."""
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name, source: (tmp_path / f"{name}.py").write_text(source)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_picture_is_known_by_its_signature(kind):
    assert media_type(saved(picture(), kind)) == f"image/{kind.lower()}"


@pytest.mark.parametrize(
    ("content", "kind"),
    [(b"", None), (b"RIFF1234WAVEfmt ", None), (b"\xef\xbb\xbf\n%PDF-1.4", "application/pdf")],
)
def test_a_sound_is_no_picture_and_a_pdf_may_start_late(content, kind):
    assert media_type(content) == kind


def test_a_text_layer_is_read_whichever_way_it_runs_and_from_many_threads():
    files = [text_pdf(BILL, degrees=degrees) for degrees in (0, 90, 180, 270)]
    with ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(read, files))
    assert [figures(each) for each in receipts] == [FIGURES] * 4
    assert {(each.read_by, each.remark) for each in receipts} == {("text", None)}


@pytest.mark.parametrize(
    ("content", "limits", "remark", "may_change"),
    [
        (b"", {}, "it is not a PDF, PNG, JPEG, HEIC, TIFF or WebP file", False),
        (b"<html>%PDF-1.4", {}, "it is not a PDF, PNG, JPEG, HEIC, TIFF or WebP file", False),
        (text_pdf(BILL)[:200], {}, "the PDF is damaged", False),
        (text_pdf(BILL, password="x"), {}, "the PDF needs a password", False),
        (text_pdf([]), {}, "no text was found in it", False),
        (text_pdf(BILL[:1]), {}, "no total or date could be read from it", False),
        (saved(picture(), "PNG")[:900], {}, "the picture is damaged", False),
        (text_pdf(BILL), {"max_receipt_bytes": 100}, "it is over 100 bytes", True),
        (text_pdf(BILL), {"max_receipt_seconds": 0.001}, "took over 0.001 seconds", True),
        (saved(picture(), "PNG"), {"max_receipt_pixels": 176_799}, "520 × 340 pixels", True),
        (saved(picture(), "PDF"), {"max_receipt_pixels": 176_799}, "520 × 340 pixels", True),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_unread_receipt_says_why(content, limits, remark, may_change):
    receipt = read(content, **limits)
    assert remark in receipt.remark
    assert (receipt.read_by, receipt.total, receipt.may_change) == (None, None, may_change)


def test_a_page_limit_is_stated_when_it_cuts():
    content = text_pdf(BILL[:4], BILL[4:])
    whole, cut = read(content, max_receipt_pages=2), read(content, max_receipt_pages=1)
    assert (whole.remark, whole.total.page) == (None, 2)
    assert (cut.remark, cut.may_change) == ("it has 2 pages, and the limit is 1", True)
    assert (cut.read_by, cut.total) == ("text", None)


@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_without_the_extra_a_scan_says_how_to_install_it(shadow, kind):
    shadow("cv2", "raise ImportError")
    receipt = read(saved(picture(), kind))
    assert "pip install '.[ocr]'" in receipt.remark
    assert receipt.may_change


def test_a_decoder_that_wants_too_much_memory_is_stopped(shadow):
    shadow("pypdfium2", "import mmap; mmap.mmap(-1, 2**32, flags=mmap.MAP_PRIVATE)\n" + _REPORT)
    receipt = read(text_pdf(BILL))
    assert "stopped early" in receipt.remark
    assert receipt.may_change


_REPORT = """
import os
from adapters.documents.decoding.pages import UnreadableError
raise UnreadableError(f"sees {sorted(os.environ)}")
"""


def test_a_decoder_is_not_given_the_environment(shadow, monkeypatch):
    monkeypatch.setenv("EXPENSECHECK_API_KEY", "invented")
    shadow("pypdfium2", _REPORT)
    remark = read(text_pdf(BILL)).remark
    assert "PYTHONPATH" in remark
    assert "EXPENSECHECK" not in remark


_NAMES_ITS_PROCESS = """
import os, time
from adapters.documents.decoding.pages import UnreadableError
raw = PdfPage = PdfObject = PdfBitmap = None
class PdfiumError(Exception): pass
def PdfDocument(content):
    print("a library's chatter", flush=True)
    if b"crash" in content: os._exit(1)
    if b"stall" in content: time.sleep(600)
    raise UnreadableError(str(os.getpid()))
"""


@pytest.mark.parametrize(
    ("fault", "remark"),
    [(b"crash", "stopped early"), pytest.param(b"stall", "took over", marks=pytest.mark.heavy)],
)
def test_a_process_is_kept_until_a_file_ends_it(shadow, fault, remark):
    shadow("pypdfium2", _NAMES_ITS_PROCESS)
    first, second, failed, third = (
        read(b"%PDF-1.4 " + each, max_receipt_seconds=8).remark for each in (b"", b"", fault, b"")
    )
    assert remark in failed
    assert int(first) == int(second) != int(third)


@pytest.mark.parametrize(
    ("brands", "kind"),
    [(b"heix....mif1", "image/heic"), (b"mif1....mif1heic", "image/heic"), (b"mp42....isom", None)],
)
def test_heic_is_known_by_any_of_its_brands(brands, kind):
    assert media_type(b"\0\0\0\x18ftyp" + brands) == kind


@pytest.mark.heavy
def test_a_heic_photo_is_read_unless_it_is_damaged():
    photo = Path(__file__).with_name("bill.heic").read_bytes()
    assert figures(read(photo)) == FIGURES
    assert read(photo[:2000]).remark == "the picture is damaged"


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("kind", "degrees"),
    [("PNG", 0), ("JPEG", 7), ("WEBP", 93), ("TIFF", 178), ("PNG", 270), ("PDF", -4)],
)
def test_ocr_reads_a_page_at_any_angle(kind, degrees):
    receipt = read(saved(picture(degrees), kind))
    assert (receipt.read_by, figures(receipt)) == ("ocr", FIGURES)


@pytest.mark.heavy
def test_ocr_reads_dark_ink_on_a_transparent_ground():
    ink = Image.new("LA", picture().size)
    ink.putalpha(picture().point(lambda grey: 235 - grey))
    assert figures(read(saved(ink, "PNG"))) == FIGURES


@pytest.mark.heavy
def test_a_scanned_page_may_follow_a_page_of_text():
    document, file = pdfium.PdfDocument(text_pdf([("Enclosed: a bill", "")])), io.BytesIO()
    document.import_pages(pdfium.PdfDocument(saved(picture(), "PDF")))
    document.save(file)
    assert read(file.getvalue()).total.page == 2


@pytest.mark.heavy
def test_ocr_opens_no_connection(shadow):
    hook = "lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(1)"
    shadow("sitecustomize", f"import os, sys; sys.addaudithook({hook})")
    assert figures(read(saved(picture(), "PNG"))) == FIGURES


@pytest.mark.heavy
@pytest.mark.parametrize("size", [(1, 1), (4000, 3), (600, 600)])
def test_a_blank_picture_is_unread(size):
    assert read(saved(Image.new("L", size, 255), "PNG")).remark == "no text was found in it"


@pytest.mark.heavy
def test_a_scan_too_faded_for_a_quick_search_is_read_closely():
    faded = saved(picture().point(lambda grey: 227 + grey // 40), "PNG")
    quickly_read, _ = read_rows(faded, ReceiptLimits())
    assert not parse(quickly_read).total
    assert figures(read(faded)) == FIGURES
