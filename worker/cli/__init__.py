"""The `expensecheck` command. Commands import Redis, Celery and the readers only when they run."""

import io
import sys
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from policy.errors import ExpenseCheckError, UsageError
from worker.cli.commands import check, erase, operate, schema, status, submit, terms
from worker.cli.commands.review import export, handover, marks, month, sample
from worker.cli.commands.service import preflight, restore, run, webhooks
from worker.cli.output.terminal import complain

_PLUGINS = "expensecheck.commands"
_COMMANDS = {
    "Check claims": (run.demo, check.check, schema.schema),
    "Run the service": (
        run.up,
        run.worker,
        run.serve,
        preflight.preflight,
        operate.pause,
        operate.resume,
        restore.restore,
    ),
    "Use the service": (
        submit.submit,
        status.status,
        status.versions,
        status.search,
        status.results,
        status.failed,
        month.month,
        export.export,
        handover.queries,
        handover.handover,
        sample.sample,
        operate.answer,
        operate.supply,
        marks.review,
        marks.withdraw,
        operate.replay,
        operate.discard,
        erase.erase,
    ),
}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # An ASCII terminal cannot show × or €.
    # Typer itself ends quietly on Ctrl-C and on a broken pipe.
    try:
        _build_app()(prog_name="expensecheck")
    except ExpenseCheckError as error:
        complain(str(error))
        raise SystemExit(2 if isinstance(error, UsageError) else 1) from None


def _build_app() -> typer.Typer:
    # Typer's own tracebacks can show local variables, and those hold claims and keys.
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for panel, commands in _COMMANDS.items():
        for command in commands:
            app.command(rich_help_panel=panel)(command)
    app.add_typer(terms.app, name="terms", rich_help_panel="Use the service")
    app.add_typer(webhooks.app, name="webhooks", rich_help_panel="Run the service")
    for plugin in entry_points(group=_PLUGINS):
        app.command(plugin.name, rich_help_panel="More")(plugin.load())
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"expensecheck {version('expensecheck')}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Check expense claims against a client's terms: a model reads, code decides."""
