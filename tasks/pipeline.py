"""Checking one claim: parse, read, recheck. The service and `check` both run exactly this."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.formats import Limits, parse_claim
from adapters.readers.base import Reader
from monitoring.metrics import STAGES
from policy.answer import Answer, answered_readings
from policy.case import open_case
from policy.claim import Claim
from policy.recheck import Run, recheck
from policy.result import Cause, Result
from policy.terms import Engagement

FindTerms = Callable[[Claim], Engagement | None]
"""The registered engagement of a claim, if there is one."""


@dataclass(frozen=True, slots=True)
class Pipeline:
    reader: Reader
    limits: Limits = Limits()
    inline_terms: bool = True

    def check(
        self,
        payload: bytes,
        find_terms: FindTerms = lambda _: None,
        *,
        answers: Sequence[Answer] = (),
        revision: int = 1,
        cause: Cause = Cause.SUBMITTED,
    ) -> Result:
        """Raises `CheckError` if the claim cannot be checked, `NotYetError` if not yet."""
        with STAGES["parse"].time():
            claim = parse_claim(payload, self.limits)
            case = open_case(claim, find_terms(claim), inline_terms=self.inline_terms)
        with STAGES["read"].time():
            # Answered lines are read too: an unchanged request finds its saved reply, and is free.
            read = self.reader.read(case.texts, tuple(case.terms.categories.values()))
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
            return recheck(case, {**read.readings, **answered_readings(claim, answers)}, run)
