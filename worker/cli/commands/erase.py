"""`erase`: removing a person."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from policy.text import counted
from worker.cli.options import AsJson
from worker.cli.output.terminal import complain, print_json, say
from worker.connection import connected
from worker.settings import load_settings


def erase(
    claimant: Annotated[str, Option(metavar="NAME", help="The person, as the claims name them.")],
    by: Annotated[str, Option(metavar="NAME", help="Who erases. This is recorded.")],
    as_json: AsJson = False,
) -> None:
    """Remove a claimant's claims, results and receipts for good."""
    from tasks.erase import erase as erase_claimant
    from worker.wiring import document_limits, limits

    settings = load_settings()
    with connected(settings) as store:
        done = erase_claimant(
            store, limits(settings), claimant, by=by, document_limits=document_limits(settings)
        )
    if as_json:
        print_json(asdict(done))
        return
    say(f"Erased {counted(done.claims, 'claim')} and {counted(done.receipts, 'receipt')}.")
    if done.shared_receipts:
        say(f"Kept {counted(done.shared_receipts, 'receipt')} that other people's claims cite.")
    if done.still_named_in:
        say(f"Other people's claims still hold the name: {', '.join(done.still_named_in)}.")
    if done.drafts:
        say(f"Discarded {counted(done.drafts, 'draft')} of terms that held the name.")
    if done.still_in_terms:
        say("Registered terms and their documents are left alone. These still hold the name:")
        for place in done.still_in_terms:
            say(f"- {place}")
        say("The manual's page “Erasing a person” says how to remove it from them.")
    if not done.redis_file_rewritten:
        complain("Redis did not rewrite its file, which may hold the name until it does.")
