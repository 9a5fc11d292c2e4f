"""The commands of the manual's month end run as printed, and give the figures that it states."""

import csv
import re
import shlex
import subprocess
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.service import eventually

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/month-end.md").read_text(encoding="utf-8")


def printed_commands():
    for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL):
        for program, *arguments in map(shlex.split, block.splitlines()):
            assert program == "expensecheck"
            yield arguments


@pytest.mark.heavy
def test_a_month_goes_from_the_letter_to_billing(cli):
    (cli.directory / "examples").symlink_to(ROOT / "examples")
    cli.configure(reader="embedded")
    service, *steps = printed_commands()
    said = {}

    with cli.started(*service, stderr=subprocess.PIPE) as up:
        next(row for row in up.stderr if "worker.ready" in row)
        for arguments in steps:
            done = cli(*arguments)
            assert done.status == 0, (arguments, done.stderr)
            said[arguments[0]] = done
            if arguments[0] == "supply":  # A person is slower than the worker; a test is not.
                claim_id = arguments[1]
                eventually(lambda x=claim_id: cli("status", x, "--json").objects[0]["review"])
        up.terminate()
        up.communicate()

    with (cli.directory / "billing.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    closed = {row["claim_id"] for row in rows}
    upheld = sum(Decimal(row["amount_upheld"]) for row in rows)
    assert f"the {len(rows)} lines of the {len(closed)} closed claims, with ${upheld:,}" in PAGE
    assert {"APR-12", "APR-15", "APR-31"} <= closed
    assert "APR-06" in said["handover"].stdout + said["handover"].stderr
    assert "APR-15" in said["search"].stdout
    assert "APR-06" in (cli.directory / "messages/to-hana-voss.txt").read_text(encoding="utf-8")

    totals = said["submit"].stdout.splitlines()[-1].split()
    _currency, claims, clear, _queried, _to_review, _claimed, at_issue = totals
    assert f"Of the {claims} claims, {clear} are clear" in PAGE
    assert f"with {at_issue}" in PAGE
