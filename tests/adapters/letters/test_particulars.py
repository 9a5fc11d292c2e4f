import pytest

from adapters.letters.particulars import currency_of, particulars
from policy.letters.resolve import ClassifiedDocument
from tests.support.documents import document_of

YEAR = "The engagement runs from 1 March 2026 to 28 February 2027."
BOTH_DAYS = {"start": "2026-03-01", "end": "2027-02-28"}


def stated(*lines, amendment=None):
    documents = [ClassifiedDocument(document_of(*lines), "letter")]
    if amendment:
        documents.append(ClassifiedDocument(document_of(amendment), "amendment"))
    return {each.key: str(each.value) for each in particulars(documents)}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([YEAR], BOTH_DAYS),
        (["The term begins on March 1, 2026 and ends on February 28, 2027."], BOTH_DAYS),
        (["Start date: 2026-03-01", "End date: 2027-02-28"], BOTH_DAYS),
        ([YEAR, "Rates in this agreement are fixed from 1 May 2026 to 1 June 2026."], BOTH_DAYS),
        ([YEAR, "It will automatically renew each year."], {"start": "2026-03-01"}),
        (["Period: 01/03/2026 to 02/04/2027"], {}),
        (["This agreement is dated 1 March 2026."], {}),
        (["The trial runs from 4 May 2026 to 15 May 2026."], {}),
        ([YEAR, "The term runs from 1 April 2026 to 30 June 2026."], {}),
        (["Matter no. M-5521"], {"matter": "M-5521"}),
        (["Matter no. M-5521", "Matter no. M-5522"], {}),
        (["Matters M-5521 and M-5522"], {}),
        (["Matter no. M-5521 and M-5522"], {}),
        (["Contract No. C-2026-9", "Supplier no. 771204"], {"engagement_id": "C-2026-9"}),
        (['Between Roe LLP and Acme Foods, Inc. (the "Client").'], {"client": "Acme Foods, Inc."}),
    ],
)
def test_only_what_is_plain_is_taken(lines, expected):
    assert stated(*lines) == expected


def test_a_last_day_that_an_amendment_moves_is_left_out():
    assert stated(YEAR, amendment="The term is extended by six months.") == {"start": "2026-03-01"}
    assert stated(YEAR, amendment="The hotel limit is now $210.") == BOTH_DAYS


@pytest.mark.parametrize(
    ("limit", "elsewhere", "code"),
    [
        ("Hotels: £150.", "We insure for US$1,000,000.", "GBP"),
        ("Hotels: $150.", "Amounts are in Canadian dollars.", "CAD"),
        ("Hotels: $150.", "Nothing more.", None),
        ("Hotels: $150.", "We pay in CAD or USD.", None),
        ("Hotels: £150, or €180 abroad.", "Nothing more.", None),
    ],
)
def test_the_currency_is_that_of_the_limits(limit, elsewhere, code):
    passages = document_of(limit, elsewhere).passages
    found = currency_of(passages[:1], passages)
    assert (found and found.value) == code
