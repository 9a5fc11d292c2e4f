import pytest

from adapters.letters.engagement.currency import currency_of
from adapters.letters.engagement.keys import engagement_keys
from policy.letters.document import TableCell
from policy.letters.resolve import ClassifiedDocument
from tests.support.documents import document_of

YEAR = "The engagement runs from 1 March 2026 to 28 February 2027."
BOTH_DAYS = {"start": "2026-03-01", "end": "2027-02-28"}


def stated(*lines, amendment=None):
    documents = [ClassifiedDocument(document_of(*lines), "letter")]
    if amendment:
        documents.append(ClassifiedDocument(document_of(amendment), "amendment"))
    return {each.key: str(each.value) for each in engagement_keys(documents)}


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


@pytest.mark.parametrize(
    "text",
    [
        "We engage you commencing on 1 March 2026 for twelve months.",
        "This Agreement shall commence on March 1, 2026 and continue for one (1) year.",
        "The appointment is for a period of 12 months starting on 1st March 2026.",
        "Commencement date: 1 March 2026\nInitial term: 12 months",
        "Period of Performance: Start: 03/01/2026 End: 02/28/2027",
        "Budget period: 1 March 2026 to 31 August 2026\nProject period: 01/03/2026 - 28/02/2027",
        "Order Start Date: 1 March 2026\nOrder End Date: 28 February 2027",
        'It is made as of March 1, 2026 ("SOW Effective Date").\nThis SOW starts on the SOW'
        " Effective Date and ends on February 28, 2027.",
        "# Term\nFrom 1 March 2026 to 28 February 2027.",
        "Start date\n1 March 2026\nEnd date\n28 February 2027",
        "Effective Date: March 1, 2026\nExpiration Date: February 28, 2027",
        "Our engagement begins on 1 March 2026.\nThe engagement will end on 28 February 2027.",
        'It is made this 1st day of March, 2026 (the "Effective Date").\nThis Agreement shall'
        " begin on the Effective Date and shall continue until February 28, 2027.",
        f"{YEAR}\nPhase 2 start date: 1 June 2026\nThe notice period ends on 3 May 2026.",
    ],
)
def test_the_ways_to_give_a_period(text):
    assert stated(*text.splitlines()) == BOTH_DAYS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Term: 1 March to 30 June 2026", {"start": "2026-03-01", "end": "2026-06-30"}),
        ("Term: 1 November to 30 June 2026", {}),
        ("The Services start on 1 March 2026 for at least six months.", {"start": "2026-03-01"}),
        (
            "The term begins on 1 March 2026 for one year, and continues thereafter.",
            {"start": "2026-03-01"},
        ),
        (
            "Start date: 1 March 2026\nRecords of the services are kept for six years.",
            {"start": "2026-03-01"},
        ),
        ("Effective date: 1 March 2026", {}),
        ("Estimated completion date: 1 March 2026", {}),
        ("Under this agreement, the discount ends on 1 March 2026.", {}),
        ("We will audit the statements for the period 1 January 2025 to 31 December 2025.", {}),
        ("Prime Award No. R01-99812\nSubaward No. SA-2026-7", {"engagement_id": "SA-2026-7"}),
        ("Order Form No. OF-1182", {"engagement_id": "OF-1182"}),
        ("Agreement No. 2026-14", {"engagement_id": "2026-14"}),
        ("Agreement 2026-27", {}),
        ("Re: Engagement letter, ref. HP/26/014", {"engagement_id": "HP/26/014"}),
        ("Text.\n" * 40 + "Quote matter M-5521 on each invoice.", {"matter": "M-5521"}),
        ("Text.\n" * 40 + "Invoices give a number, such as matter M-0000.", {}),
    ],
)
def test_a_doubtful_value_is_left_out(text, expected):
    assert stated(*text.splitlines()) == expected


@pytest.mark.parametrize(
    ("text", "client"),
    [
        ('It is between Acme Ltd ("Client") and Roe LLP ("Firm").', "Acme Ltd"),
        ('BETWEEN Roe LLC (the "Company") and Acme plc (the "Customer").', "Acme plc"),
        ("(1) ACME LIMITED, of 4 Mill Lane, Leeds (hereinafter the “Client”); and", "ACME LIMITED"),
        ('It is between Acme, Inc., of Ohio ("Acme") and Jo Roe ("Consultant").', "Acme, Inc."),
        ("Pass-Through Entity (PTE): University of Elmwood", "University of Elmwood"),
        ("Customer legal name: Acme Foods.", "Acme Foods"),
        ("# Acme, Inc.\nDear Ms Roe,\nWe will reimburse your travel.", "Acme, Inc."),
        ("# Roe LLP\nDear Ms Lee,\nWe pay for travel, and you will reimburse us.", None),
        ("Roe LLP\nDear Ms Roe,\nWe will reimburse your travel.", None),
        ('It is between Roe LLC (the "Company") and Acme Ltd ("Acme").', None),
        ('It is between Roe Partners and Acme Foods (the "Client").', None),
        ("Client: TBD", None),
        ("Tidal Limited of 3 Wharf Street, Dunedin (Client); and", "Tidal Limited"),
        ("Pass-Through Entity (PTE)", None),
        ('We are glad to act for Acme Ltd (the "Client").', "Acme Ltd"),
        ('Accordingly, Acme Ltd (the "Client") agrees.', None),
        ('Acme Ltd, a company owned by Big Holdings (the "Client"), agrees.', "Acme Ltd"),
    ],
)
def test_the_client(text, client):
    assert stated(*text.splitlines()).get("client") == client


def test_fields_may_stand_under_columns():
    fields = {"Customer": "Acme Ltd", "Start date": "1 March 2026", "End date": "28 Feb 2027"}
    document = document_of("  ".join(fields.values()))
    cells = tuple(TableCell(column=column, text=text) for column, text in fields.items())
    row = document.passages[0].model_copy(update={"cells": cells, "kind": "row"})
    letter = ClassifiedDocument(document.model_copy(update={"passages": (row,)}), "letter")
    found = {each.key: str(each.value) for each in engagement_keys([letter])}
    assert found == {"client": "Acme Ltd", **BOTH_DAYS}


ONTARIO = "It is governed by the laws of the Province of Ontario."


@pytest.mark.parametrize(
    ("elsewhere", "code"),
    [
        ([ONTARIO], "CAD"),
        (["It is governed by New York law."], "USD"),
        (["740 Mill Avenue, Berkeley, CA 94710"], "USD"),
        (["Level 4, 10 Pitt Street, Sydney NSW 2000"], "AUD"),
        (["The fee is USD 9,000."], "USD"),
        ([ONTARIO, "All sums are in US dollars."], "USD"),
        ([ONTARIO, "We insure for US$1,000,000."], None),
        ([ONTARIO, "740 Mill Avenue, Berkeley, CA 94710"], None),
        ([ONTARIO, "Acme is a Delaware corporation."], None),
        (["It is governed by the laws of Jamaica.", "1 Bay Road, Miami, FL 33101"], None),
        (["You will travel to New York."], None),
    ],
)
def test_a_bare_dollar_is_settled_only_if_the_documents_agree(elsewhere, code):
    passages = document_of("Hotels: $150.", *elsewhere).passages
    found = currency_of(passages[:1], passages)
    assert (found and found.value) == code
    assert not found or (f"in {code}" in found.inference and elsewhere[-1] in found.inference)
