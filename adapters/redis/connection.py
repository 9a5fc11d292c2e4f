"""Connecting to Redis."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from redis import (
    BlockingConnectionPool,
    Connection,
    Redis,
    SSLConnection,
    UnixDomainSocketConnection,
)
from redis.backoff import ExponentialWithJitterBackoff
from redis.retry import Retry
from redis.sentinel import Sentinel

from adapters.redis.address import Address
from adapters.redis.sentinel import MasterConnection, MasterPool, TlsMasterConnection


def connect(url: str, *, connections: int = 16) -> Redis:
    """Commands are retried after a lost reply, which every script is written to allow."""
    pool = _pool(
        Address.parse(url),
        max_connections=connections,
        protocol=2,
        socket_timeout=10,
        socket_connect_timeout=5,
        retry=Retry(ExponentialWithJitterBackoff(base=0.05, cap=0.5), retries=2),
    )
    return Redis.from_pool(pool)


def _pool(address: Address, **options: Any) -> BlockingConnectionPool:
    pool: Callable[..., BlockingConnectionPool] = BlockingConnectionPool
    options |= {"db": address.db, **asdict(address.login), **address.tls}
    if address.socket_path is not None:
        options |= {"connection_class": UnixDomainSocketConnection, "path": address.socket_path}
    elif address.master:
        pool = MasterPool
        options |= {
            "connection_class": TlsMasterConnection if address.tls else MasterConnection,
            "service_name": address.master,
            "sentinel_manager": Sentinel(address.hosts, sentinel_kwargs=address.sentinel_options),
            "socket_keepalive": True,
        }
    else:
        [(host, port)] = address.hosts
        kind = SSLConnection if address.tls else Connection
        options |= {"connection_class": kind, "host": host, "port": port, "socket_keepalive": True}
    return pool(**options)
