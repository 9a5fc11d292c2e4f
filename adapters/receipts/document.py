"""From a file to a receipt, page by page. Only the child process runs this."""

from collections.abc import Sequence

from adapters.documents.decoding.opening import open_pages
from adapters.documents.decoding.pages import Search, UnreadableError
from adapters.documents.decoding.rows import PrintedRow, rows_from
from adapters.receipts.limits import ReceiptLimits
from adapters.receipts.parsing import parse
from policy.claims.receipt import Receipt


def read_document(content: bytes, limits: ReceiptLimits) -> Receipt:
    try:
        rows, problem = read_rows(content, limits)
    except UnreadableError as error:
        rows, problem = [], error
    if problem is None:
        receipt = parse(rows)
        if not receipt.total and _is_one_scan(rows):
            receipt = _read_closely(content, limits) or receipt
        why = "no total or date could be read from it" if rows else "no text was found in it"
        return receipt if receipt.total or receipt.date else Receipt.unread(why)
    # The true total may be on a page that was not read.
    receipt = parse(rows, is_whole=False) if rows else Receipt()
    return receipt.model_copy(update={"remark": str(problem), "may_change": problem.may_change})


def _is_one_scan(rows: Sequence[PrintedRow]) -> bool:
    """To read several pages twice might run out of time, and lose what was read."""
    return all(row.by_ocr and row.page == 1 for row in rows)


def _read_closely(content: bytes, limits: ReceiptLimits) -> Receipt | None:
    rows, problem = read_rows(content, limits, search=Search.CLOSE)
    receipt = parse(rows, is_whole=problem is None)
    return receipt if receipt.total else None


def read_rows(
    content: bytes, limits: ReceiptLimits, *, search: Search = Search.QUICK
) -> tuple[list[PrintedRow], UnreadableError | None]:
    """The rows that could be read, and why there may be more."""
    pages, most = open_pages(content, limits, search=search), limits.max_receipt_pages
    rows: list[PrintedRow] = []
    problems = []
    for index in range(min(pages.count, most)):
        try:
            rows += rows_from(pages.words_on(index), page=index + 1)
        except UnreadableError as error:
            problems.append(error)
    if pages.count > most:
        cut = f"it has {pages.count} pages, and the limit is {most}"
        problems.append(UnreadableError(cut, may_change=True))
    if not problems:
        return rows, None
    why = "; ".join(dict.fromkeys(map(str, problems)))
    return rows, UnreadableError(why, may_change=any(each.may_change for each in problems))
