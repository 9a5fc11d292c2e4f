"""What a person does to a running service: `answer`, `supply`, `replay`, `pause` and the like."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from policy.errors import ExpenseCheckError, UsageError
from worker.cli.options import AsJson, ClaimId
from worker.cli.output.terminal import complain, print_json, say
from worker.connection import connected
from worker.settings import load_settings

_Line = Annotated[int, Option(metavar="N", help="The line's number.")]
_By = Annotated[str, Option(metavar="NAME", help="Who says so.")]


def answer(
    claim_id: ClaimId,
    line: _Line,
    by: _By,
    category: Annotated[str | None, Option(metavar="NAME", help="What the expense was.")] = None,
    units: Annotated[
        int | None, Option(metavar="N", min=0, help="How many units it covers.")
    ] = None,
    take_back: Annotated[bool, Option("--take-back", help="Take the line's answer back.")] = False,
    remember: Annotated[
        bool, Option("--remember", help="Also map the line's code to this category in the terms.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Give a person's reading of a line. The claim is checked again with it."""
    from tasks.review.answer import answer as give_answer
    from worker.wiring import limits

    if take_back and category is None and units is None:
        _take_back(claim_id, line, "answer", by, as_json)
        return
    if take_back or category is None or units is None:
        raise UsageError("Give either --category and --units, or --take-back.")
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
            remember=remember,
        )
    sentence = f"Line {line} of {claim_id} is answered."
    _confirm(sentence, as_json, claim_id=claim_id, outcome="answered")


def supply(
    claim_id: ClaimId,
    line: _Line,
    by: _By,
    fact: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Such as city=London. Repeatable.")
    ] = None,
    approval: Annotated[str | None, Option(metavar="REF", help="An approval reference.")] = None,
    receipt: Annotated[Path | None, Option(metavar="FILE", help="A PDF or a picture.")] = None,
    take_back: Annotated[
        bool, Option("--take-back", help="Take back all that was supplied for the line.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Supply what a line was missing. The claim is checked again with it."""
    from adapters.receipts.files import ReceiptFile, ReceiptLeftOutError
    from tasks.review.supply import supply as supply_values
    from worker.wiring import limits, receipt_limits

    if take_back == bool(fact or approval is not None or receipt):
        raise UsageError("Give --fact, --approval or --receipt, or else --take-back.")
    if take_back:
        _take_back(claim_id, line, "supplied", by, as_json)
        return
    facts, settings = _facts(fact or []), load_settings()
    try:
        file = ReceiptFile.at(receipt, receipt_limits(settings)) if receipt else None
    except ReceiptLeftOutError as error:
        raise ExpenseCheckError(f"{receipt}: {error.message}") from None
    with connected(settings) as store:
        stated = supply_values(
            store,
            limits(settings),
            claim_id,
            line=line,
            by=by,
            facts=facts,
            approval=approval,
            receipt=file,
            inline_terms=settings.inline_terms,
        )
    sentence = f"Supplied for line {line} of {claim_id}: {', '.join(stated.values)}."
    _confirm(sentence, as_json, claim_id=claim_id, outcome="supplied")


def _facts(typed: list[str]) -> dict[str, str]:
    facts: dict[str, str] = {}
    for each in typed:
        name, equals, value = each.partition("=")
        name = name.strip().lower().replace("-", "_")
        if not equals or name in facts:
            raise UsageError(f"--fact {each}: give each fact once, as in city=London.")
        facts[name] = value
    return facts


def _take_back(
    claim_id: str, line: int, what: Literal["answer", "supplied"], by: str, as_json: bool
) -> None:
    from tasks.review.answer import take_back
    from worker.wiring import limits

    settings = load_settings()
    bounds, inline = limits(settings), settings.inline_terms
    with connected(settings) as store:
        take_back(store, bounds, claim_id, line=line, what=what, by=by, inline_terms=inline)
    sentence = f"It is taken back, and line {line} of {claim_id} is checked again."
    _confirm(sentence, as_json, claim_id=claim_id, outcome="taken-back")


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
