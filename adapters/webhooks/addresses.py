"""Where a web hook may point. Private networks and loopback may: billing systems live there."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL, InvalidURL

from policy.errors import UsageError

Resolver = Callable[[str], list[str]]

_LONGEST_URL = 2000
_HOST_NAME = re.compile(rb"([\w-]{0,62}\w\.)*[\w-]{0,62}\w\.?")
_METADATA_NAMES = {"metadata", "metadata.google.internal", "metadata.goog", "instance-data"}
# Those of Alibaba, Azure, Oracle, Amazon and Google that are not link-local.
_METADATA = {
    *map(IPv4Address, ("100.100.100.200", "168.63.129.16", "192.0.0.192")),
    *map(IPv6Address, ("fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254")),
}
_NAT64 = ip_network("64:ff9b::/96")
_REFUSAL = "a web hook may not point at a link-local, metadata, multicast or unspecified address"


class WebhookAddressError(UsageError):
    """Its message never quotes the address, whose path may be a secret."""


def checked_url(text: str) -> URL:
    """All that can be said without looking the name up."""
    if len(text) > _LONGEST_URL:
        raise WebhookAddressError(f"a web hook's address has at most {_LONGEST_URL:,} characters")
    try:
        url = URL(text.strip())
        host = url.host.rstrip(".")
    except (InvalidURL, ValueError):
        raise WebhookAddressError("a web hook's address must be a well-formed URL") from None
    if url.scheme not in ("http", "https") or not host:
        raise WebhookAddressError("a web hook's address must be http:// or https:// and a host")
    if not (_as_address(host) or _HOST_NAME.fullmatch(url.raw_host)):
        raise WebhookAddressError("a web hook's host must be a name or an IP address")
    if url.port is not None and not 0 < url.port < 2**16:
        raise WebhookAddressError("a web hook's port must be from 1 to 65535")
    if url.userinfo:
        raise WebhookAddressError("a web hook's address may not hold a user's name or a password")
    if host in _METADATA_NAMES or _is_refused(host):
        raise WebhookAddressError(_REFUSAL)
    return url


def resolve(host: str) -> list[str]:
    return [str(x[4][0]) for x in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def addresses_of(url: URL, resolver: Resolver) -> list[str]:
    """Connect to these and not to the name, which may resolve differently a second time."""
    addresses = resolver(url.raw_host.decode())
    if any(map(_is_refused, addresses)):
        raise WebhookAddressError(_REFUSAL)
    return addresses


def _is_refused(host: str) -> bool:
    address = _as_address(host)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address is not None and (
        address.is_link_local
        or address.is_multicast
        or address.is_unspecified
        or address in _METADATA
    )


def _as_address(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host.partition("%")[0])
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))  # Also written as one number, or in hex.
    return None
