"""kombu's Sentinel transport, made to leave a replaced master as the ledger does."""

from kombu.transport import redis

from adapters.redis.sentinel import MasterConnection, TlsMasterConnection


class _FollowingChannel(redis.SentinelChannel):
    connection_class = MasterConnection
    connection_class_ssl = TlsMasterConnection


class FollowingTransport(redis.SentinelTransport):
    Channel = _FollowingChannel
