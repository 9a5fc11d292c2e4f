"""The guard as pure functions. Nothing here looks a name up or opens a connection."""

import pytest

from adapters.webhooks.addresses import WebhookAddressError, addresses_of, checked_url

REFUSED = [
    *("169.254.169.254", "169.254.0.1", "100.100.100.200", "168.63.129.16", "0.0.0.0", "224.0.0.1"),
    *("fe80::1", "fd00:ec2::254", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe", "::"),
    "2002:a9fe:a9fe::",
]


@pytest.mark.parametrize("address", REFUSED)
def test_an_address_is_refused_as_written_and_behind_a_name(address):
    with pytest.raises(WebhookAddressError, match="link-local"):
        checked_url(f"http://[{address}]/" if ":" in address else f"http://{address}/")
    with pytest.raises(WebhookAddressError, match="link-local"):
        addresses_of(checked_url("https://billing.example"), lambda _: ["10.0.0.1", address])


@pytest.mark.parametrize(
    "url",
    [
        *("http://2852039166/", "http://0xa9fea9fe/", "http://Metadata.Google.Internal./"),
        *("", "billing.example", "file:///etc/hosts", "http://", "http://[", "http://a:99999"),
        *("http://xn--/", "http://a/\ud800", "http://a/\0", "https://me:pw@a/"),
    ],
)
def test_other_spellings_and_malformed_addresses_are_refused(url):
    with pytest.raises(WebhookAddressError):
        checked_url(url)


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "10.1.2.3", "203.0.113.9"])
def test_loopback_private_and_public_addresses_pass(address):
    url = checked_url(" https://billing.example/in ")

    assert addresses_of(url, lambda _: [address]) == [address]
