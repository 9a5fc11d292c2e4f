"""The Celery task. Its message holds only an id: a wake-up that may be lost or repeated."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from celery import Celery, shared_task

if TYPE_CHECKING:
    from celery import Task

_NAME = "expensecheck.check_claim"


def install(app: Celery, run: Callable[[str], None]) -> None:
    """Give the task what it should run in this app."""
    app.conf.expensecheck_run = run


@shared_task(bind=True, name=_NAME, typing=False)
def check_claim(task: "Task[Any, None]", claim_id: str) -> None:
    task.app.conf.expensecheck_run(claim_id)


def send_wake_ups(app: Celery, claim_ids: Sequence[str]) -> None:
    """Write Celery's message protocol 2 directly: `apply_async` took a fifth of a worker's time."""
    queue = app.conf.task_default_queue
    with app.producer_or_acquire() as producer, producer.batch():
        for claim_id in claim_ids:
            producer.publish(
                ([claim_id], {}, None),
                headers={"lang": "py", "task": _NAME, "id": uuid4().hex},
                routing_key=queue,
                serializer="json",
            )
