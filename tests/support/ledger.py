"""Stepping the ledger by hand, to stage what timing alone would rarely produce."""

from adapters.formats import Limits
from adapters.ledger import keys
from adapters.readers.columns import ColumnsReader
from tasks.checking.pipeline import Pipeline
from tasks.checking.runner import Runner
from tasks.submit.claims import submit as submit_payloads
from tests.support.claims import payload


def submit(store, *claims):
    return [each.outcome for each in submit_payloads(store, map(payload, claims), Limits())]


def drain(store, reader=None, **options):
    """Run everything that is due in this process, as a worker would."""
    runner = Runner(store, Pipeline(reader or ColumnsReader(), **options), longest_run_seconds=60)
    while due := store.leases.dispatch(64).to_wake:
        for claim_id in due:
            runner.run(claim_id)


def result_for(lease):
    return Pipeline(ColumnsReader()).check(lease.payload, revision=lease.revision)


def backdate(store, place, *claim_ids):
    store.redis.zadd(keys.place(place), dict.fromkeys(claim_ids, 1), xx=True)
