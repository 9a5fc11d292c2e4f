"""Real workers against a Redis that has too little memory."""

import json
from subprocess import DEVNULL, PIPE

import pytest
from redis import OutOfMemoryError

from adapters.formats import Document, Limits
from adapters.ledger import ArchiveOptions, State, Store, keys
from evals.bench.rig import claims as generated_claims
from policy.results.result import Cause
from tasks.archiving import keep_lasting_archive
from tasks.review.answer import answer
from tasks.submit.uploads import submit_items
from tests.support.claims import claim, line, payload
from tests.support.ledger import drain, submit
from tests.support.service import enqueue, eventually, results, until
from tests.support.web import Site, refusal


def claims(count):
    return [claim(f"EX-{n}", line(description=f"Hotel, folio {n}")) for n in range(count)]


def leave_room(store, size):
    store.redis.config_set("maxmemory", store.memory()[0] + size)


def add_one_by_one(store, payloads):
    for each in payloads:
        store.redis.xadd(keys.CLAIMS, {"claim": each})


def acknowledge(store):
    """What a billing system does with the results. Returns the ids that it has read."""
    streams = store.redis.xreadgroup("billing", "one", {keys.RESULTS: ">"})
    entries = [entry for _, found in streams for entry in found]
    if entries:
        store.redis.xack(keys.RESULTS, "billing", *(entry_id for entry_id, _ in entries))
    return [fields[b"claim_id"].decode() for _, fields in entries]


@pytest.fixture
def archive_url(tmp_path):
    return f"sqlite:///{tmp_path}/archive.sqlite"


@pytest.fixture
def api(store, redis_server):
    site = Site(store, redis_url=redis_server.url)
    yield site.client()
    site.stop()


@pytest.mark.heavy
def test_a_worker_starts_finishes_and_forgets_with_nothing_refused(
    store, start_worker, archive_url
):
    submit(store, *claims(100))
    store.redis.config_set("maxmemory", 1)

    worker = start_worker(database_url=archive_url).ready()

    eventually(lambda: store.redis.hget(keys.ARCHIVE, "claims") == b"100")
    assert len(results(store)) == 100
    assert "errorstat_OOM" not in store.redis.info("errorstats")
    assert worker.alive


@pytest.mark.heavy
def test_a_redis_that_a_producer_has_filled_empties_itself(store, start_worker, archive_url):
    store.redis.xgroup_create(keys.RESULTS, "billing", "0", mkstream=True)
    leave_room(store, 12_000_000)
    with pytest.raises(OutOfMemoryError):
        add_one_by_one(store, (payload(each) + b" " * 50_000 for each in claims(1000)))
    taken = store.redis.xlen(keys.CLAIMS)

    start_worker(database_url=archive_url, hot_hours=0)

    until(store, done=taken)
    eventually(lambda: store.room().takes_claims)


@pytest.mark.heavy
@pytest.mark.timeout(600)
def test_4000_claims_pass_through_30_mb_and_the_first_can_still_be_worked_on(
    store, start_worker, archive_url, cli, redis_server
):
    store.redis.config_set("maxmemory", "30mb")
    store.redis.xgroup_create(keys.RESULTS, "billing", "0", mkstream=True)
    sent = [claim("first"), *map(json.loads, generated_claims(3999))]
    cli.configure(redis_url=redis_server.url, database_url=archive_url, hot_hours=0)
    worker = start_worker(database_url=archive_url, hot_hours=0)
    seen = []

    def consume(count):
        while len(seen) < count:
            seen.extend(eventually(lambda: acknowledge(store)))

    with cli.started("submit", cli.write("all.jsonl", *sent), stdout=DEVNULL) as sending:
        consume(4000)
        assert sending.wait() == 0

    assert sorted(seen) == sorted(each["claim_id"] for each in sent)
    eventually(lambda: store.redis.hget(keys.ARCHIVE, "claims") == b"4000")
    eventually(lambda: store.redis.xlen(keys.RESULTS) == store.redis.xlen(keys.CLAIMS) == 0)
    assert store.memory()[0] < 4000 * 3000
    assert "errorstat_OOM" not in store.redis.info("errorstats")
    assert worker.alive

    [repeat] = cli("submit", cli.write("first.json", sent[0]), "--json").objects
    assert repeat["outcome"] == "duplicate"
    assert cli("replay", "first", "--force").status == 0
    consume(4001)
    eventually(lambda: store.redis.hget(keys.ARCHIVE, "claims") == b"4000")
    answer(store, Limits(), "first", line=1, category="meals", units=1, by="Ann")
    consume(4002)
    result = store.claims.get("first").result
    assert (result.revision, result.cause) == (3, Cause.ANSWERED)


