"""`webhooks`: where events are sent."""

from typing import Annotated

from typer import Argument, Option, Typer

from policy.text import counted
from worker.cli.options import AsJson
from worker.cli.output.terminal import print_json, say
from worker.connection import connected
from worker.settings import load_settings

app = Typer(no_args_is_help=True, help="Send results, failures and marks to another system.")


@app.command()
def add(
    url: Annotated[str, Argument(metavar="URL", help="Where the workers post each event.")],
    after: Annotated[
        str | None, Option(metavar="CURSOR", help="Start after this event, and not from now.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add a web hook, and print its signing secret this once."""
    from tasks.events.hooks import add_hook

    with connected(load_settings()) as store:
        hook = add_hook(store, url, after)
    if as_json:
        print_json(hook.model_dump(mode="json"))
        return
    say(f"Added web hook {hook.id}. Its signing secret is not shown again:")
    say(hook.secret)


@app.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the web hooks, and say which are failing."""
    from tasks.events.hooks import list_hooks

    with connected(load_settings()) as store:
        hooks = list_hooks(store)
    for hook in hooks:
        if as_json:
            print_json(hook.model_dump(mode="json"))
        elif hook.problem:
            say(f"{hook.id}  {hook.url}  failed {counted(hook.failures, 'time')}: {hook.problem}")
        else:
            say(f"{hook.id}  {hook.url}")
    if not (hooks or as_json):
        say("There are no web hooks.")


@app.command()
def remove(hook_id: Annotated[str, Argument(metavar="ID", help="As `list` shows it.")]) -> None:
    """Stop sending events to a web hook."""
    from tasks.events.hooks import remove_hook

    with connected(load_settings()) as store:
        remove_hook(store, hook_id)
    say(f"Removed web hook {hook_id}.")
