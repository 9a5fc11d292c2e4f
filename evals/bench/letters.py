"""`terms draft` on a text PDF of 20 pages, beside `check` on one claim: each whole command."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from adapters.letters.encoder import load_encoder
from evals.bench.figures import AtMost, Measurement, Under
from policy.extras import from_extra

with from_extra("evals"):
    import psutil
    from fpdf import FPDF

_ROOT = Path(__file__).parents[2]
_PAGES = 20
_RUNS = 3
_SENTENCES_A_PARAGRAPH = 4
_ROOM_FOR_A_PARAGRAPH = 60
_SAMPLE_SECONDS = 0.05


class _TimedCommand(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def measure() -> Iterator[Measurement]:
    if load_encoder() is None:
        raise RuntimeError("the encoder could not be fetched, and drafting is quicker without it")
    examples = _ROOT / "examples"
    check = ("check", examples / "claims" / "1001-clear.json", "--terms", examples / "terms.yaml")
    with TemporaryDirectory() as folder:
        letter, terms = Path(folder) / "agreement.pdf", Path(folder) / "terms.yaml"
        words = _write_agreement(letter)
        draft = ("terms", "draft", letter, "--output", terms, "--overwrite", "--json")
        checks, drafts = zip(*((_run(*check), _run(*draft)) for _ in range(_RUNS)), strict=True)
    report = json.loads(drafts[0].printed)
    assert report["documents"][0]["pages_read"] == _PAGES
    start_up, drafting = (median(run.seconds for run in runs) for runs in (checks, drafts))
    yield Measurement(f"words in {_PAGES} pages", words)
    yield Measurement("clauses listed", len(report["clauses"]))
    yield Measurement("seconds to check one claim", start_up)
    yield Measurement("seconds to draft", drafting)
    yield Measurement("draft ÷ check", drafting / start_up, AtMost(15))
    yield Measurement("MB to draft", max(run.megabytes for run in drafts), Under(1000))


def _write_agreement(path: Path) -> int:
    """Of training sentences. None is repeated, since the encoder remembers what it has seen."""
    files = sorted((_ROOT / "evals" / "data" / "letters").glob("clauses-*.jsonl"))
    rows = (json.loads(row) for file in files for row in file.read_text("utf-8").splitlines())
    sentences = sorted({x["text"] for x in rows if x["text"].isascii() and "|" not in x["text"]})
    Random(0).shuffle(sentences)
    pdf, words = FPDF(), 0
    pdf.add_page()
    pdf.set_font("Times", size=12)
    pdf.cell(text="Consulting Agreement No. CA-2026-020", new_x="LMARGIN", new_y="NEXT")
    for number, at in enumerate(range(0, len(sentences), _SENTENCES_A_PARAGRAPH), start=1):
        if pdf.page == _PAGES and pdf.will_page_break(_ROOM_FOR_A_PARAGRAPH):
            break
        paragraph = " ".join(sentences[at : at + _SENTENCES_A_PARAGRAPH])
        pdf.ln(4)
        pdf.multi_cell(0, 6, f"{number}. {paragraph}", new_x="LMARGIN", new_y="NEXT")
        words += len(paragraph.split())
    assert pdf.pages_count == _PAGES, pdf.pages_count
    pdf.output(str(path))
    return words


def _run(*arguments: object) -> _TimedCommand:
    """Memory is the most that the command and its children held together."""
    command = [sys.executable, "-m", "worker", *map(str, arguments)]
    started, most = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        while True:
            try:
                printed, complaint = child.communicate(timeout=_SAMPLE_SECONDS)
                break
            except subprocess.TimeoutExpired:
                with suppress(psutil.NoSuchProcess):
                    family = (child, *child.children(recursive=True))
                    most = max(most, sum(each.memory_info().rss for each in family))
    if child.returncode:
        raise RuntimeError(complaint[-500:])
    return _TimedCommand(time.perf_counter() - started, most / 1e6, printed)
