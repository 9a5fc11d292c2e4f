"""What can be had without reading a description. A reader has to beat the better of these."""

from collections.abc import Sequence
from decimal import Decimal

from adapters.formats import Limits
from adapters.readers.columns import ColumnsReader
from evals.corpus import ClaimAnswer, GeneratedClaim, LineAnswer, LineFacts
from evals.scoring.graders import Answers
from evals.scoring.runner import check
from evals.scoring.runs import answers_in
from tasks.checking.pipeline import Pipeline


def floors(examples: Sequence[GeneratedClaim], limits: Limits = Limits()) -> dict[str, Answers]:
    columns = Pipeline(ColumnsReader(), limits)
    return {
        "columns": answers_in(check(columns, example) for example in examples),
        "allow-everything": {example.claim_id: _allow(example) for example in examples},
    }


def _allow(example: GeneratedClaim) -> ClaimAnswer:
    return ClaimAnswer.summing({n: _allow_line(line) for n, line in example.columns.items()})


def _allow_line(line: LineFacts) -> LineAnswer:
    return LineAnswer(
        true_category=line.category,
        covered_units=line.units,
        verdict="ALLOWED",
        clause="none",
        disposition="allowed",
        amount_at_issue=Decimal(0),
        citation=None,
    )
