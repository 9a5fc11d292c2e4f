"""Failovers under three real sentinels: what a worker survives, and what lag costs."""

import signal
from collections import Counter
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from redis import ResponseError

from adapters.ledger import State, Store, connect
from tests.support.claims import claim, line
from tests.support.ledger import drain
from tests.support.redis_servers import Authority, Server
from tests.support.service import enqueue, eventually, failures, hosted, results, until
from tests.support.web import Site, refusal

pytestmark = pytest.mark.heavy

DATA_NODE = (
    "appendonly yes",
    "appendfsync always",
    "masterauth data",
    "repl-diskless-sync-delay 0",
)


@contextmanager
def deployment(directory, tls=None):
    with ExitStack() as stack:

        def start(name, *lines, **options):
            return stack.enter_context(Server(directory / name, *lines, tls=tls, **options))

        master = start("master", *DATA_NODE, password="data")
        replica = start(
            "replica", *DATA_NODE, f"replicaof 127.0.0.1 {master.port}", password="data"
        )
        eventually(lambda: replica.client.info()["master_link_status"] == "up")
        watching = (
            f"sentinel monitor main 127.0.0.1 {master.port} 2",
            "sentinel auth-pass main data",
            "sentinel down-after-milliseconds main 2000",
            "sentinel failover-timeout main 5000",
        )
        sentinels = [
            start(f"sentinel-{n}", *watching, password="watch", arguments=["--sentinel"])
            for n in range(3)
        ]
        eventually(lambda: all(knows_everyone(each) for each in sentinels))

        hosts = ",".join(f"127.0.0.1:{each.port}" for each in sentinels)
        url = f"redis{'s' if tls else ''}+sentinel://:data@{hosts}/main/1?sentinel_password=watch"
        url += f"&{tls.query()}" if tls else ""
        store = Store(stack.enter_context(connect(url)))
        store.prepare()
        yield SimpleNamespace(
            master=master, replica=replica, sentinels=sentinels, url=url, store=store
        )


def knows_everyone(sentinel):
    state = sentinel.client.sentinel_master("main")
    return (state["num-slaves"], state["num-other-sentinels"]) == (1, 2)


def await_promotion(redis):
    def named(sentinel):
        return sentinel.client.sentinel_master("main")["port"]

    living = [each for each in redis.sentinels if each.process.poll() is None]
    eventually(lambda: all(named(each) == redis.replica.port for each in living))


def cut_replication(redis):
    """The replica stays up and eligible, but hears no more from the master."""
    offset = redis.master.client.info()["master_repl_offset"]
    eventually(lambda: redis.replica.client.info()["slave_repl_offset"] >= offset)
    redis.replica.client.config_set("masterauth", "outdated")
    redis.master.client.client_kill_filter(_type="replica")


def claims(start, stop):
    return [claim(f"EX-{n}", line(description=f"Hotel, folio {n}")) for n in range(start, stop)]


def published(store):
    return Counter((each["claim_id"], each["revision"]) for each in results(store))


def once_each(sent):
    return {(each["claim_id"], 1): 1 for each in sent}


@pytest.mark.parametrize(
    ("fault", "encrypted"),
    [(signal.SIGKILL, False), (signal.SIGKILL, True), (signal.SIGSTOP, False)],
    ids=["killed", "killed-tls", "frozen"],
)
def test_the_same_worker_carries_on_after_losing_the_master_and_a_sentinel(
    fault, encrypted, tmp_path, start_worker, provider
):
    provider.delay = 0.5
    with deployment(tmp_path, Authority(tmp_path / "ca") if encrypted else None) as redis:
        store = redis.store
        worker = start_worker(redis_url=redis.url, **hosted(provider)).ready()
        enqueue(store, *claims(0, 100))
        eventually(lambda: len(results(store)) >= 10 and store.claims.counts()[State.RUNNING])
        redis.master.process.send_signal(fault)
        redis.sentinels[0].kill()
        assert len(provider.requests) < 100

        await_promotion(redis)
        enqueue(store, *claims(100, 110))
        eventually(lambda: store.claims.counts()[State.DONE] == 110, timeout=120)

        assert published(store) == once_each(claims(0, 110))
        assert failures(store) == []
        assert worker.alive


