"""`demo`, `up`, `worker` and `serve`: the commands that run the service."""

from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.formats import ReadOptions
from policy.errors import ExpenseCheckError
from policy.terms.engagement import Engagement
from policy.text import counted
from worker.cli.commands.draft import draft_files, tally
from worker.cli.commands.submit import report_when_finished, send_files
from worker.cli.options import AsJson, Reader
from worker.cli.output.terminal import err, note
from worker.connection import address, connected
from worker.settings import ReaderName, Settings, load_settings

if TYPE_CHECKING:
    from socket import socket

    from worker.local import Child

_EXAMPLES = Path(__file__).parents[4] / "examples"
_LETTERS = _EXAMPLES / "letters"
_DEMO_SECONDS = 150
_LASTING_PLACES = ("database_url", "files_url")


def demo(
    reader: Reader = ReaderName.EMBEDDED,
    as_json: AsJson = False,
    serving: Annotated[
        bool, typer.Option("--serve", help="Then keep running, with the review board.")
    ] = False,
) -> None:
    """Draft terms from an example letter, check claims through a real queue, and stop."""
    from adapters.redis.server import LocalRedis
    from monitoring.logs import configure_logging
    from worker.local import server_process, signals_as_interrupts, supervise, using, worker_process

    configure_logging("error")
    with signals_as_interrupts(), ExitStack() as running:
        directory = Path(running.enter_context(TemporaryDirectory(prefix="expensecheck-")))
        settings = load_settings(
            reader=reader, data_dir=directory, log_level="error", metrics_port=0, web_metrics_port=0
        )
        listener = running.enter_context(_listen(settings)) if serving else None
        redis = running.enter_context(LocalRedis(directory / "redis"))
        # The examples must not reach a real archive or bucket that the environment names.
        settings = using(redis, settings.model_copy(update=dict.fromkeys(_LASTING_PLACES)))
        # Nothing outlives the demo, so its processes have nothing to finish.
        checker = running.enter_context(worker_process(settings, redis, grace_seconds=0))
        _run_examples(settings, checker, as_json=as_json)
        if not as_json:
            err.print()
            note(f"These claims are in {_EXAMPLES / 'claims'}.")
            note(f"The last, with the letters that its terms were drafted from, is in {_LETTERS}.")
            note("To draft your own terms: expensecheck terms draft FILE --output terms.yaml")
            note("To check your own claims: expensecheck check FILE --terms FILE")
        if listener:
            with suppress(KeyboardInterrupt):
                server = running.enter_context(
                    server_process(settings, redis, listener, grace_seconds=0)
                )
                _announce(listener)
                note("Ctrl-C stops the demo, and nothing is kept.")
                supervise(redis, checker, server)


def _draft_example(settings: Settings) -> Engagement:
    letters = [_LETTERS / "engagement-letter.md", _LETTERS / "amendment-1.md"]
    draft = draft_files(letters, settings, given={})
    if not draft.clauses:
        raise ExpenseCheckError(f"No expense terms were found in {letters[0]}.")
    note(f"Drafted the terms of {draft.terms['engagement_id']} from {tally(draft)}.")
    for warning in draft.warnings:
        note(warning)
    note("A person would now read each term against its quote. The demo confirms them unread.")
    return Engagement.model_validate(draft.terms)


def _run_examples(settings: Settings, process: "Child", *, as_json: bool) -> None:
    from tasks.terms import read_terms, register_terms
    from worker.wiring import limits

    def require_worker() -> None:
        if (status := process.poll()) is not None:
            raise ExpenseCheckError(f"The demo's worker stopped with status {status}.")

    bounds = limits(settings)
    drafted = _draft_example(settings)
    with connected(settings) as store:
        register_terms(store, read_terms([_EXAMPLES / "terms.yaml"], bounds))
        register_terms(store, [drafted], confirmed_by="the demo")
        sent = send_files(
            store,
            settings,
            [_EXAMPLES / "claims", _LETTERS / "claim.json"],
            ReadOptions(limits=bounds),
            timeout=_DEMO_SECONDS,
        )
        note(f"Sent {counted(len(sent), 'claim')} to Redis at {address(settings)}.")
        note(f"A Celery worker is checking them with the {settings.reader} reader.")
        err.print()
        report_when_finished(
            store, sent, as_json=as_json, timeout=_DEMO_SECONDS, watch=require_worker
        )


def up(reader: Reader = None) -> None:
    """Run the whole service until stopped, with its own Redis if none is configured."""
    from adapters.redis.server import LocalRedis
    from monitoring.logs import configure_logging
    from worker.local import (
        server_process,
        signals_as_interrupts,
        supervise,
        using,
        worker_processes,
    )

    settings = load_settings(reader=reader)
    configure_logging(settings.log_level)
    with signals_as_interrupts(), suppress(KeyboardInterrupt), ExitStack() as running:
        redis = None
        if settings.redis_url is None:
            redis = running.enter_context(LocalRedis(settings.data_dir / "redis"))
            settings = using(redis, settings)
            note(f"The URL of this Redis, for other programs, is in {settings.data_dir}/redis/url.")
        listener = running.enter_context(_listen(settings))
        with connected(settings):
            note(f"Running on Redis at {address(settings)} with the {settings.reader} reader.")
        grace = settings.shutdown_seconds + 5
        workers = running.enter_context(worker_processes(settings, redis, grace_seconds=grace))
        server = running.enter_context(
            server_process(settings, redis, listener, grace_seconds=grace)
        )
        _announce(listener)
        note("Send claims with `expensecheck submit FILE`. Ctrl-C stops the service.")
        supervise(redis, *workers, server)


def worker(reader: Reader = None) -> None:
    """Run one worker. Any number may share a Redis, and one alone is a complete service."""
    from worker.service import run_worker

    settings = load_settings(reader=reader)
    with connected(settings):
        raise typer.Exit(run_worker(settings))


def serve(
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where to listen. Overrides EXPENSECHECK_HOST."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", help="0 picks a free one. Overrides EXPENSECHECK_PORT."),
    ] = None,
) -> None:
    """Run the HTTP API and the review board. Workers check the claims."""
    from monitoring.logs import configure_logging
    from worker.local import signals_as_interrupts
    from worker.web.server import run_server

    settings = load_settings(host=host, port=port)
    configure_logging(settings.log_level)
    with (
        signals_as_interrupts(),
        suppress(KeyboardInterrupt),
        _listen(settings) as listener,
        connected(settings) as store,
    ):
        _announce(listener)
        run_server(settings, store, listener)


def _listen(settings: Settings) -> "socket":
    from worker.web.listener import listen

    return listen(settings)


def _announce(listener: "socket") -> None:
    from worker.web.listener import url_of

    note(f"The review board and the API are at {url_of(listener)}")
