"""The feed, and web hooks that call this test's own receiver on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from standardwebhooks import Webhook

from adapters.archive import writing
from adapters.archive.events import settled_after
from adapters.ledger import Store
from adapters.webhooks.sending import UndeliveredError, WebhookSender, new_secret
from policy.review.marks import Mark
from tasks.events.delivery import back_off
from tasks.events.feed import events_after
from tasks.review.marks import mark
from tasks.review.withdraw import withdraw
from tests.support.claims import claim, terms
from tests.support.ledger import drain, submit
from tests.support.service import enqueue, eventually, until
from tests.support.web import refusal


class Receiver:
    """Answers with each of `statuses` in turn, and then with 204."""

    def __init__(self):
        self.port, self.statuses, self.requests = 0, [], []
        self.start()
        self.url = f"http://127.0.0.1:{self.port}/private-path"

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status = receiver.statuses.pop(0) if receiver.statuses else 204
                receiver.requests.append((status, body, dict(self.headers)))
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

        self._server = HTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def accepted(self, secret):
        verified = [(x[0], Webhook(secret).verify(*x[1:])) for x in self.requests]
        return [event for status, event in verified if status == 204]


@pytest.fixture
def receiver():
    receiver = Receiver()
    yield receiver
    receiver.stop()


def test_a_cursor_is_good_on_any_machine_with_a_copy_built_anew(serve, store):
    submit(store, claim("A"), claim("BAD", currency="EUR"), claim("B"))
    drain(store)
    api = serve().client()
    first = api.get("/v1/events?limit=2").json()
    submit(store, claim("A", notes="corrected"))
    drain(store)

    elsewhere = Store(store.redis)
    rest = events_after(elsewhere, first["next_cursor"]).model_dump(mode="json")
    elsewhere.archiver.database().close()

    everything = api.get("/v1/events").json()["events"]
    assert first["events"] + rest["events"] == everything
    assert sorted((x["claim_id"], x["type"], x["data"].get("revision")) for x in everything) == [
        ("A", "revision", 1),
        ("A", "revision", 2),
        ("B", "revision", 1),
        ("BAD", "failure", None),
    ]
    end = rest["next_cursor"]
    assert api.get(f"/v1/events?after={end}").json() == {"events": [], "next_cursor": end}
    assert refusal(api.get("/v1/events?after=7")) == (422, "invalid-request")


def test_marks_and_withdrawals_follow_the_revision_that_they_concern(store):
    submit(store, claim("A", engagement=terms(end="2026-01-31")))
    drain(store)
    mark(store, "A", Mark.SET_ASIDE, line=1, by="Ann", reason="agreed")
    withdraw(store, "A", by="Bob", reason="sent twice")

    events = events_after(store).events

    assert [(x.type, x.data.get("by"), x.data.get("reason")) for x in events] == [
        ("revision", None, None),
        ("mark", "Ann", "agreed"),
        ("withdrawal", "Bob", "sent twice"),
    ]


def test_events_outlive_redis_and_none_is_listed_ahead_of_the_archives_position(lasting):
    submit(lasting, claim("A"), claim("B"))
    drain(lasting)
    lasting.archiver.keep_up()
    first, second = events_after(lasting).events
    assert {first.data["claim_id"], second.data["claim_id"]} == {"A", "B"}

    with lasting.archiver.database().writing() as archive:
        writing.advance(archive, writing.progress_of(archive).ledger_id, first.id)
        listed = settled_after(archive, "", ["revision"], 10)

    assert [entry.change for _, entry, _ in listed] == [first.id]


def test_the_checked_address_is_called_under_its_name_and_no_redirect_is_followed(receiver):
    receiver.statuses = [307]
    host = f"billing.invalid:{receiver.port}"

    with pytest.raises(UndeliveredError, match="307, and redirects are not followed"):
        WebhookSender(lambda _: ["127.0.0.1"]).send(f"http://{host}/", new_secret(), "1", b"{}")

    assert [headers["Host"] for _, _, headers in receiver.requests] == [host]


def test_waits_double_up_to_ten_minutes():
    assert [back_off(n).total_seconds() for n in (1, 2, 3, 11, 9999)] == [1, 2, 4, 600, 600]


@pytest.mark.heavy
def test_a_receiver_that_fails_and_restarts_gets_every_event(serve, store, start_worker, receiver):
    api = serve().client()
    hook = api.post("/v1/webhooks", json={"url": receiver.url}).json()
    receiver.statuses = [204, 500]
    workers = [start_worker(), start_worker()]

    def state():
        return api.get("/v1/webhooks").json()["webhooks"][0]

    enqueue(store, claim("A"), claim("BAD", currency="EUR"), claim("B"))
    eventually(lambda: len(receiver.accepted(hook["secret"])) == 3)
    receiver.stop()
    enqueue(store, claim("C"), claim("D"))
    until(store, done=4, failed=1)  # Checking does not wait for the receiver.
    eventually(lambda: "connection failed" in (state()["problem"] or ""))
    assert "ConnectError" in api.get("/webhooks").text
    receiver.start()
    feed = api.get("/v1/events").json()
    eventually(lambda: state()["cursor"] == feed["next_cursor"])

    assert len(feed["events"]) == 5
    assert receiver.accepted(hook["secret"]) == feed["events"]
    assert "secret" not in state()
    logs = "".join(worker.log_path.read_text() for worker in workers)
    assert "webhook.failed" in logs
    assert hook["secret"] not in logs
    assert "private-path" not in logs
    assert api.delete(f"/v1/webhooks/{hook['id']}").status_code == 204
    assert api.get("/v1/webhooks").json() == {"webhooks": []}