def test_a_lagging_replica_forgets_claims_results_and_spending_until_they_are_sent_again(
    tmp_path, start_worker, provider
):
    replicated, unfinished, unheard_of = claims(0, 10), claims(10, 20), claims(20, 30)
    with deployment(tmp_path) as redis:
        store = redis.store
        start_worker(redis_url=redis.url, **hosted(provider, max_calls_per_day=30)).ready()
        enqueue(store, *replicated)
        until(store, done=10)
        store.gate.pause()
        enqueue(store, *unfinished)
        until(store, waiting=10)

        cut_replication(redis)
        store.gate.resume()
        enqueue(store, *unheard_of)
        until(store, done=30)
        seen_before = published(store)
        redis.master.kill()
        await_promotion(redis)

        assert published(store) == once_each(replicated)
        store.gate.resume()  # The first one was forgotten with the rest.
        until(store, done=20, waiting=0, queued=0, running=0)
        assert published(store) == once_each(replicated + unfinished)

        enqueue(store, *replicated, *unfinished, *unheard_of)
        until(store, done=30)
        assert published(store) == seen_before
        assert len(provider.requests) == 50  # Against a budget of 30.


def test_a_master_that_insists_on_a_replica_stops_the_work_instead_of_risking_it(
    tmp_path, start_worker, provider
):
    provider.delay = 0.5
    with deployment(tmp_path) as redis:
        store = redis.store
        redis.master.client.config_set("min-replicas-to-write", 1)
        worker = start_worker(redis_url=redis.url, **hosted(provider)).ready()
        enqueue(store, *claims(0, 60))
        eventually(lambda: results(store))

        cut_replication(redis)
        with pytest.raises(ResponseError, match="NOREPLICAS"):
            enqueue(store, *claims(60, 61))
        eventually(lambda: worker.events("redis.unavailable"))
        redis.master.kill()
        await_promotion(redis)

        until(store, done=60)
        assert published(store) == once_each(claims(0, 60))
        assert worker.alive


@contextmanager
def api_of(redis):
    site = Site(redis.store, redis_url=redis.url)
    try:
        yield site.client()
    finally:
        site.stop()


def test_no_claim_that_got_202_is_lost_when_a_living_master_is_replaced(tmp_path, start_worker):
    with deployment(tmp_path) as redis, api_of(redis) as api:
        worker = start_worker(redis_url=redis.url).ready()
        unsent, accepted = iter(claims(0, 10_000)), []

        def send():
            each = next(unsent)
            if api.post("/v1/claims", json=each).status_code == 202:
                accepted.append(each["claim_id"])

        def is_promoted():
            send()
            return redis.sentinels[0].client.sentinel_master("main")["port"] == redis.replica.port

        eventually(lambda: send() or len(accepted) >= 10)
        # From here the sentinels cannot demote the old master, which goes on taking writes.
        redis.master.client.execute_command("ACL SETUSER default -slaveof -replicaof")
        redis.sentinels[0].client.execute_command("SENTINEL", "FAILOVER", "main")
        eventually(is_promoted)
        await_promotion(redis)
        enqueue(redis.store, *claims(-5, 0))

        expected = {*accepted, *(each["claim_id"] for each in claims(-5, 0))}
        with connect(f"redis://:data@127.0.0.1:{redis.replica.port}/1") as promoted:
            eventually(lambda: expected <= {x for x, _ in published(Store(promoted))}, timeout=30)
        assert redis.master.client.info()["role"] == "master"
        assert worker.alive

        redis.master.kill()
        before = len(accepted)
        eventually(lambda: send() or len(accepted) > before)


def test_nothing_gets_202_while_a_replica_that_could_be_promoted_lacks_it(tmp_path):
    with deployment(tmp_path) as redis, api_of(redis) as api:
        assert api.post("/v1/claims", json=claim("EX-1")).status_code == 202
        drain(redis.store)

        cut_replication(redis)

        sent = api.post("/v1/claims", json=claim("EX-2"))
        replayed = api.post("/v1/claims/EX-1/replay?force=true")
        assert refusal(sent) == refusal(replayed) == (503, "store-unavailable")


def test_a_wrong_master_name_or_sentinel_password_is_explained(cli, tmp_path):
    with deployment(tmp_path) as redis:
        for right, wrong in [("/main/", "/other/"), ("=watch", "=guessed")]:
            cli.configure(redis_url=redis.url.replace(right, wrong))
            done = cli("status")

            assert done.status == 1
            assert "has no master" in done.stderr
            assert "guessed" not in done.stderr
