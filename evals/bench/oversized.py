"""Input past each limit, and a way to run `check` on it with little memory."""

import io
import json
import os
import resource
import subprocess
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import xlsxwriter  # type: ignore[import-untyped]

from adapters.formats.limits import Limits

_MEMORY_CAP = 1_000_000_000
_TERMS = Path(__file__).parents[2] / "examples" / "terms.yaml"
_LIMITS = Limits()
_SHEET = "xl/worksheets/sheet1.xml"
_STRINGS = "xl/sharedStrings.xml"
_NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINE = {"date": "2026-02-10", "category": "meals", "amount": "10.00"}
_HEADINGS = b"claim_id,engagement_id,date,category,amount,description\n"
_ROW = b"C-1,ENG-77,2026-02-10,meals,10.00,Lunch\n"


def capped_check(file: Path, *, as_terms: bool = False) -> subprocess.CompletedProcess[str]:
    """Run the real command, with default settings, in an address space of 1 GB."""
    command = [sys.executable, "-P", "-m", "worker", "check", str(file), "--json"]
    return subprocess.run(
        [*command, "--reader", "columns", "--terms", str(file if as_terms else _TERMS)],
        cwd=file.parent,
        env={key: value for key, value in os.environ.items() if "EXPENSECHECK_" not in key},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP)),
        capture_output=True,
        text=True,
        check=False,
    )


def workbook_with(rows: str, strings: str = "", *, declared_size: int | None = None) -> bytes:
    """A workbook whose sheet data and shared strings are the given XML."""
    plain, altered = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        book.add_worksheet().write(0, 0, "replaced")
    sheet = f'<dimension ref="A1"/><sheetData>{rows}</sheetData>'
    parts = {
        _SHEET: f"<worksheet {_NAMESPACE}>{sheet}</worksheet>",
        _STRINGS: f"<sst {_NAMESPACE}>{strings}</sst>",
    }
    with (
        zipfile.ZipFile(plain) as source,
        zipfile.ZipFile(altered, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, parts.get(name) or source.read(name))
        if declared_size:
            target.getinfo(_SHEET).file_size = declared_size
    return altered.getvalue()


@dataclass(frozen=True, slots=True)
class OversizedInput:
    file_name: str
    content: Callable[[], bytes]
    named: str
    """What the refusal has to say."""
    size: int | None = None
    """Extends the file with a hole, which takes no room on disk."""

    def write(self, folder: Path) -> Path:
        path = folder / self.file_name
        path.write_bytes(self.content())
        if self.size:
            os.truncate(path, self.size)
        return path

    def refusal(self, path: Path) -> str:
        """What `check` says. Raises unless it is a refusal that names the limit."""
        outcome = capped_check(path, as_terms=path.stem == "terms")
        said = outcome.stdout + outcome.stderr
        if outcome.returncode != 1 or self.named not in said or "Traceback" in said:
            raise AssertionError(f"{path.name} was not refused for {self.named}: {said[-500:]}")
        return said


def _claim(**keys: object) -> bytes:
    claim = {"claim_id": "C-1", "engagement_id": "ENG-77", "lines": [_LINE]}
    return json.dumps(claim | keys).encode()


def _rows(count: int, cells: str = "") -> str:
    return "".join(f'<row r="{number}">{cells}</row>' for number in range(1, count + 1))


def _one_long_string() -> bytes:
    strings = ("date", "amount", "padding", "x" * 32_000)
    headings = "".join(f'<c t="s"><v>{index}</v></c>' for index in range(3))
    row = '<row><c><v>46063</v></c><c><v>10</v></c><c t="s"><v>3</v></c></row>'
    shared = "".join(f"<si><t>{each}</t></si>" for each in strings)
    return workbook_with(f"<row>{headings}</row>{row * 10_000}", shared)


CASES = {
    "file size": OversizedInput("a.csv", lambda: _HEADINGS, "MAX_FILE_BYTES", size=2_000_000_000),
    "claim size": OversizedInput(
        "a.json", lambda: _claim(notes="x" * _LIMITS.max_claim_bytes), "MAX_CLAIM_BYTES"
    ),
    "claim size, 130 MB": OversizedInput(
        "a.json", lambda: _claim(lines=[_LINE] * 2_000_000), "MAX_CLAIM_BYTES"
    ),
    "lines, JSON": OversizedInput("a.json", lambda: _claim(lines=[_LINE] * 50_000), "MAX_LINES"),
    "lines, CSV": OversizedInput(
        "a.csv", lambda: _HEADINGS + _ROW * (_LIMITS.max_lines + 1), "MAX_LINES"
    ),
    "lines, CSV of 100,000": OversizedInput(
        "a.csv", lambda: _HEADINGS + _ROW * 100_000, "MAX_LINES"
    ),
    "description": OversizedInput(
        "a.json",
        lambda: _claim(lines=[_LINE | {"description": "x " * 1_000_000}]),
        "MAX_DESCRIPTION_CHARS",
    ),
    "rows, CSV": OversizedInput("a.csv", lambda: _HEADINGS + _ROW * 1_000_000, "MAX_ROWS"),
    "nesting, JSON": OversizedInput(
        "a.json", lambda: b'{"metadata":' + b"[" * 1_000_000, "nested more"
    ),
    "nesting, YAML": OversizedInput("terms.yaml", lambda: b"a: " + b"[" * 1_000_000, "nested more"),
    "workbook, declared size": OversizedInput(
        "a.xlsx", lambda: workbook_with("", declared_size=2_000_000_000), "MAX_WORKBOOK_BYTES"
    ),
    "workbook, false size": OversizedInput(
        "a.xlsx", lambda: workbook_with(" " * 20_000_000, declared_size=500), "declared size"
    ),
    "workbook, ratio": OversizedInput(
        "a.xlsx", lambda: workbook_with(" " * 20_000_000), "200 times"
    ),
    "workbook, one long string on every row": OversizedInput(
        "a.xlsx", _one_long_string, "MAX_WORKBOOK_BYTES"
    ),
    "workbook, two million strings": OversizedInput(
        "a.xlsx",
        lambda: workbook_with("", "".join(f"<si><t>{n}</t></si>" for n in range(2_000_000))),
        "MAX_WORKBOOK_BYTES",
    ),
    "workbook, a million empty rows": OversizedInput(
        "a.xlsx", lambda: workbook_with(_rows(1_000_000)), "MAX_ROWS"
    ),
    "workbook, 16,384 columns": OversizedInput(
        "a.xlsx", lambda: workbook_with(_rows(20_000, '<c r="XFD1"><v>1</v></c>')), "MAX_COLUMNS"
    ),
}
