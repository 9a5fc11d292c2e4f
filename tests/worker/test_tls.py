"""Each kind of Redis URL but Sentinel's, for the ledger and for the broker."""

from urllib.parse import quote

import pytest
from redis import ConnectionError as RedisConnectionError

from adapters.ledger import Store, connect
from adapters.redis.address import Address
from tests.support.claims import claim
from tests.support.redis_servers import Authority, Server
from tests.support.service import enqueue, results, until
from worker.celery_app import create_app

PASSWORD = "s3cret;/@+%,#?"
LOGIN = f":{quote(PASSWORD, safe='')}@"


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "ours")


@pytest.fixture
def url(tmp_path, authority):
    with Server(tmp_path / "tls", password=PASSWORD, tls=authority) as server:
        yield f"rediss://{LOGIN}127.0.0.1:{server.port}/3"


def reach_broker(url):
    with create_app(url).connection_for_write() as connection:
        return connection.transport.create_channel(connection.transport).client.client_info()


def assert_both_refuse(cli, url, cause):
    cli.configure(redis_url=url)
    refused = cli("status")
    assert refused.status == 1
    assert "has a certificate that is not trusted" in refused.stderr
    assert cause in refused.stderr
    assert "s3cret" not in refused.stderr
    with pytest.raises(RedisConnectionError, match=cause):
        reach_broker(url)


def test_a_worker_runs_over_tls_with_a_private_ca_and_a_client_certificate(
    url, authority, start_worker
):
    url = f"{url}?{authority.query()}"
    worker = start_worker(redis_url=url).ready()
    with connect(url) as redis:
        store = Store(redis)
        enqueue(store, claim("EX-1"), claim("EX-2"))
        until(store, done=2)

        assert {each["claim_id"] for each in results(store)} == {"EX-1", "EX-2"}
        assert list(redis.info("keyspace")) == ["db3"]
    assert "s3cret" not in worker.log_path.read_text()


def test_a_certificate_from_an_unknown_authority_is_refused(cli, url, authority, tmp_path):
    stranger = Authority(tmp_path / "theirs")

    assert_both_refuse(cli, url, "certificate")
    assert_both_refuse(cli, f"{url}?{authority.query(ssl_ca_certs=stranger.ca)}", "certificate")


def test_a_certificate_for_another_host_is_refused_unless_the_url_allows_it(cli, tmp_path):
    authority = Authority(tmp_path / "ca", name="DNS:other.example")
    authority.options["ssl_check_hostname"] = False
    with Server(tmp_path / "tls", password=PASSWORD, tls=authority) as server:
        url = f"rediss://{LOGIN}127.0.0.1:{server.port}?{authority.query()}"

        assert_both_refuse(cli, url, "mismatch")
        cli.configure(redis_url=f"{url}&ssl_check_hostname=false")
        assert cli("status").status == 0
        assert reach_broker(f"{url}&ssl_check_hostname=false")["db"] == 0


def test_a_unix_socket_serves_both(tmp_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "r s"  # A socket's path must be short.
    with Server(tmp_path / "unix", f'unixsocket "{path}"', password=PASSWORD):
        url = f"unix://{LOGIN}{quote(str(path))}?db=2"
        with connect(url) as ledger:
            clients = [ledger.client_info(), reach_broker(url)]

    assert [(each["db"], "U" in each["flags"]) for each in clients] == [(2, True)] * 2


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        ("localhost:6379", "is not a URL like"),
        ("redis://:s3cret/x@127.0.0.1", "percent-encode"),
        ("redis://:s3cret@127.0.0.1/first", "is not a URL like"),
        ("redis://:s3cret@/0", "lacks a host name"),
        ("redis://127.0.0.1:1,127.0.0.1:2", "names several hosts"),
        ("redis://127.0.0.1?ssl_ca_certs=ca.pem", "redis:// takes only db"),
        ("rediss://127.0.0.1?ssl_cert_reqs=none", "unknown option"),
        ("rediss://127.0.0.1?ssl_check_hostname=flase", "neither true nor false"),
        ("rediss://127.0.0.1?ssl_ca_certs=gone.pem", "ssl_ca_certs that cannot be loaded"),
        ("rediss://127.0.0.1?ssl_certfile=gone.pem", "ssl_keyfile that cannot be loaded"),
        ("rediss://127.0.0.1?ssl_keyfile=key.pem", "without ssl_certfile"),
        ("redis+sentinel://:s3cret@127.0.0.1", "names no master"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(cli, url, fault):
    cli.configure(redis_url=url)
    done = cli("status")

    assert done.status == 2
    assert fault in done.stderr
    assert "s3cret" not in done.stderr


def test_an_address_shows_its_hosts_and_no_password():
    address = Address.parse("redis+sentinel://:s3cret@a,b:7/main/2?sentinel_password=s3cret+1")

    assert str(address) == "a:26379,b:7/main"
    assert (address.db, address.sentinel_login.password) == (2, "s3cret+1")
    assert "s3cret" not in repr(address)
    assert str(Address.parse("redis://[::1]")) == "[::1]:6379"
