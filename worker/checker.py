"""Checking in this process with no Redis, wired once for the command and the Python API."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from adapters.formats import Document, ReadOptions
from policy.results.result import Failure
from policy.rules.given_terms import GivenTerms
from policy.terms.engagement import Engagement
from tasks.checking.batch import Outcome, check_all
from tasks.submit.files import read_claims
from worker import wiring
from worker.settings import Settings


class Checker:
    def __init__(self, settings: Settings, engagements: Sequence[Engagement]) -> None:
        self._settings = settings
        self._terms = GivenTerms(engagements, inline_terms=settings.inline_terms)
        self._receipts = wiring.local_receipts(settings)
        self._pipeline = replace(
            wiring.build_pipeline(settings),
            read_receipt=self._receipts.reading,
            guidelines=self._terms.named,
        )

    def read(
        self,
        paths: Iterable[Path],
        options: ReadOptions,
        *,
        besides: Iterable[Path],
        on_remark: Callable[[str], None],
    ) -> Iterator[Document | Failure]:
        """The claims in files and folders. `besides` are files there that hold none."""
        settings = self._settings
        references = filter(
            None,
            (
                settings.ecb_rates,
                settings.gsa_rates,
                settings.card_statements,
                settings.rate_tables,
            ),
        )
        attacher = wiring.attacher(settings, self._receipts)
        return read_claims(
            paths, options, attacher, besides=[*besides, *references], on_remark=on_remark
        )

    def check(self, documents: Iterable[Document | Failure]) -> Iterator[Outcome]:
        return check_all(self._pipeline, documents, self._terms, self._settings.claims_at_once)
