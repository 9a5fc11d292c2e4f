"""`terms ask`: the passages of a client's documents that bear on a question."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policy.errors import UsageError
from worker.cli.commands.draft import document_bytes
from worker.cli.options import AsJson, Reader
from worker.cli.output.terminal import note, print_json, say
from worker.connection import connected
from worker.settings import Settings, load_settings

if TYPE_CHECKING:
    from policy.letters.replies import DocumentsReply


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In everyday words.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="PDF, DOCX, Markdown, HTML or text: one engagement's."),
    ] = None,
    engagement_id: Annotated[
        str | None,
        typer.Option("--engagement", metavar="ID", help="Ask a registered engagement's documents."),
    ] = None,
    reader: Reader = None,
    as_json: AsJson = False,
) -> None:
    """Find what a client's documents say to a question. Files need no Redis."""
    from monitoring.logs import configure_logging
    from tasks.letters.ask import require_question
    from worker import wiring

    if bool(files) == bool(engagement_id):
        raise UsageError("after the question, give either files or --engagement ID")
    require_question(question)
    settings = load_settings(reader=reader)
    configure_logging("error")
    if engagement_id:
        reply = _of_engagement(question, engagement_id, settings)
    else:
        reply = _of_files(question, files or (), settings)
    for warning in wiring.extractor_warnings(settings):
        note(warning)
    if as_json:
        print_json(reply.as_json())
    else:
        _show(reply)


def _of_files(question: str, files: Sequence[Path], settings: Settings) -> "DocumentsReply":
    from tasks.letters import ask as asking
    from tasks.letters.gather import gather
    from worker import wiring

    limits = wiring.document_limits(settings)
    contents = [(path.name, document_bytes(path, limits.max_bytes)) for path in files]
    # A reply shows where each passage is from, so no person need say first what a file is.
    gathered = gather(contents, limits, in_doubt="guidelines")
    for report in gathered.reports:
        for remark in report.remarks:
            note(f"{report.name}{'' if report.used else ' was left out'}: {remark}")
    encoder, answerer = wiring.build_encoder(settings), wiring.build_answerer(settings)
    return asking.ask(question, gathered.documents, encoder, answerer=answerer)


def _of_engagement(question: str, engagement_id: str, settings: Settings) -> "DocumentsReply":
    from tasks.letters import ask as asking
    from tasks.terms import terms_history, version_among
    from tasks.terms.documents import documents_of, read_each
    from worker import wiring

    with connected(settings) as store:
        terms = version_among(terms_history(store, engagement_id)).terms
        kept = documents_of(store, engagement_id)
        read = read_each(store, kept, wiring.document_limits(settings))
        for name in kept.keys() - read.keys():
            note(f"{name} was left out: it is kept with the terms, but cannot be read here.")
        if not kept:
            note(f"No documents are kept with {engagement_id}, so only what it quotes was asked.")
        encoder, answerer = wiring.build_encoder(settings), wiring.build_answerer(settings, store)
        return asking.ask(question, [*read.values()], encoder, terms=terms, answerer=answerer)


def _show(reply: "DocumentsReply") -> None:
    if reply.answer:
        say(reply.answer)
    elif reply.abstained and reply.passages:
        say("No answer could be drawn from the documents. These passages come nearest.")
    elif reply.abstained:
        say("No passage was found that bears on the question.")
    for number, passage in enumerate(reply.passages, start=1):
        say(f"{number}. {passage.basis}")
        if passage.lead_in:
            say(f"Listed under “{passage.lead_in}”")
