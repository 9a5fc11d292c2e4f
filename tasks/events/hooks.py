"""Adding, listing and removing web hooks."""

import secrets

from adapters.archive.records import BEGINNING
from adapters.ledger import Store
from adapters.ledger.web.hooks import Webhook, WebhookWithSecret
from adapters.webhooks.addresses import checked_url
from adapters.webhooks.sending import new_secret
from policy.errors import ExpenseCheckError, UsageError
from tasks.events.feed import checked_cursor

_MOST_HOOKS = 20


class UnknownWebhookError(ExpenseCheckError):
    """It was never added, or has been removed."""


def add_hook(store: Store, url: str, after: str | None = None) -> WebhookWithSecret:
    """It gets the events that follow a cursor, or else those from now on. Nothing is called yet."""
    hook = WebhookWithSecret(
        id=secrets.token_hex(6),
        url=str(checked_url(url)),
        cursor=checked_cursor(after) if after else store.journal.after(BEGINNING, 0).end,
        secret=new_secret(),
    )
    if len(store.webhooks.all()) >= _MOST_HOOKS:
        raise UsageError(f"there may be at most {_MOST_HOOKS} web hooks: remove one first")
    store.webhooks.add(hook)
    return hook


def list_hooks(store: Store) -> list[Webhook]:
    return [hook.without_secret() for hook in store.webhooks.all()]


def remove_hook(store: Store, hook_id: str) -> None:
    if not store.webhooks.remove(hook_id):
        raise UnknownWebhookError("no web hook has that id")
