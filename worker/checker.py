"""Checking with no Redis, wired once for the command and the Python API."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from adapters.formats import Document, ReadOptions
from policy.results.result import Failure
from policy.rules.given_terms import GivenTerms
from policy.terms.engagement import Engagement
from tasks.checking.batch import Outcome, Series, check_all
from tasks.checking.sharing import check_shared
from tasks.submit.files import read_claims
from worker import wiring
from worker.assistant import AssistantProcess
from worker.settings import Settings


class Checker:
    def __init__(self, settings: Settings, engagements: Sequence[Engagement]) -> None:
        self._settings = settings
        self._engagements = engagements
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
        attacher = wiring.attacher(self._settings, self._receipts)
        others = [*besides, *self._references()]
        return read_claims(paths, options, attacher, besides=others, on_remark=on_remark)

    def check(self, documents: Iterable[Document | Failure]) -> Generator[Outcome, None, None]:
        yield from check_all(self._pipeline, documents, self._terms, self._settings.claims_at_once)

    def check_in_processes(
        self, documents: Iterable[Document | Failure]
    ) -> Generator[Outcome, None, None]:
        """The same outcomes. The other processes start while the input is being read."""
        settings = self._settings
        # A budget is kept by one process, and a pipe can be read by only one.
        is_piped = not all(path.is_file() or path.is_dir() for path in self._references())
        if settings.is_hosted or is_piped:
            yield from self.check(documents)
            return
        with ExitStack() as running:
            assistants = [
                running.enter_context(AssistantProcess(settings, self._engagements))
                for _ in range(settings.process_count() - 1)
            ]
            yield from check_shared(Series(self._pipeline, self._terms), documents, assistants)

    def _references(self) -> list[Path]:
        given = self._settings
        paths = given.ecb_rates, given.gsa_rates, given.card_statements, given.rate_tables
        return [path for path in paths if path]
