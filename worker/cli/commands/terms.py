"""`terms init`, `add` and `list`: a first terms file, and the engagements the service knows."""

import getpass
from dataclasses import asdict
from operator import attrgetter
from pathlib import Path
from typing import Annotated

import typer

from adapters.formats.terms.loading import starting_terms
from policy.errors import UsageError
from policy.text import counted
from worker.cli.options import AsJson
from worker.cli.output.terminal import print_json, print_table, say
from worker.connection import connected
from worker.settings import load_settings

_COLUMNS = {
    "Engagement": "engagement_id",
    "Client": "client",
    "Start": "start",
    "End": "end",
    "Currency": "currency",
    "Version": "terms_version",
}

app = typer.Typer(help="Start a terms file; register and list engagements.", no_args_is_help=True)


@app.command("init")
def init_terms(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write. It must not exist yet.")
    ] = Path("terms.yaml"),
) -> None:
    """Write a commented terms file to start from."""
    if file.suffix.lower() in (".csv", ".json", ".tsv", ".xlsx"):
        raise UsageError(f"{file}: the starting file is YAML, so end its name in .yaml")
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(starting_terms())
    except FileExistsError:
        raise UsageError(f"{file} already exists and was left alone; give another name") from None
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}") from None
    say(f"Wrote {file}. Put the client's terms in it, then give it to `check` with --terms.")


@app.command("add")
def add_terms(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="YAML, JSON, CSV or XLSX: one engagement or several."),
    ],
    recheck: Annotated[
        bool, typer.Option("--recheck", help="Check their finished claims again.")
    ] = False,
    by: Annotated[
        str, typer.Option(metavar="NAME", help="Who registers them. By default, your login.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Register engagements, and wake the claims that are waiting for them."""
    from tasks.terms import read_terms, register_terms
    from worker.wiring import limits

    settings = load_settings()
    engagements = read_terms(files, limits(settings))
    with connected(settings) as store:
        registrations = register_terms(store, engagements, recheck=recheck, by=by or _user())
    for each in registrations:
        if as_json:
            print_json(asdict(each))
        else:
            effects = {"woken": each.woken, "to be checked again": each.rechecked}
            said = [f"{counted(count, 'claim')} {what}" for what, count in effects.items() if count]
            say("; ".join([f"Registered {each.engagement_id}", *said]) + ".")


@app.command("list")
def list_terms(as_json: AsJson = False) -> None:
    """List the registered engagements."""
    with connected(load_settings()) as store:
        engagements = store.terms.all()
    if as_json:
        for engagement in engagements:
            print_json(engagement.model_dump(mode="json", exclude_unset=True))
    elif engagements:
        rows = map(attrgetter(*_COLUMNS.values()), engagements)
        print_table(tuple(_COLUMNS), rows)
    else:
        say("No engagements are registered. Add some with `expensecheck terms add FILE`.")


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return ""
