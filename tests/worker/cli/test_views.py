from rich.console import Console

from tests.support.checking import check
from tests.support.claims import claim, line
from tests.support.rich_result import CONVERSION, rich_result
from worker.cli.output.views import result_view


def shown(result):
    console = Console(width=100)
    with console.capture() as captured:
        console.print(result_view(result))
    return " ".join(captured.get().split())


def test_every_part_of_a_result_is_shown():
    words = shown(rich_result())
    assert f"converted {CONVERSION} receipt parc.pdf, read by OCR: total 90.00" in words
    assert "Claimed €140.00 · Paid by the company €40.00 · Out of pocket €100.00" in words
    assert "Balance -€50.00 rate GBP to EUR on 12 Apr 2026: 1.1684 (ECB, 10 Apr 2026) find" in words
    assert "Repeats: (far miles 0, claims A; B) · Late: no related EX-9 line 4" in words


def test_totals_are_shown_only_if_they_say_more_than_the_lines():
    assert "totals" not in shown(check(claim()))
    assert "Personal $260.00" in shown(check(claim("A", line(personal=True))))
