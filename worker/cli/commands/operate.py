"""`answer`, `replay`, `discard`, `pause` and `resume`: what a person does to a running service."""

from typing import Annotated

import typer
from typer import Argument, Option

from policy.errors import ExpenseCheckError, UsageError
from worker.cli.options import AsJson, ClaimId
from worker.cli.output.terminal import complain, print_json, say
from worker.connection import connected
from worker.settings import load_settings


def answer(
    claim_id: ClaimId,
    line: Annotated[int, Option(metavar="N", help="The line's number.")],
    category: Annotated[str, Option(metavar="NAME", help="What the expense was.")],
    units: Annotated[int, Option(metavar="N", min=0, help="How many units it covers.")],
    by: Annotated[str, Option(metavar="NAME", help="Who says so.")],
    as_json: AsJson = False,
) -> None:
    """Give a person's reading of a line. The claim is checked again with it."""
    from tasks.review.answer import answer as give_answer
    from worker.wiring import limits

    settings = load_settings()
    with connected(settings) as store:
        give_answer(
            store,
            limits(settings),
            claim_id,
            line=line,
            category=category,
            units=units,
            by=by,
            inline_terms=settings.inline_terms,
        )
    sentence = f"Line {line} of {claim_id} is answered."
    _confirm(sentence, as_json, claim_id=claim_id, outcome="answered")


def replay(
    claim_ids: Annotated[list[str] | None, Argument(metavar="ID", help="Claims' ids.")] = None,
    all_failed: Annotated[bool, Option("--all-failed", help="Every failed claim.")] = False,
    force: Annotated[bool, Option("--force", help="Replay a finished claim too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run failed claims again from their stored input."""
    from tasks.replay import replay as replay_claim
    from tasks.replay import replay_failed

    if bool(claim_ids) == all_failed:
        raise UsageError("Give either claims' ids or --all-failed.")
    replayed, refused = [], False
    with connected(load_settings()) as store:
        if all_failed:
            replayed += replay_failed(store)
        for claim_id in claim_ids or ():
            try:
                replay_claim(store, claim_id, force=force)
            except ExpenseCheckError as error:
                complain(str(error))
                refused = True
            else:
                replayed.append(claim_id)
    for claim_id in replayed:
        _confirm(f"{claim_id} is queued again.", as_json, claim_id=claim_id, outcome="replayed")
    if refused:
        raise typer.Exit(1)
    if not replayed and not as_json:
        say("There are no failed claims.")


def discard(claim_id: ClaimId, as_json: AsJson = False) -> None:
    """Drop a failed claim."""
    from tasks.replay import discard as discard_claim

    with connected(load_settings()) as store:
        discard_claim(store, claim_id)
    _confirm(f"{claim_id} is discarded.", as_json, claim_id=claim_id, outcome="discarded")


def pause(as_json: AsJson = False) -> None:
    """Stop model calls on every worker. Claims that need one wait."""
    with connected(load_settings()) as store:
        store.gate.pause()
    sentence = "Model calls are paused. `expensecheck resume` starts them again."
    _confirm(sentence, as_json, paused=True)


def resume(as_json: AsJson = False) -> None:
    """Allow model calls again."""
    with connected(load_settings()) as store:
        store.gate.resume()
    _confirm("Model calls are allowed again.", as_json, paused=False)


def _confirm(sentence: str, as_json: bool, **facts: object) -> None:
    if as_json:
        print_json(facts)
    else:
        say(sentence)
