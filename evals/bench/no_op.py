"""A bare Celery worker whose task does nothing: the ceiling that the service is compared with."""

import os

from celery import Celery, signals

from adapters.ledger import keys
from worker.settings import PREFIX, Settings

TASK = "no_op"


def _do_nothing(_claim_id: str) -> None:
    pass


def bare_app(redis_url: str) -> Celery:
    """Celery's defaults, but for a pool and acknowledgements that lose no more than ours do."""
    app = Celery(broker=redis_url, set_as_current=False)
    app.conf.update(task_ignore_result=True, task_acks_late=True, task_default_queue=keys.QUEUE)
    app.task(name=TASK)(_do_nothing)
    return app


def main() -> None:
    signals.worker_ready.connect(lambda **_: os.write(1, b"worker.ready\n"), weak=False)
    bare_app(os.environ[f"{PREFIX}REDIS_URL"]).Worker(
        pool="threads",
        concurrency=Settings().concurrency,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


if __name__ == "__main__":
    main()
