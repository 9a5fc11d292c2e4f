"""Seeded sets of receipts. Each receipt has its own seed, so none depends on another."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import cycle, islice
from pathlib import Path
from random import Random

from evals.receipts.catalogue import SETS, ReceiptLayout, layouts, region
from evals.receipts.sale import invent_sale
from evals.receipts.scan import pick_flaws, scan
from evals.receipts.template import TemplateRow, fill
from evals.receipts.typeset import as_text_pdf, typeset
from policy.fields import Frozen

FORMS = {"text-pdf": "pdf", "scanned-pdf": "pdf", "png": "png", "jpeg": "jpg"}
SEED = 2
_RECEIPTS_TO_AN_OVERSTATED_ONE = 5


class Truth(Frozen):
    """A figure that is not printed is absent. `tax` is the sum of the taxes."""

    file: str
    layout: str
    form: str
    flaws: tuple[str, ...]
    currency: str
    date: dt.date
    """The day of purchase: the check-out of a stay, and the issue of a ticket or an invoice."""
    total: Decimal
    subtotal: Decimal | None
    discount: Decimal | None
    service: Decimal | None
    tax: Decimal | None
    tax_included: bool
    tip: Decimal | None
    overstated: bool


@dataclass(frozen=True, slots=True)
class Specimen:
    truth: Truth
    paper: str
    pages: list[list[TemplateRow]]
    seed: int

    def content(self) -> bytes:
        rng = Random(self.seed)
        pages = typeset(self.pages, self.paper, rng)
        if self.truth.form == "text-pdf":
            return as_text_pdf(pages)
        return scan(pages, self.paper, self.truth.form, self.truth.flaws, rng)


def generate(set_name: str, seed: int = SEED) -> list[Specimen]:
    """The set's sound receipts, then a fifth as many whose total is more than their parts."""
    every, size = layouts(set_name), SETS[set_name]
    summed = [each for each in every if each.tax == "added" and each.prints("subtotal")]
    chosen = [
        *islice(cycle(every), size),
        *islice(cycle(summed), size // _RECEIPTS_TO_AN_OVERSTATED_ONE),
    ]
    return [
        _specimen(f"{set_name}-{number:03}", layout, seed, overstated=number > size)
        for number, layout in enumerate(chosen, start=1)
    ]


def write(specimens: Sequence[Specimen], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for specimen in specimens:
        (folder / specimen.truth.file).write_bytes(specimen.content())
    truths = "".join(f"{each.truth.model_dump_json()}\n" for each in specimens)
    (folder / "truth.jsonl").write_text(truths, encoding="utf-8")


def _specimen(name: str, layout: ReceiptLayout, seed: int, *, overstated: bool) -> Specimen:
    rng = Random(f"{name} {seed}")
    place = region(rng.choice(layout.regions))
    sale = invent_sale(layout, place, rng, overstated=overstated)
    pages = fill(layout, place, sale, rng)
    form = rng.choice([form for form, suffix in FORMS.items() if suffix == "pdf" or not pages[1:]])
    truth = Truth(
        file=f"{name}.{FORMS[form]}",
        layout=layout.name,
        form=form,
        flaws=() if form == "text-pdf" else pick_flaws(rng),
        currency=place.currency,
        date=sale.date,
        total=sale.total,
        subtotal=sale.subtotal if layout.prints("subtotal") else None,
        discount=sale.discount or None,
        service=sale.service or None,
        tax=sale.tax or None,
        tax_included=layout.tax == "included",
        tip=sale.tip or None,
        overstated=overstated,
    )
    return Specimen(truth, layout.paper, pages, rng.getrandbits(64))
