"""`serve`, and the server that `up` and `demo --serve` run."""

import json
import os
import signal
import socket
import subprocess

import httpx2
import pytest

from adapters.ledger import keys
from tests.support.claims import claim
from tests.support.service import eventually
from tests.support.web import API_TOKENS, TOKENS, refusal


def read_until(stream, text):
    return next(row for row in stream if text in row)


def client_of(process):
    url = read_until(process.stderr, "board and the API are at").split()[-1]
    return httpx2.Client(base_url=url, trust_env=False, timeout=60)


def is_free(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


def test_serve_logs_nothing_personal_and_stops_cleanly(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url, api_tokens=API_TOKENS, log_level="debug")
    with cli.started("serve", stderr=subprocess.PIPE) as serve, client_of(serve) as api:
        api.headers["Authorization"] = f"Bearer {TOKENS['sam']}"
        assert api.post("/v1/claims", json=claim()).status_code == 202
        assert api.get("/v1/claims?client=Example Retail").status_code == 200
        store.redis.hset(keys.record("EX-1"), "updated", "A. Example")
        bug = api.get("/v1/claims/EX-1")
        serve.terminate()
        log = serve.stderr.read()

    assert serve.returncode == 0
    ready, *later = map(json.loads, log.splitlines())
    assert ready["event"] == "server.ready"
    assert [row["error"] for row in later] == ["ValueError"]
    assert refusal(bug) == (500, "internal-error")
    assert "content-security-policy" in bug.headers
    assert "Example" not in log + bug.text
    assert TOKENS["sam"] not in log


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"allowed_hosts": "claims.example"}])
def test_serve_is_private_without_tokens(cli, settings):
    cli.configure(**settings)

    done = cli("serve")

    assert done.status == 2
    assert "set EXPENSECHECK_API_TOKENS" in done.stderr


@pytest.mark.parametrize("command", [["serve"], ["up"], ["demo", "--serve"]])
def test_a_taken_port_is_named(cli, taken_port, command):
    cli.configure(port=taken_port)

    done = cli(*command)

    assert done.status == 2
    assert f"127.0.0.1:{taken_port}: the port is in use" in done.stderr


def test_options_override_the_settings(cli, taken_port):
    cli.configure(host="0.0.0.0")

    done = cli("serve", "--host", "127.0.0.1", "--port", taken_port)

    assert "the port is in use" in done.stderr


@pytest.mark.heavy
def test_up_outlives_its_server_on_the_same_port_and_frees_it(cli):
    with cli.started("up", stderr=subprocess.PIPE) as up:
        server = json.loads(read_until(up.stderr, "up.server_started"))["pid"]
        with client_of(up) as api:
            os.kill(server, signal.SIGKILL)
            assert api.post("/v1/claims", json=claim()).status_code == 202
            assert eventually(lambda: api.get("/v1/claims/EX-1").json()["result"])
        up.terminate()
        up.communicate()

    assert up.returncode == 0
    assert is_free(api.base_url.port)


@pytest.mark.heavy
def test_the_server_of_a_killed_up_gives_the_port_back(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    with cli.started("up", stderr=subprocess.PIPE) as up:
        with client_of(up) as api:
            assert api.get("/readyz").status_code == 200
        up.kill()
        eventually(lambda: is_free(api.base_url.port))
        up.communicate()


@pytest.mark.heavy
def test_the_demo_can_stay_for_the_board(cli, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with cli.started("demo", "--serve", **streams) as demo, client_of(demo) as api:
        assert "EX-1002" in api.get("/").text
        api.post("/v1/claims", json=claim())
        assert eventually(lambda: api.get("/v1/claims/EX-1").json()["result"])
        demo.send_signal(signal.SIGINT)
        rest = demo.stderr.read()
        demo.wait()

    assert demo.returncode == 0
    assert "Traceback" not in rest
    assert is_free(api.base_url.port)
    assert list(scratch.iterdir()) == []
