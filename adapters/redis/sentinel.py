"""Following the master through a failover, and writing so that one loses nothing."""

import time
from typing import Any

from redis import BlockingConnectionPool, RedisError, SSLConnection, exceptions
from redis.client import Pipeline
from redis.sentinel import SentinelConnectionPool, SentinelManagedConnection

_ASK_AGAIN_SECONDS = 0.5
_WAIT_MILLISECONDS = 2000


class NotReplicatedError(RedisError):
    """The master has the write, but a failover could lose it."""


class MasterPool(SentinelConnectionPool, BlockingConnectionPool):
    """Makes a thread wait for a free connection."""

    def count_successors(self) -> int:
        """How many replicas the sentinels could promote."""
        self.get_master_address()  # type: ignore[no-untyped-call]
        sentinel = self.sentinel_manager.sentinels[0]  # The one that has just answered.
        replicas = sentinel.sentinel_slaves(self.service_name)
        alive = sum(not replica["is_sdown"] for replica in replicas)
        if alive < len(replicas):
            # Fails if it is this sentinel that is cut off, while the others choose a new master.
            sentinel.execute_command("SENTINEL", "CKQUORUM", self.service_name)
        # Last, so that the replicas were not those of a master that we have yet to hear of.
        self.get_master_address()  # type: ignore[no-untyped-call]
        return alive


class MasterConnection(SentinelManagedConnection):
    """A master that has been replaced goes on taking writes until a sentinel tells it.

    Left alone, redis-py asks the sentinels neither while a connection lives nor before a retry.
    """

    _asked_at = 0.0

    def connect_to(self, address: tuple[str, int]) -> None:
        self._asked_at = time.monotonic()
        super().connect_to(address)  # type: ignore[no-untyped-call]

    def send_packed_command(self, command: Any, check_health: bool = True) -> None:
        if not self.is_connected:
            self.connect()  # type: ignore[no-untyped-call]
        if time.monotonic() - self._asked_at > _ASK_AGAIN_SECONDS:
            self.connection_pool.get_master_address()
            self._asked_at = time.monotonic()
        if self.connection_pool.master_address != (self.host, self.port):
            self.disconnect()  # type: ignore[no-untyped-call]
            raise exceptions.ConnectionError("the sentinels name another master")
        super().send_packed_command(command, check_health)  # type: ignore[no-untyped-call]


class TlsMasterConnection(MasterConnection, SSLConnection):
    pass


def execute_replicated(writes: Pipeline) -> list[Any]:
    """Run a pipeline. Under Sentinel, succeed only once every possible successor has it."""
    pool = writes.connection_pool
    if not isinstance(pool, MasterPool):
        return writes.execute()
    wanted = pool.count_successors()
    # In the same pipeline, since WAIT speaks only of its own connection's writes.
    writes.wait(wanted, _WAIT_MILLISECONDS)
    *replies, reached = writes.execute()
    if reached < wanted:
        raise NotReplicatedError(f"only {reached} of {wanted} replicas have it: send it again")
    return replies
