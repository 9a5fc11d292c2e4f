import datetime as dt
import json
import re
from decimal import Decimal

import pytest

from evals.receipts import typeset
from evals.receipts.catalogue import SETS, layouts
from evals.receipts.generator import FORMS, SEED, generate, write
from evals.receipts.scoring import figures, judge
from policy.claims.receipt import Receipt

SIGNATURES = {"pdf": b"%PDF", "png": b"\x89PNG", "jpg": b"\xff\xd8"}


def truths(set_name, seed=SEED):
    return [each.truth for each in generate(set_name, seed)]


def reading(truth, **changes):
    """What a faultless reader gives. It leaves out parts that are not the whole of the sum."""
    values = {"total": truth.total, "date": truth.date}
    if not (truth.discount or truth.service or truth.tax_included):
        values |= {"subtotal": truth.subtotal, "tax": truth.tax, "tip": truth.tip}
    printed = {
        name: {"value": value, "page": 1, "text": str(value)}
        for name, value in (values | changes).items()
        if value is not None
    }
    return Receipt(read_by="text", currencies=(truth.currency,), **printed)


def score(reader):
    """The count behind each figure, the figures that miss their targets, and the listed misses."""
    outcomes = [judge(truth, reader(truth)) for truth in truths("development")]
    measured = list(figures(outcomes))
    counts = dict(figure.name.removesuffix(", %").split(": ") for figure in measured)
    missed = [figure.name.split(":")[0] for figure in measured if figure.missed]
    return counts, missed, [miss for outcome in outcomes for miss in outcome.misses]


@pytest.mark.parametrize("set_name", SETS)
def test_a_seed_gives_the_same_truth_and_another_seed_does_not(set_name):
    assert truths(set_name) == truths(set_name) != truths(set_name, seed=SEED + 1)


@pytest.mark.heavy  # It needs Debian's fonts.
@pytest.mark.parametrize("form", FORMS)
def test_a_receipt_is_written_the_same_each_time_beside_its_truth(form, tmp_path):
    specimen = next(each for each in generate("development") if each.truth.form == form)
    write([specimen], tmp_path)
    content = (tmp_path / json.loads((tmp_path / "truth.jsonl").read_text())["file"]).read_bytes()
    assert content.startswith(SIGNATURES[FORMS[form]])
    assert content == specimen.content()


@pytest.mark.parametrize("set_name", SETS)
def test_the_figures_add_up_unless_they_were_planted_not_to(set_name):
    itemised = [truth for truth in truths(set_name) if truth.subtotal]
    assert {truth.overstated for truth in itemised} == {True, False}
    for truth in itemised:
        added = (truth.service, truth.tip, None if truth.tax_included else truth.tax)
        parts = truth.subtotal - (truth.discount or 0) + sum(filter(None, added))
        assert truth.total > parts if truth.overstated else truth.total == parts, truth.file


@pytest.mark.parametrize("set_name", SETS)
def test_the_truth_is_printed(set_name):
    for specimen in generate(set_name):
        text = "|".join(cell for page in specimen.pages for row in page for cell in row.cells)
        numbers = re.findall(r"\d+", re.sub(r"(?<=\d)[.,' ](?=\d)", "", text))
        truth = specimen.truth
        for amount in filter(None, (truth.total, truth.subtotal, truth.tip, truth.discount)):
            assert str(amount).replace(".", "") in numbers, truth.file


@pytest.mark.parametrize("set_name", SETS)
def test_each_set_has_its_size_and_every_form_currency_and_trade(set_name):
    sound = [truth for truth in truths(set_name) if not truth.overstated]
    assert len(sound) == SETS[set_name]
    assert {truth.form for truth in sound} == set(FORMS)
    assert len({truth.currency for truth in sound}) == 7
    assert len({layout.trade for layout in layouts(set_name)}) == 10


def test_the_sets_share_no_layout():
    for ours in layouts("development"):
        for theirs in layouts("held-out"):
            rows = set(ours.text.splitlines())
            assert ours.name != theirs.name
            assert len(rows & set(theirs.text.splitlines())) <= len(rows) / 2, ours.name


def test_a_missing_font_names_the_packages(monkeypatch, tmp_path):
    monkeypatch.setattr(typeset, "_FONTS", tmp_path)
    with pytest.raises(typeset.MissingFontError, match="install fonts-dejavu-core"):
        generate("development")[0].content()


def test_a_right_reader_meets_the_targets_and_catches_all_that_was_planted():
    counts, missed, misses = score(reading)
    assert (missed, misses) == ([], [])
    assert counts["Totals read rightly"] == counts["Dates read rightly"] == "78 of 78"
    assert counts["Wrong amounts caught"] == counts["Wrong dates caught"] == "78 of 78"
    assert counts["Wrong arithmetic caught"] == "15 of 15"


def test_a_wrong_reader_misses_both_targets_and_gets_no_credit_for_objecting():
    counts, missed, _ = score(
        lambda truth: reading(truth, total=truth.total * 2, date=truth.date + dt.timedelta(90))
    )
    assert missed == ["Totals read rightly", "Receipts with a false finding"]
    assert counts["Totals read wrongly"] == counts["Dates read wrongly"] == "78 of 78"
    assert counts["Receipts with a false finding"] == "78 of 78"
    assert counts["Totals unread"] == counts["Wrong amounts caught"] == "0 of 78"


def test_a_silent_reader_raises_nothing_and_catches_nothing():
    counts, missed, _ = score(lambda _: Receipt.unread("it is blank"))
    assert missed == ["Totals read rightly"]
    assert counts["Totals unread"] == counts["Dates unread"] == "78 of 78"
    assert counts["Wrong amounts caught"] == counts["Wrong dates caught"] == "0 of 78"
    assert counts["Wrong arithmetic caught"] == "0 of 15"


@pytest.mark.parametrize(("misread", "is_missed"), [(2, False), (3, True)])
def test_one_false_finding_in_a_hundred_is_the_most_allowed(misread, is_missed):
    outcomes = [
        judge(truth, reading(truth, total=Decimal(1)) if index < misread else reading(truth))
        for index, truth in enumerate(truths("held-out"))
    ]
    assert any(figure.missed for figure in figures(outcomes)) == is_missed
