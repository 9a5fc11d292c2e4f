"""`terms`: a first terms file, and the engagements that the service knows."""

import getpass
import sys
from dataclasses import asdict
from operator import attrgetter
from pathlib import Path
from typing import Annotated

import typer

from adapters.formats.terms.loading import starting_terms
from policy.errors import UsageError
from policy.text import counted
from worker.cli.commands.ask import ask
from worker.cli.commands.draft import draft
from worker.cli.options import AsJson
from worker.cli.output.terminal import complain, print_json, print_table, say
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

_EngagementId = Annotated[str, typer.Argument(metavar="ID", help="An engagement or guidelines.")]

app = typer.Typer(help="Draft, register, show and try out terms.", no_args_is_help=True)
app.command("draft")(draft)
app.command("ask")(ask)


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
    confirmed_by: Annotated[
        str, typer.Option(metavar="NAME", help="Who has read a draft against its documents.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Register engagements, and wake the claims that are waiting for them."""
    from tasks.terms import read_terms, register_terms
    from worker.wiring import limits

    settings = load_settings()
    engagements = read_terms(files, limits(settings))
    with connected(settings) as store:
        registrations = register_terms(
            store,
            engagements,
            recheck=recheck,
            by=by or ("" if confirmed_by else _user()),
            confirmed_by=confirmed_by,
        )
    for each in registrations:
        if as_json:
            print_json(asdict(each))
        else:
            effects = {"woken": each.woken, "to be checked again": each.rechecked}
            said = [f"{counted(count, 'claim')} {what}" for what, count in effects.items() if count]
            confirmed = f", confirmed by {confirmed_by}" if confirmed_by else ""
            say("; ".join([f"Registered {each.engagement_id}{confirmed}", *said]) + ".")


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


@app.command("show")
def show_terms(
    engagement_id: _EngagementId,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="An earlier version, from `terms history`.")
    ] = None,
    as_written: Annotated[
        bool, typer.Option("--as-written", help="Leave out what they inherit.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print registered terms as a file that `terms add` takes."""
    from adapters.formats.terms.as_yaml import stated_keys, terms_as_yaml
    from tasks.terms import terms_history, version_among
    from worker.cli.output.terms import heading

    with connected(load_settings()) as store:
        found = version_among(terms_history(store, engagement_id), version)
    terms = found.as_written if as_written else found.terms
    if as_json:
        print_json(stated_keys(terms))
        return
    say(f"# {heading(found)}")
    if found.as_written.extends and not as_written:
        say(f"# With what it inherits from {found.as_written.extends}. To edit, use --as-written.")
    sys.stdout.write(terms_as_yaml(terms))


@app.command("history")
def show_history(engagement_id: _EngagementId, as_json: AsJson = False) -> None:
    """List every version of an engagement's terms: who, when and what changed."""
    from tasks.terms import VersionNote, terms_history
    from worker.cli.output.terms import print_version

    with connected(load_settings()) as store:
        history = terms_history(store, engagement_id)
    for version in history:
        if as_json:
            print_json(VersionNote.of(version))
        else:
            print_version(version)


@app.command("what-if")
def try_terms(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="The proposed terms.")],
    as_json: AsJson = False,
) -> None:
    """Show which finished lines would change under proposed terms. Nothing is published."""
    from tasks.terms import read_terms
    from tasks.what_if import what_if
    from worker.cli.output.terms import print_what_if
    from worker.wiring import limits, reference

    settings = load_settings()
    proposed = read_terms(files, limits(settings))
    with connected(settings) as store:
        tried = what_if(store, proposed, limits(settings), reference(settings)())
    if as_json:
        for change in tried.changes:
            print_json(change)
    else:
        print_what_if(tried)
    for failure in tried.failures:
        complain(f"{failure.claim_id} could not be checked: {failure.error.message}")
    if tried.failures:
        raise typer.Exit(1)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return ""
