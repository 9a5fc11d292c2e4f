"""The listening socket. It is opened first, so that wrong settings are refused at once."""

import errno
import os
import socket
from ipaddress import ip_address

from policy.errors import UsageError
from worker.settings import PREFIX, Settings
from worker.web.access import ApiTokens


def listen(settings: Settings) -> socket.socket:
    place = f"{settings.host}:{settings.port}"
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UsageError(f"{PREFIX}HOST: {settings.host} is not a known address") from None
    family, _, protocol, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    if not ApiTokens(settings.api_tokens).required:
        _require_private(settings, str(address[0]))
    try:
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fault = f"the port is in use. Stop what is using it, or set {PREFIX}PORT."
        else:
            fault = f"{os.strerror(error.errno or 0)}. Check {PREFIX}HOST and {PREFIX}PORT."
        raise UsageError(f"Cannot listen on {place}: {fault}") from None
    # Connections inherit this. Without it, a reply's body waits for its headers' acknowledgement.
    listener.setsockopt(protocol, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _require_private(settings: Settings, address: str) -> None:
    remedy = f"set {PREFIX}API_TOKENS, or anyone who can reach it could read every claim."
    if not ip_address(address).is_loopback:
        raise UsageError(f"To listen on {settings.host}, {remedy}")
    if settings.allowed_hosts:
        raise UsageError(f"To use {PREFIX}ALLOWED_HOSTS, {remedy}")
