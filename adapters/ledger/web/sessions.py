"""The board's sign-ins. A cookie counts only while its id is here."""

import secrets

from redis import Redis

from adapters.ledger import keys
from adapters.ledger.scripts import Scripts


class SignIns:
    def __init__(self, redis: Redis, scripts: Scripts) -> None:
        self._redis = redis
        self._scripts = scripts

    def begin(self, seconds: int) -> str:
        sign_in_id = secrets.token_urlsafe()
        self._scripts.run("sign_in", keys.sign_in(sign_in_id), seconds)
        return sign_in_id

    def holds(self, sign_in_id: str) -> bool:
        return bool(self._redis.exists(keys.sign_in(sign_in_id)))

    def end(self, sign_in_id: str) -> None:
        self._redis.delete(keys.sign_in(sign_in_id))

    def cookie_key(self) -> str:
        """For a board with no tokens to derive one from. It outlives the server's process."""
        return str(self._scripts.run("cookie_key", secrets.token_hex()).decode())
