"""The Redis URL, read once, so that the ledger and the broker cannot understand it differently."""

import ssl
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from policy.errors import UsageError

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS = (*_TLS_FILES, "ssl_check_hostname")
_SENTINEL = ("sentinel_username", "sentinel_password")
_OPTIONS_BY_SCHEME = {
    "redis": ("db",),
    "rediss": ("db", *_TLS),
    "redis+sentinel": ("db", *_SENTINEL),
    "rediss+sentinel": ("db", *_SENTINEL, *_TLS),
    "unix": ("db",),
}
_REDIS_PORT, _SENTINEL_PORT = 6379, 26379

Host = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Login:
    username: str | None = None
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Address:
    hosts: tuple[Host, ...]
    """The server, or the sentinels if there is a `master`. Empty for a Unix socket."""
    socket_path: str | None
    master: str | None
    db: int
    login: Login
    sentinel_login: Login
    tls: dict[str, Any]
    """Keyword arguments of a redis-py TLS connection. Empty without TLS."""

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            return cls._parse(url)
        except ValueError:
            # The library's message could repeat the password.
            raise _wrong(
                "is not a URL like redis://host:6379/0 (percent-encode a password's punctuation)"
            ) from None

    @classmethod
    def _parse(cls, url: str) -> Self:
        parts = urlsplit(url)
        if parts.scheme not in _OPTIONS_BY_SCHEME or parts.fragment:
            raise ValueError
        is_socket, has_sentinels = parts.scheme == "unix", parts.scheme.endswith("+sentinel")
        hosts = () if is_socket else _hosts(parts.netloc, has_sentinels=has_sentinels)
        options = _options(parts.scheme, parts.query)
        master, db = None, "" if is_socket else parts.path.strip("/")
        if has_sentinels:
            master, _, db = db.partition("/")
            if not master:
                raise _wrong("names no master, as in redis+sentinel://host1,host2/MASTER/0")
        return cls(
            hosts=hosts,
            socket_path=unquote(parts.path) if is_socket else None,
            master=master and unquote(master),
            db=int(options.get("db") or db or 0),
            login=Login(
                unquote(parts.username or "") or None, unquote(parts.password or "") or None
            ),
            sentinel_login=Login(*map(options.get, _SENTINEL)),
            tls=_tls(options) if parts.scheme.startswith("rediss") else {},
        )

    @property
    def places(self) -> list[str]:
        return [f"[{h}]:{port}" if ":" in h else f"{h}:{port}" for h, port in self.hosts]

    @property
    def sentinel_options(self) -> dict[str, Any]:
        """Keyword arguments of the clients that ask the sentinels where the master is."""
        return {
            "username": self.sentinel_login.username,
            "password": self.sentinel_login.password,
            "protocol": 2,
            # Short, because the next sentinel is asked only when this one has timed out.
            "socket_timeout": 2,
            "socket_connect_timeout": 2,
            "retry": None,
            "ssl": bool(self.tls),
            **self.tls,
        }

    def __str__(self) -> str:
        """Where Redis is, without any password."""
        place = self.socket_path or ",".join(self.places)
        return f"{place}/{self.master}" if self.master else place


def _hosts(netloc: str, *, has_sentinels: bool) -> tuple[Host, ...]:
    named = [urlsplit(f"//{each}") for each in netloc.rpartition("@")[2].split(",")]
    usual_port = _SENTINEL_PORT if has_sentinels else _REDIS_PORT
    hosts = tuple((each.hostname or "", each.port or usual_port) for each in named)
    if not all(name for name, _ in hosts):
        raise _wrong("lacks a host name")
    if len(hosts) > 1 and not has_sentinels:
        raise _wrong("names several hosts, which only redis+sentinel:// and rediss+sentinel:// may")
    return hosts


def _options(scheme: str, query: str) -> dict[str, str]:
    # A plus sign in a password or a path is a plus sign, not a web form's space.
    options = dict(parse_qsl(query.replace("+", "%2B"), strict_parsing=True))
    known = _OPTIONS_BY_SCHEME[scheme]
    if options.keys() - set(known):
        # Not named, since it may be the tail of a password.
        raise _wrong(f"has an unknown option: {scheme}:// takes only {', '.join(known)}")
    return options


def _tls(options: dict[str, str]) -> dict[str, Any]:
    check_hostname = options.get("ssl_check_hostname", "true").lower()
    if check_hostname not in ("true", "false"):
        raise _wrong("has an ssl_check_hostname that is neither true nor false")
    files = {name: options[name] for name in _TLS_FILES if name in options}
    _try_loading(files)
    return {"ssl_cert_reqs": "required", "ssl_check_hostname": check_hostname == "true", **files}


def _try_loading(files: dict[str, str]) -> None:
    """Left to the first connection, a bad file would look like a server that is down."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority, certificate, key = map(files.get, _TLS_FILES)
    if key and not certificate:
        raise _wrong("has ssl_keyfile without ssl_certfile")
    try:
        if authority:
            context.load_verify_locations(authority)
    except OSError as error:
        raise _wrong(f"has an ssl_ca_certs that cannot be loaded: {error.strerror}") from None
    try:
        if certificate:
            context.load_cert_chain(certificate, key, password="")  # Or OpenSSL would prompt.
    except OSError as error:
        raise _wrong(
            f"has an ssl_certfile or ssl_keyfile that cannot be loaded: {error.strerror}"
        ) from None


def _wrong(fault: str) -> UsageError:
    return UsageError(f"EXPENSECHECK_REDIS_URL {fault}")
