"""Running the scripts in `lua/`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from redis import (
    Redis,
)
from redis.client import Pipeline
from redis.commands.core import Script
from redis.exceptions import NoScriptError

from adapters.redis.grouping import GroupedRequests
from adapters.redis.sentinel import execute_replicated

Argument = str | bytes | int | float


class Scripts:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._registered: dict[str, Script] = {}
        self._grouped = GroupedRequests(self._run_group)

    def run(self, name: str, *arguments: Argument) -> Any:
        return self._script(name)(args=arguments)

    def run_grouped(self, name: str, *arguments: Argument) -> Any:
        """For what every claim needs: it shares a round trip with other threads' calls."""
        try:
            return self._grouped.ask((self._script(name).sha, arguments))
        except NoScriptError:
            return self.run(name, *arguments)

    def run_replicated(self, name: str, *arguments: Argument) -> Any:
        """For what a person is told has been stored, which a failover must not undo."""
        return self.run_each(name, [arguments], execute_replicated)[0]

    def run_each(
        self,
        name: str,
        calls: Iterable[Sequence[Argument]],
        execute: Callable[[Pipeline], list[Any]] = Pipeline.execute,
    ) -> list[Any]:
        """Run a script many times for one round trip and one fsync."""
        script, calls = self._script(name), list(calls)

        def send() -> list[Any]:
            pipeline = self._redis.pipeline(transaction=False)
            for arguments in calls:
                pipeline.evalsha(script.sha, 0, *arguments)
            return execute(pipeline)

        try:
            return send()
        except NoScriptError:
            self._redis.script_load(_source(name))
            return send()

    def _run_group(self, calls: list[tuple[str, Sequence[Argument]]]) -> list[Any]:
        pipeline = self._redis.pipeline(transaction=False)
        for sha, arguments in calls:
            pipeline.evalsha(sha, 0, *arguments)
        return pipeline.execute(raise_on_error=False)

    def _script(self, name: str) -> Script:
        if name not in self._registered:
            self._registered[name] = self._redis.register_script(_source(name))
        return self._registered[name]


@cache
def _source(name: str) -> str:
    folder = files(__package__) / "lua"
    return "\n".join((folder / f"{part}.lua").read_text("utf-8") for part in ("prelude", name))
