"""Celery, set up to carry wake-ups and nothing else."""

from celery import Celery, signals

from adapters.store import keys


def create_app(redis_url: str) -> Celery:
    app = Celery("expensecheck", set_as_current=True)
    app.set_default()
    app.conf.update(
        # Celery's own variables must not point the wake-ups at another Redis than the ledger's.
        broker_read_url=_broker_url(redis_url),
        broker_write_url=_broker_url(redis_url),
        broker_transport_options={
            "global_keyprefix": keys.BROKER_PREFIX,
            "priority_steps": [0],
            "socket_timeout": 10,
            "socket_connect_timeout": 5,
            "socket_keepalive": True,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,  # Or the worker exits when Redis is out of memory.
        accept_content=["json"],
        task_default_queue=keys.QUEUE,
        task_ignore_result=True,
        task_acks_late=True,
        task_publish_retry=False,  # The ledger sends a lost wake-up again.
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_redirect_stdouts=False,
    )
    return app


def _broker_url(redis_url: str) -> str:
    if not redis_url.startswith("unix://"):
        return redis_url
    return redis_url.replace("unix://", "redis+socket://", 1).replace("db=", "virtual_host=")


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """While this signal has a receiver, Celery leaves logging alone."""
