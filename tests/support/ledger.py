"""Stepping the ledger by hand, to stage what timing alone would rarely produce."""

from adapters.formats import Limits
from adapters.ledger import keys
from adapters.readers.columns import ColumnsReader
from tasks import operations
from tasks.pipeline import Pipeline
from tasks.runner import Runner
from tests.support.claims import payload


def submit(store, *claims):
    return [each.outcome for each in operations.submit(store, map(payload, claims), Limits())]


def drain(store, reader=None):
    """Run everything that is due in this process, as a worker would."""
    runner = Runner(store, Pipeline(reader or ColumnsReader()), longest_run_seconds=60)
    while due := store.leases.dispatch(64).to_wake:
        for claim_id in due:
            runner.run(claim_id)


def result_for(lease):
    return Pipeline(ColumnsReader()).check(lease.payload, revision=lease.revision)


def backdate(store, place, *claim_ids):
    store.redis.zadd(keys.place(place), dict.fromkeys(claim_ids, 1), xx=True)
