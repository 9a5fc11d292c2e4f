"""Web hooks, and how far each has got. One worker at a time holds a hook's lease."""

import datetime as dt
from typing import Any

from pydantic import BaseModel, Field
from redis import Redis

from adapters.ledger import keys
from adapters.ledger.scripts import Scripts


class Webhook(BaseModel):
    id: str
    url: str
    cursor: str = Field(description="Every event up to this one has been delivered.")
    failures: int = Field(default=0, description="Of the next event, in a row.")
    problem: str | None = Field(default=None, description="Why the last attempt failed.")
    retry_at: dt.datetime | None = None


class WebhookWithSecret(Webhook):
    secret: str = Field(repr=False, description="It is shown only this once.")

    def without_secret(self) -> Webhook:
        return Webhook.model_validate(self.model_dump())


class StoredWebhooks:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def all(self) -> list[WebhookWithSecret]:
        stored: Any = self._redis.hvals(keys.WEBHOOKS)
        return sorted(map(WebhookWithSecret.model_validate_json, stored), key=lambda x: x.url)

    def add(self, hook: WebhookWithSecret) -> None:
        self._scripts.run_replicated("add_webhook", hook.id, hook.model_dump_json())

    def remove(self, hook_id: str) -> bool:
        return bool(self._redis.hdel(keys.WEBHOOKS, hook_id.encode(errors="replace")))

    def advance(
        self, seen: WebhookWithSecret, new: WebhookWithSecret, holder: str, lease_seconds: float
    ) -> bool:
        """Stores `new` and holds the lease for so long; 0 gives it up.

        False if another holds the lease, or the hook is no longer as it was `seen`.
        """
        states = seen.model_dump_json(), new.model_dump_json()
        lease = holder, round(lease_seconds * 1000)
        return bool(self._scripts.run("advance_webhook", seen.id, *states, *lease))
