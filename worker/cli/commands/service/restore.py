"""`restore`: what an operator runs after Redis or the archive has lost data."""

from contextlib import ExitStack
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Option

from policy.text import counted
from worker.cli.options import AsJson
from worker.cli.output.terminal import complain, err, print_json, say
from worker.connection import connected
from worker.settings import load_settings


def restore(
    accept_loss: Annotated[
        bool, Option("--accept-loss", help="Go on although some claims cannot be recovered.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Reconcile Redis and the archive, after either was lost or restored from a backup."""
    from adapters.redis.server import LocalRedis
    from tasks.restore import restore as reconcile
    from worker.local import signals_as_interrupts, using
    from worker.wiring import limits

    settings = load_settings()
    with signals_as_interrupts(), ExitStack() as running:
        if settings.redis_url is None:
            redis = running.enter_context(LocalRedis(settings.data_dir / "redis"))
            settings = using(redis, settings)
        store = running.enter_context(connected(settings))
        outcome = reconcile(store, limits(settings), accept_loss=accept_loss)
    if as_json:
        print_json(asdict(outcome))
    else:
        for claim_id in outcome.lost:
            say(f"{claim_id} cannot be recovered: send it again.")
        for claim_id in outcome.incomplete:
            say(f"{claim_id} may lack answers, revisions or earlier versions since the backup.")
    if not outcome.is_done:
        complain("Nothing was changed. Restore a later backup, or go on with --accept-loss.")
        raise typer.Exit(1)
    if not as_json:
        say(
            f"Redis and the archive agree. Put back into Redis: engagements {outcome.engagements}, "
            f"claims {outcome.claims} (unfinished {outcome.unfinished}), "
            f"receipts {outcome.receipts}."
        )
        say("What neither of them held is unknown here: send again any claim that has no result.")
    err.print(
        f"Web hooks are not restored, and Redis holds {counted(outcome.webhooks, 'hook')}. "
        "A missing one gets no events until you add it again, with a new secret: "
        "expensecheck webhooks add URL --after CURSOR, from the last event that it received."
    )
