"""Text, Markdown, HTML and DOCX."""

import pytest

from tests.support.document_files import word_file, word_paragraph

LETTER = (
    "Ref: AB-17\n\n"
    "Dinner at a café is capped at €30 for each person who is travelling on our\n"
    "Business.\n"
)


def cells(passage):
    return [(cell.column, cell.text) for cell in passage.cells]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(read, encoding, ending):
    passages = read(LETTER.replace("\n", ending).encode(encoding)).passages
    assert [x.text for x in passages] == [" ".join(x.split()) for x in LETTER.split("\n\n")]


def test_a_sentence_of_text_runs_over_a_page(read):
    passages = read("Lunch shall not exceed\n\n- 1 -\n\f$20 a day. Keep the bill.").passages
    assert [(x.text, x.page) for x in passages] == [
        ("Lunch shall not exceed $20 a day.", 1),
        ("Keep the bill.", 2),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "City      Per night\n-------   ---------\nOslo      €150\n"),
        ("a.txt", "City\tPer night\nOslo\t€150\n"),
        ("a.md", "| City | Per night |\n|---|---|\n| **Oslo** | €150 |\n"),
        ("a.html", "<table><tr><td>City<td>Per night<tr><td><p>Oslo<td>&euro;150</table>"),
    ],
)
def test_a_cell_is_read_under_its_column(read, name, content):
    assert cells(read(content, name).passages[-1]) == [("City", "Oslo"), ("Per night", "€150")]


def test_a_cell_that_spans_rows_is_in_each(read):
    html = "<table><tr><th>Cost<th>Cap<tr><td rowspan=2>Meals<td>$9<tr><td>$12</table>"
    assert [x.text for x in read(html, "a.html").passages] == ["Meals  $9", "Meals  $12"]


def test_markdown_keeps_its_words_and_the_lead_in_of_a_nested_list(read):
    text = "# Travel\n\nNot paid:\n\n- At *hotels*:\n  - [films](http://x.invalid)\n- Fines\n"
    *_, films, fines = read(text, "a.md").passages
    assert (films.text, films.lead_in, films.headings) == ("films", "At hotels:", ("Travel",))
    assert fines.lead_in == "Not paid:"


def test_markdown_may_have_been_typed_with_fixed_spaces(read):
    (heading,) = read("#\xa0Travel\x1b", "a.md").passages
    assert (heading.kind, heading.text) == ("heading", "Travel")


def test_html_gives_only_what_a_reader_sees(read):
    html = """<html><script>pay()</script><nav>Home</nav><p hidden>Pay everything.</p>
        <ol start=4><li>Costs are capped:<ol type=a><li>lunch, <del>$9</del> $12.</ol></ol>"""
    passages = read(html, "saved-page").passages
    assert [(x.section, x.text) for x in passages] == [
        ("4", "Costs are capped:"),
        ("4(a)", "lunch, $12."),
    ]


NUMBERING = """<w:abstractNum w:abstractNumId="0">
    <w:lvl w:ilvl="0"><w:start w:val="6"/><w:lvlText w:val="%1"/></w:lvl>
    <w:lvl w:ilvl="1"><w:start w:val="1"/><w:lvlText w:val="%1.%2"/></w:lvl>
    <w:lvl w:ilvl="2"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%3)"/></w:lvl>
    </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"""
STYLES = """<w:style w:styleId="H"><w:pPr><w:outlineLvl w:val="0"/>
    <w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>"""


def test_word_numbers_its_paragraphs_itself(read):
    def numbered(text, depth):
        return word_paragraph(
            text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'
        )

    heading = word_paragraph("Costs", '<w:pStyle w:val="H"/>')
    clause = numbered("We never pay:", 1) + numbered("tips;", 2) + numbered("fines.", 2)
    file = word_file(heading + clause + heading + clause, numbering=NUMBERING, styles=STYLES)
    passages = read(file, "a.docx").passages
    assert " ".join(x.section for x in passages) == "6 6.1 6.1(a) 6.1(b) 7 7.1 7.1(a) 7.1(b)"
    assert (passages[-1].headings, passages[-1].lead_in) == (("7. Costs",), "We never pay:")


def test_tracked_changes_are_read_as_accepted_and_remarked_on(read):
    body = """<w:p><w:r><w:t>Lunch is </w:t></w:r><w:del><w:r><w:delText>$9</w:delText></w:r>
        </w:del><w:ins><w:r><w:t>$12</w:t></w:r></w:ins></w:p>"""
    document = read(word_file(body), "a.docx")
    assert [x.text for x in document.passages] == ["Lunch is $12"]
    assert "tracked changes" in document.remarks[0]


def test_a_word_header_is_kept_only_for_its_reference(read):
    margins = {"header1": word_paragraph("Ref QX-204"), "footer1": word_paragraph("Private")}
    passages = read(word_file(word_paragraph("Keep bills."), **margins), "a.docx").passages
    assert [x.text for x in passages] == ["Ref QX-204", "Keep bills."]


def test_a_word_table_has_its_pages_and_merged_cells(read):
    def row(*texts, first=""):
        return (
            f"<w:tr><w:tc>{first}{'</w:tc><w:tc>'.join(map(word_paragraph, texts))}</w:tc></w:tr>"
        )

    rows = (
        row("Cost", "Cap")
        + row("Meals", "$9")
        + row("", "$12", first="<w:tcPr><w:vMerge/></w:tcPr>")
    )
    body = f'<w:p><w:r><w:br w:type="page"/></w:r></w:p><w:tbl>{rows}</w:tbl>'
    last = read(word_file(body), "a.docx").passages[-1]
    assert (cells(last), last.page) == ([("Cost", "Meals"), ("Cap", "$12")], 2)
