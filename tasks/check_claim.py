"""The Celery task. Its message holds only an id: a wake-up that may be lost or repeated."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from celery import Celery, shared_task

if TYPE_CHECKING:
    from celery import Task


def install(app: Celery, run: Callable[[str], None]) -> None:
    """Give the task what it should run in this app."""
    app.conf.expensecheck_run = run


@shared_task(bind=True, name="expensecheck.check_claim", typing=False)
def check_claim(task: "Task[Any, None]", claim_id: str) -> None:
    task.app.conf.expensecheck_run(claim_id)


def send_wake_ups(app: Celery, claim_ids: Sequence[str]) -> None:
    task = app.tasks[check_claim.name]
    with app.producer_or_acquire() as producer, producer.batch():
        for claim_id in claim_ids:
            task.apply_async((claim_id,), producer=producer)
