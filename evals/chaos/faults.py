"""The faults. Each strikes while a call is in flight, and returns when it has been lifted."""

import signal
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from random import Random

from adapters.ledger import State
from evals.chaos.model import Misbehaviour
from evals.chaos.rig import LEASE_SECONDS, ChaosRig, StalledError
from evals.chaos.workload import Stay
from evals.provider import Reply, dropped_connection, garbage, hang, http_error, raw_text

Fault = Callable[[ChaosRig], None]


def worker_killed(rig: ChaosRig) -> None:
    rig.busy_worker().end()


def worker_terminated(rig: ChaosRig) -> None:
    worker = rig.busy_worker()
    worker.send(signal.SIGTERM)
    rig.wait_for("a worker to exit after SIGTERM", lambda: not worker.alive)


def worker_frozen(rig: ChaosRig) -> None:
    worker = rig.busy_worker()
    worker.send(signal.SIGSTOP)
    rig.hold(LEASE_SECONDS + rig.random.uniform(1, 2))
    worker.send(signal.SIGCONT)


def redis_killed(rig: ChaosRig) -> None:
    _interrupt_redis(rig, rig.server.kill)


def redis_restarted(rig: ChaosRig) -> None:
    _interrupt_redis(rig, rig.server.stop)


def redis_full(rig: ChaosRig) -> None:
    rig.busy_worker()
    used, _ = rig.store.memory()
    refusals = rig.producer.refusals
    rig.store.redis.config_set("maxmemory", used // 2)
    rig.wait_for("a full Redis to refuse a claim", lambda: rig.producer.refusals > refusals)
    rig.hold(_outage_seconds(rig))
    rig.store.redis.config_set("maxmemory", 0)


def database_killed(rig: ChaosRig) -> None:
    rig.busy_worker()
    rig.postgres.kill()
    _go_on_without_database(rig)
    rig.postgres.start()


def database_stalled(rig: ChaosRig) -> None:
    rig.busy_worker()
    rig.postgres.signal(signal.SIGSTOP)
    _go_on_without_database(rig)
    rig.postgres.signal(signal.SIGCONT)


def provider_429(rig: ChaosRig) -> None:
    _spoil_calls(rig, lambda _: http_error(429, headers={"retry-after": "1"}))


def provider_500(rig: ChaosRig) -> None:
    _spoil_calls(rig, lambda _: http_error(500))


def provider_hangs(rig: ChaosRig) -> None:
    _spoil_calls(rig, lambda _: hang())


def provider_garbage(rig: ChaosRig) -> None:
    replies: Iterator[Reply] = cycle([raw_text("Happy to help!"), garbage(), dropped_connection()])

    def babble(claim: Stay) -> Reply:
        # Prose twice over would rightly fail the claim as `invalid-reply`.
        if claim.claim_id in rig.model.babbled_to:
            return garbage()
        rig.model.babbled_to.add(claim.claim_id)
        return next(replies)

    _spoil_calls(rig, babble)


def poison_claim(rig: ChaosRig) -> None:
    """It goes on killing workers, perhaps during later faults, until it is given up."""
    rig.producer.send(rig.poison)
    rig.wait_for("the poison claim to kill a worker", lambda: rig.model.poisonings)


_REPEATABLE: tuple[Fault, ...] = (
    *(worker_killed, worker_terminated, worker_frozen),
    *(redis_killed, redis_restarted, redis_full),
    *(database_killed, database_stalled),
    *(provider_429, provider_500, provider_hangs, provider_garbage),
)
FAULTS = (poison_claim, *_REPEATABLE)


def schedule(count: int, random: Random) -> list[Fault]:
    """One poison claim and the other kinds in equal shares, shuffled."""
    faults = [poison_claim, *islice(cycle(_REPEATABLE), count - 1)]
    random.shuffle(faults)
    return faults


def _outage_seconds(rig: ChaosRig) -> float:
    """Sometimes shorter than a lease, sometimes longer."""
    return LEASE_SECONDS * rig.random.uniform(0.3, 1.5)


def _interrupt_redis(rig: ChaosRig, end: Callable[[], None]) -> None:
    rig.busy_worker()
    url = rig.server.url
    end()
    rig.hold(_outage_seconds(rig))
    rig.server.start()
    if rig.server.url != url:
        raise StalledError("another program took Redis's port while it was down")


def _go_on_without_database(rig: ChaosRig) -> None:
    rig.hold(_outage_seconds(rig))
    done = rig.count(State.DONE)
    rig.wait_for("a result while the database is down", lambda: rig.count(State.DONE) > done)


def _spoil_calls(rig: ChaosRig, misbehaviour: Misbehaviour) -> None:
    rig.busy_worker()
    spoilt = rig.model.spoilt
    rig.model.misbehaviour = misbehaviour
    rig.wait_for("a call to spoil", lambda: rig.model.spoilt > spoilt)
    rig.hold(_outage_seconds(rig))
    rig.model.misbehaviour = None
