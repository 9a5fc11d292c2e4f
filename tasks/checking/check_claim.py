"""The Celery task. Its message holds only an id: a wake-up that may be lost or repeated."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from celery import Celery, shared_task

from adapters.ledger import keys

if TYPE_CHECKING:
    from celery import Task

_NAME = "expensecheck.check_claim"


def install(app: Celery, run: Callable[[str], None]) -> None:
    """Give the task what it should run in this app."""
    app.conf.expensecheck_run = run


@shared_task(bind=True, name=_NAME, typing=False)
def check_claim(task: "Task[Any, None]", claim_id: str) -> None:
    task.app.conf.expensecheck_run(claim_id)


def wake_up(claim_id: str, task: str = _NAME) -> str:
    """Celery's message protocol 2, as kombu keeps it in Redis.

    `apply_async` took a fifth of a worker's time, and a full Redis refuses what kombu sends.
    """
    task_id = uuid4().hex
    return json.dumps(
        {
            "body": json.dumps([[claim_id], {}, None]),
            "content-type": "application/json",
            "content-encoding": "utf-8",
            "headers": {"lang": "py", "task": task, "id": task_id},
            "properties": {
                "delivery_tag": task_id,
                "delivery_info": {"exchange": "", "routing_key": keys.QUEUE},
            },
        }
    )