@pytest.mark.heavy
def test_submit_waits_for_room_and_says_so(store, cli, redis_server):
    cli.configure(redis_url=redis_server.url)
    store.redis.config_set("maxmemory", 1)
    file = cli.write("claim.json", claim())

    impatient = cli("submit", file, "--timeout", 0)
    with cli.started("submit", file, stdout=DEVNULL, stderr=PIPE) as patient:
        assert "waiting for workers to make room" in patient.stderr.readline()
        store.redis.config_set("maxmemory", 0)
        assert patient.wait() == 0

    assert impatient.status != 0
    assert "too full for new claims" in impatient.stderr
    assert store.claims.get("EX-1").state is State.QUEUED


def test_a_file_of_large_claims_is_stopped_before_redis_is_full(store):
    leave_room(store, 15_000_000)
    large = [Document("file", payload(each) + b" " * 200_000) for each in claims(100)]

    with pytest.raises(OutOfMemoryError, match="too full for new claims"):
        submit_items(store, large, Limits())

    used, limit = store.memory()
    assert store.claims.counts()[State.QUEUED] > 0
    assert used < limit


def test_senders_are_refused_while_there_is_still_room_for_every_result(store, api):
    leave_room(store, 2_000_000)
    replies = (api.post("/v1/claims", json=each) for each in claims(1000))

    refused = next(reply for reply in replies if reply.status_code != 202)

    assert refusal(refused) == refusal(api.get("/readyz")) == (503, "store-unavailable")
    assert refused.headers["Retry-After"]
    drain(store)
    used, limit = store.memory()
    assert store.claims.counts()[State.DONE] > 50
    assert used < limit
    store.redis.config_set("maxmemory", 0)
    assert api.get("/readyz").status_code == 200


def test_a_redis_that_takes_no_writes_is_not_ready(store, api):
    store.redis.config_set("min-replicas-to-write", 1)

    assert refusal(api.get("/readyz")) == (503, "store-unavailable")


def test_people_can_still_replay_and_pause(store):
    submit(store, claim())
    drain(store)
    store.redis.config_set("maxmemory", 1)

    assert store.claims.rerun(store.claims.get("EX-1"), Cause.REPLAYED)
    drain(store)
    store.gate.pause()

    assert [each["revision"] for each in results(store)] == [1, 2]
    assert store.gate.status().paused


def test_claims_are_forgotten_early_only_when_room_is_short(store, archive_url):
    lasting = Store(store.redis, archive_options=ArchiveOptions(url=archive_url))
    submit(lasting, claim())
    drain(lasting)

    keep_lasting_archive(lasting)
    assert store.redis.hexists(keys.record("EX-1"), "result")
    leave_room(store, 100_000)
    keep_lasting_archive(lasting)

    assert not store.redis.hexists(keys.record("EX-1"), "result")
    assert lasting.claims.result_at("EX-1", 1).claim_id == "EX-1"
    lasting.archiver.database().close()


def test_the_last_entry_of_a_stream_goes_too_once_it_is_acknowledged(store):
    enqueue(store, claim())
    [entry] = store.inbox.take("worker", wait_seconds=1)
    store.tidy()
    assert store.redis.xlen(keys.CLAIMS) == 1

    store.redis.xack(keys.CLAIMS, keys.INTAKE_GROUP, entry.id)

    eventually(lambda: store.tidy() or not store.redis.xlen(keys.CLAIMS), timeout=5)
