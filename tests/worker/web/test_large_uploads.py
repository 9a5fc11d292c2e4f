"""Uploads are read a few at a time, so that the server's memory has a bound."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.claims import claim, payload
from tests.support.web import refusal
from worker.web import turns


def upload(site, content):
    return site.client().post("/v1/files", params={"name": "claims.json"}, content=content)


@pytest.fixture
def held(store, monkeypatch):
    """Each upload releases the semaphore once it is being read, then waits for the event."""
    reading, go_on, append = threading.Semaphore(0), threading.Event(), store.inbox.append

    def slowly(*arguments, **options):
        reading.release()
        go_on.wait(10)
        return append(*arguments, **options)

    monkeypatch.setattr(store.inbox, "append", slowly)
    yield reading, go_on
    go_on.set()


def test_uploads_past_the_limit_wait_their_turn(serve, held):
    site, (reading, go_on) = serve(max_uploads=2), held
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(upload, site, payload(claim(f"EX-{n}"))) for n in range(4)]
        assert [reading.acquire(timeout=wait) for wait in (10, 10, 0.5)] == [True, True, False]
        go_on.set()
    assert [reply.result().status_code for reply in replies] == [202] * 4


def test_an_upload_that_waits_too_long_is_told_to_come_back(serve, held, monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0.05)
    site, (reading, go_on) = serve(max_uploads=1), held
    with ThreadPoolExecutor() as pool:
        pool.submit(upload, site, payload(claim()))
        assert reading.acquire(timeout=10)
        reply = upload(site, payload(claim("EX-2")))
        go_on.set()
    assert refusal(reply) == (503, "store-unavailable")
    assert "MAX_UPLOADS" in reply.text
    assert reply.headers["Retry-After"]


def test_neither_a_slow_sender_nor_a_bad_file_keeps_a_turn(serve):
    site, started, go_on = serve(max_uploads=1), threading.Event(), threading.Event()

    def trickle():
        yield b" " * 100
        started.set()
        go_on.wait(10)
        yield payload(claim("EX-2"))

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(upload, site, trickle())
        started.wait(10)
        assert upload(site, b"").status_code == 422
        assert upload(site, payload(claim())).status_code == 202
        assert not slow.done()
        go_on.set()
    assert slow.result().status_code == 202
