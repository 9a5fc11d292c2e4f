"""Pushing the feed to each web hook: in order, at least once, and never giving an event up."""

import datetime as dt
import threading
from uuid import uuid4

import structlog
from redis import RedisError

from adapters.ledger import Store
from adapters.ledger.web.hooks import WebhookWithSecret
from adapters.webhooks.sending import TIMEOUT_SECONDS, UndeliveredError, WebhookSender
from tasks.events.feed import ClaimEvent, events_after

log = structlog.get_logger()

_LEASE_SECONDS = 3 * TIMEOUT_SECONDS
_LONGEST_WAIT_SECONDS = 600
_EVENTS_A_TURN = 200


def back_off(failures: int) -> dt.timedelta:
    return dt.timedelta(seconds=min(2 ** (failures - 1), _LONGEST_WAIT_SECONDS))


class Courier:
    """Each hook's turn has a thread of its own, so that a slow receiver holds up only itself."""

    def __init__(self, store: Store, sender: WebhookSender) -> None:
        self._store = store
        self._sender = sender
        self._name = uuid4().hex
        self._turns: dict[str, threading.Thread] = {}

    def keep_up(self) -> None:
        self._turns = {name: turn for name, turn in self._turns.items() if turn.is_alive()}
        for hook in self._store.webhooks.all():
            if hook.id in self._turns or (hook.retry_at and hook.retry_at > _now()):
                continue
            if not events_after(self._store, hook.cursor, 1).events:
                continue
            if self._store.webhooks.advance(hook, hook, self._name, _LEASE_SECONDS):
                events = events_after(self._store, hook.cursor, _EVENTS_A_TURN).events
                turn = threading.Thread(target=self._take_turn, args=(hook, events), daemon=True)
                self._turns[hook.id] = turn
                turn.start()

    def _take_turn(self, hook: WebhookWithSecret, events: list[ClaimEvent]) -> None:
        try:
            for event in events:
                seen, hook = hook, self._attempt(hook, event)
                is_last = hook.failures > 0 or event is events[-1]
                lease_seconds = 0 if is_last else _LEASE_SECONDS
                if not self._store.webhooks.advance(seen, hook, self._name, lease_seconds):
                    return
                if is_last:
                    return
        except RedisError as error:  # The lease lapses, and the event is sent again.
            log.warning("redis.unavailable", loop="webhooks", error=type(error).__name__)
        except Exception:  # A thread's own report would print the message, which may be private.
            log.exception("loop.crashed", loop="webhooks")

    def _attempt(self, hook: WebhookWithSecret, event: ClaimEvent) -> WebhookWithSecret:
        """Returns the hook as the attempt leaves it."""
        try:
            self._sender.send(hook.url, hook.secret, event.id, event.model_dump_json().encode())
        except UndeliveredError as error:
            failures, problem = hook.failures + 1, str(error)
            log.warning("webhook.failed", webhook=hook.id, failures=failures, cause=problem)
            retry_at = _now() + back_off(failures)
            return hook.model_copy(
                update={"failures": failures, "problem": problem, "retry_at": retry_at}
            )
        return WebhookWithSecret(id=hook.id, url=hook.url, secret=hook.secret, cursor=event.id)


def _now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)
