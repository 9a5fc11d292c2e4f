"""Checking one claim: parse, read, recheck. The service and `check` both run exactly this."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from adapters.formats import Limits, parse_claim
from adapters.readers.base import Reader
from monitoring.metrics import STAGES
from policy.audit.history import History, HistoryIndex, LocalHistoryIndex, SubmissionOrder
from policy.audit.run import needs_receipts
from policy.audit.subject import Sources
from policy.claims.claim import Claim
from policy.claims.receipt import Attachment, Receipt
from policy.recheck import Run, recheck
from policy.results.result import Cause, ExchangeRate, Result
from policy.review.answer import LineStatement, apply_answers
from policy.rules.case import Case, open_case
from policy.rules.reference import RateBook, Reference
from policy.terms.engagement import Engagement
from policy.terms.extending import FindGuidelines

FindTerms = Callable[[Claim], Engagement | None]
"""The registered engagement of a claim, if there is one."""

ReadReceipt = Callable[[str], Receipt]
"""What the file with a content hash says. A file that cannot be read is an unread receipt."""

_NOT_RECEIVED = Receipt.unread("the file was not received")


@dataclass(frozen=True, slots=True)
class ClaimContext:
    """Earlier claims, and the answers and rates kept from earlier revisions. By default, none."""

    archive: HistoryIndex = field(default_factory=LocalHistoryIndex)
    as_of: SubmissionOrder = (0, 0)
    answers: Sequence[LineStatement] = ()
    exchange_rates: Sequence[ExchangeRate] = ()


@dataclass(frozen=True, slots=True)
class Pipeline:
    reader: Reader
    limits: Limits = Limits()
    inline_terms: bool = True
    reference: Callable[[], Reference] = Reference
    """Asked for each claim, because new rates come out every day."""
    read_receipt: ReadReceipt = lambda _: _NOT_RECEIVED
    guidelines: FindGuidelines = lambda _: None
    """For inline terms that extend them."""

    def check(
        self,
        payload: bytes,
        find_terms: FindTerms = lambda _: None,
        *,
        past: ClaimContext | None = None,
        revision: int = 1,
        cause: Cause = Cause.SUBMITTED,
    ) -> Result:
        """Raises `CheckError` if the claim cannot be checked, `NotYetError` if not yet."""
        context, reference = past or ClaimContext(), self.reference()
        with STAGES["parse"].time():
            claim = parse_claim(payload, self.limits)
            rates = RateBook(reference.exchange_rates, context.exchange_rates)
            case = open_case(
                claim,
                find_terms(claim),
                inline_terms=self.inline_terms,
                rates=rates,
                guidelines=self.guidelines,
            )
        with STAGES["read"].time():
            # Answered lines are read too: an unchanged request finds its saved reply, and is free.
            read = self.reader.read(case.texts, case.categories)
            case, readings = apply_answers(case, read.readings, context.answers)
            attachments = list(self._attachments(case)) if needs_receipts(case.terms) else []
        run = Run(
            input_sha256=hashlib.sha256(payload).hexdigest(),
            reader=self.reader.name,
            model=self.reader.model,
            prompt_version=self.reader.prompt_version,
            usage=read.usage,
            revision=revision,
            cause=cause,
        )
        with STAGES["recheck"].time():
            sources = Sources(
                History(context.archive, claim, context.as_of), reference, attachments
            )
            return recheck(case, readings, sources, run)

    def _attachments(self, case: Case) -> Iterator[Attachment]:
        for line in case.claim.lines:
            for name in line.attachments:
                sha256 = case.claim.sha256_of(name)
                receipt = self.read_receipt(sha256) if sha256 else _NOT_RECEIVED
                currency = line.original_currency or case.currency_of(line).code
                yield Attachment(line.line, name, sha256, receipt.settled_by(line.date, currency))
