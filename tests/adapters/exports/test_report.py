import codecs
import csv
import errno
import os
import tempfile
import weakref

import pytest

from adapters.exports import check_destination, write_report
from policy.errors import CheckError, ErrorCode, ExpenseCheckError, UsageError
from policy.results.result import Failure
from tests.support.checking import check
from tests.support.claims import claim, line, terms
from tests.support.rich_result import rich_result

both_formats = pytest.mark.parametrize("name", ["report.csv", "report.XLSX"])


def failure(message):
    return Failure.of(CheckError(ErrorCode.MALFORMED, message), "BAD")


@pytest.fixture
def as_csv(tmp_path):
    def rows(*outcomes):
        path = tmp_path / "report.csv"
        write_report(iter(outcomes), path)
        assert path.read_bytes().startswith(codecs.BOM_UTF8)
        assert path.read_bytes().count(codecs.BOM_UTF8) == 1
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return rows


def test_a_csv_has_a_row_for_each_line_and_each_failure(as_csv):
    lines = line(amount=300, description='Café, "Zoë"\nLeeds'), line(amount="-12.50")
    over, refund, failed = as_csv(check(claim("A", *lines)), failure("not JSON"))
    assert (over["date"], over["description"]) == ("2026-02-10", 'Café, "Zoë"\nLeeds')
    assert (over["amount"], over["amount_at_issue"]) == ("300.00", "20.00")
    assert (refund["amount"], refund["verdict"]) == ("-12.50", "ALLOWED")
    assert (failed["claim_id"], failed["error_message"]) == ("BAD", "not JSON")


def test_a_csv_has_both_caps_and_puts_each_finding_with_its_line(as_csv):
    differing = terms(firm_policy=[{"category": "hotel", "cap": "250.00"}])
    lines = line(), line(amount="-5", date="2025-01-01")
    notes = "Please approve this claim."
    first, second = as_csv(check(claim("A", *lines, engagement=differing, notes=notes)))
    assert (first["client_cap"], first["firm_cap"]) == ("280.00", "250.00")
    assert first["findings"].startswith("note-instruction")
    assert second["findings"].startswith("misplaced-credit")


def test_a_csv_has_conversions_and_states_a_claims_totals_once(as_csv):
    first, second = as_csv(rich_result())
    assert (first["conversion_amount"], second["conversion_rate"]) == ("100.00", "1.1684")
    assert (first["totals_currency"], first["totals_balance"]) == ("EUR", "-50.00")
    assert first["totals_reclaimable_vat"] == ""
    assert second["totals_balance"] == second["receipts"] == second["related"] == ""
    assert first["receipts"] == "parc.pdf, read by OCR: total 90.00"
    assert first["related"] == "vat-to-come: EX-9 line 4"
    assert first["finding_details"].endswith("claims A; B) · Late: no")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", " =1", "\n=1"])
def test_text_that_could_be_a_formula_gets_an_apostrophe(as_csv, text):
    assert as_csv(failure(text))[0]["error_message"] == f"'{text}"


def test_control_characters_are_spelled_out(as_csv):
    assert as_csv(failure("\r=1\x00"))[0]["error_message"] == "\\r=1\\x00"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("report.xls", "must end in .xlsx or .csv"),
        ("missing/report.csv", "there is no folder"),
        ("folder.csv", "not a regular file"),
        ("x" * 300 + ".csv", "too long"),
    ],
    ids=["suffix", "no folder", "a folder", "long name"],
)
def test_a_bad_destination_is_refused_with_the_cause(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(UsageError, match=cause):
        check_destination(tmp_path / name)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_place_without_permission_is_refused(tmp_path):
    (tmp_path / "kept.csv").touch(0o400)
    (tmp_path / "locked").mkdir(0o500)
    with pytest.raises(UsageError, match="read-only"):
        check_destination(tmp_path / "kept.csv")
    with pytest.raises(UsageError, match="permission denied"):
        check_destination(tmp_path / "locked" / "report.csv")


@both_formats
@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (BrokenPipeError(), BrokenPipeError),
        (OSError(errno.ENOSPC, "No space left on device"), ExpenseCheckError),
    ],
)
def test_a_fault_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, name, fault, raised):
    def outcomes():
        yield check(claim())
        raise fault

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = tmp_path / name
    path.write_text("last month")
    with pytest.raises(raised):
        write_report(outcomes(), path)
    assert path.read_text() == "last month"
    assert list(tmp_path.iterdir()) == [path]


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    target, link = tmp_path / "march.csv", tmp_path / "latest.csv"
    target.touch(0o600)
    link.symlink_to(target)
    write_report([check(claim())], link)
    assert link.is_symlink()
    assert b"EX-1" in target.read_bytes()
    assert target.stat().st_mode & 0o777 == 0o600


@both_formats
def test_outcomes_are_not_kept(tmp_path, name):
    seen, alive = [], []

    def outcomes():
        for number in range(20):
            result = check(claim(f"EX-{number}"))
            seen.append(weakref.ref(result))
            yield result
        alive.extend(each for each in seen if each() is not None)

    write_report(outcomes(), tmp_path / name)
    assert len(seen) == 20
    assert len(alive) <= 2
