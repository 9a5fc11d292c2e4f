"""PDF pages: margins, columns, tables, and where a passage is printed."""

import io

import pypdfium2 as pdfium
import pytest
from fpdf import FPDF

from tests.support.document_files import column, typeset


def texts(document):
    return [x.text for x in document.passages]


def test_a_sentence_runs_over_a_page_past_its_footer_and_header(read):
    def page(number, text):
        return [(20, 12, "Fenwick Trust, ref. FT-0931"), *column(text), (90, 285, f"Page {number}")]

    first = page(1, "A room in any city where the work is done may cost no more than")
    document = read(typeset(first, page(2, "$140 a night. Keep the bill.")))
    reference, room, bill = document.passages
    assert reference.text == "Fenwick Trust, ref. FT-0931"
    assert room.text.endswith("no more than $140 a night.")
    assert ([box.page for box in room.boxes], room.page, bill.page) == ([1, 2], 1, 2)


def test_a_header_that_adds_nothing_is_dropped(read):
    pages = ([(20, 12, "Ref FT-0931"), *column(x)] for x in ("This is FT-0931.", "Keep bills."))
    assert texts(read(typeset(*pages))) == ["This is FT-0931.", "Keep bills."]


def test_two_columns_are_read_one_after_the_other(read):
    left = (
        "Journeys by rail are booked in standard class\n"
        "and as early as the work allows. A taxi may be\n"
        "taken when no train runs, and its fare may not"
    )
    right = (
        "exceed $45 for each journey. Meals are paid\n"
        "only when the traveller is away overnight and\n"
        "has kept the itemised bill for each of them."
    )
    title = [(60, 30, "*Guidelines for the travel of our suppliers")]
    document = read(typeset(title + column(left) + column(right, left=110)))
    assert " ".join(texts(document)[1:]) == f"{left} {right}".replace("\n", " ")
    assert len(document.passages) == 4
    assert document.passages[-1].headings == ("Guidelines for the travel of our suppliers",)


@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_table_keeps_its_wrapped_cells_and_its_columns_over_a_page(read, repeats_header):
    def row(baseline, *cells):
        return [(20 + 60 * n, baseline, cell) for n, cell in enumerate(cells)]

    first = column("These caps apply:", top=40) + row(50, "*Place", "*Per night")
    first += row(57, "Oslo, Bergen and", "$210") + row(61.5, "Trondheim") + row(68, "Lund", "$150")
    second = (row(50, "*Place", "*Per night") if repeats_header else []) + row(57, "Other", "$99")
    _, *rows = read(typeset(first, second)).passages
    assert [[cell.text for cell in x.cells] for x in rows] == [
        ["Oslo, Bergen and Trondheim", "$210"],
        ["Lund", "$150"],
        ["Other", "$99"],
    ]
    assert {(x.cells[1].column, x.lead_in) for x in rows} == {("Per night", "These caps apply:")}


def test_a_word_broken_at_the_end_of_a_line_is_mended(read):
    text = (
        "Nothing that was bought for private use will be reim-\n"
        "bursed, nor will any of the cost of a seat in the first-\n"
        "class cabin."
    )
    (sentence,) = texts(read(typeset(column(text))))
    assert "reimbursed," in sentence
    assert "first-class" in sentence


def test_a_watermark_stays_out_of_the_text(read):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=10)
    pdf.text(20, 100, "Lunch is capped at $20 for each person.")
    pdf.set_font_size(50)
    with pdf.rotation(40, 30, 120):
        pdf.text(30, 120, "DRAFT")
    assert texts(read(bytes(pdf.output()))) == ["Lunch is capped at $20 for each person."]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_holds_the_ink_of_its_passage(read, rotation):
    document, file = pdfium.PdfDocument(typeset(column("Lunch is capped at $20."))), io.BytesIO()
    document[0].set_rotation(rotation)
    document.save(file)
    ink = document[0].render(grayscale=True).to_pil().point(lambda grey: grey < 128)
    shares = [edge / size for edge, size in zip(ink.getbbox(), ink.size * 2, strict=True)]
    (box,) = read(file.getvalue()).passages[0].boxes
    assert [box.left, box.top, box.right, box.bottom] == pytest.approx(shares, abs=0.008)


def test_a_number_at_the_start_of_a_wrapped_line_opens_nothing(read):
    text = (
        "Every taxi fare that is claimed must keep within the limit in paragraph\n"
        "(b) of the schedule, whoever booked it and wherever the journey began\n"
        "7.2 Metro fares being exempt."
    )
    assert texts(read(typeset(column(text)))) == [text.replace("\n", " ")]


def test_a_wrapped_heading_may_be_centred_in_its_row(read):
    header = [(80, 48, "*Cap for"), (20, 50, "*Place"), (80, 52, "*one night")]
    (row,) = read(typeset([*header, (20, 60, "Lund"), (80, 60, "$150")])).passages
    assert [cell.column for cell in row.cells] == ["Place", "Cap for one night"]
