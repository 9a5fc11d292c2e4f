"""What Redis says of itself. An ACL may withhold INFO, and a hosted service any of its fields."""

from typing import Any

from redis import Redis, ResponseError


def info(redis: Redis, section: str) -> dict[str, Any]:
    """Empty where INFO is refused."""
    try:
        return dict(redis.info(section))
    except ResponseError:
        return {}


def memory(redis: Redis) -> tuple[int, int]:
    """Bytes in use, and the limit. Each is 0 where it is not told, as is no limit."""
    told = info(redis, "memory")
    return told.get("used_memory", 0), told.get("maxmemory", 0)
