"""Reaching the service's Redis, and saying what to do when it does not answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from policy.errors import ExpenseCheckError
from worker.settings import Settings

if TYPE_CHECKING:
    from adapters.store import Store


@contextmanager
def connected(settings: Settings) -> Iterator["Store"]:
    import redis

    from worker.wiring import open_store

    try:
        yield open_store(settings)
    except redis.AuthenticationError:
        fault = "did not accept the password. Check EXPENSECHECK_REDIS_URL."
    except (redis.ConnectionError, redis.TimeoutError):
        fault = "does not answer. " + (
            "Check EXPENSECHECK_REDIS_URL, and that the server is running."
            if settings.redis_url
            else "Start `expensecheck up` again, or set EXPENSECHECK_REDIS_URL."
        )
    except redis.RedisError as error:
        fault = f"refused the request: {error}"
    else:
        return
    raise ExpenseCheckError(f"Redis at {address(settings)} {fault}")


def address(settings: Settings) -> str:
    """Where Redis is, without its password."""
    from worker.wiring import redis_url

    url = urlsplit(redis_url(settings))
    return url.netloc.rpartition("@")[2] or url.path
