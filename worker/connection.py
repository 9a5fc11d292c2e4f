"""Reaching the service's Redis, and saying what to do when it does not answer."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from policy.errors import ExpenseCheckError
from worker.settings import Settings

if TYPE_CHECKING:
    from adapters.ledger import Store


@contextmanager
def connected(settings: Settings) -> Iterator["Store"]:
    import redis
    from redis.sentinel import MasterNotFoundError

    from worker.wiring import open_store

    try:
        yield open_store(settings)
    except redis.AuthenticationError:
        fault = "did not accept the password. Check EXPENSECHECK_REDIS_URL."
    except MasterNotFoundError as error:
        fault = _tls_fault(error) or (
            "has no master. Check that the sentinels are running, and the master's name and "
            "sentinel_password in EXPENSECHECK_REDIS_URL."
        )
    except (redis.ConnectionError, redis.TimeoutError) as error:
        fault = _tls_fault(error) or "does not answer. " + (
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
    from adapters.redis.address import Address
    from worker.wiring import redis_url

    return str(Address.parse(redis_url(settings)))


def _tls_fault(error: Exception) -> str | None:
    """redis-py keeps only the text of a TLS error."""
    if untrusted := re.search(r"certificate verify failed: (.*?)\.? \(_ssl", str(error)):
        return (
            f"has a certificate that is not trusted ({untrusted[1]}). "
            "Check the host name and ssl_ca_certs in EXPENSECHECK_REDIS_URL."
        )
    if refused := re.search(r"\[SSL: (\w+)\]", str(error)):
        return (
            f"refused the TLS connection ({refused[1]}). "
            "Check the port, ssl_certfile and ssl_keyfile in EXPENSECHECK_REDIS_URL."
        )
    return None
