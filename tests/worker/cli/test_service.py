import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from adapters.redis.server import LocalRedis
from policy.results.verdicts import Verdict
from tests.support.claims import claim, line, terms
from tests.support.service import eventually


def read_until(stream, text):
    return next(row for row in stream if text in row)


def next_worker(up):
    return json.loads(read_until(up.stderr, "up.worker_started"))["pid"]


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def finished(cli, claim_id, revision):
    """The test's own timeout ends a wait that would never end."""
    while (status := cli("status", claim_id, "--json").objects[0])["revision"] < revision:
        time.sleep(0.05)
    return status["result"]


@pytest.fixture
def redis(cli):
    with LocalRedis(cli.directory / "data" / "redis") as redis:
        yield redis


def test_a_month_end_from_submission_to_answer(cli, redis):
    stay = claim("A", line(amount="780.00"), engagement=None)
    file = cli.write("c.jsonl", stay, claim("B", line(amount="x")), claim("C", client="Other"))
    with cli.started("worker", stderr=subprocess.DEVNULL):
        sent = cli("submit", file, "--json").objects
        assert sent[2] == {"claim_id": "C", "outcome": "accepted", "source": "c.jsonl:3"}
        while not cli("status", "--state", "waiting", "--json").objects:
            time.sleep(0.05)
        assert "ENG-77 is not registered" in cli("status", "A").stdout

        added = cli("terms", "add", cli.write("terms.json", terms(engagement_id="ENG-77")))
        assert added.stdout == "Registered ENG-77; 1 claim woken.\n"
        assert "T-2026-1" in cli("terms", "list").stdout

        waited = cli("submit", file, "--wait", "--json")
        assert waited.status == 1
        assert [each.get("recommendation") for each in waited.objects] == ["QUERY", None, "CLEAR"]

        cli("answer", "A", "--line", 1, "--category", "hotel", "--units", 3, "--by", "R. Viewer")
        assert finished(cli, "A", 2)["recommendation"] == "CLEAR"
        assert "hotel, 3 nights, by R. Viewer" in cli("status", "A").stdout

        assert cli("replay", "C").status == 1
        assert cli("replay", "nobody", "C", "--force").status == 1
        assert finished(cli, "C", 2)["cause"] == "replayed"

    def listed(*arguments):
        return [each["claim_id"] for each in cli(*arguments, "--json").objects]

    assert listed("results", "--client", "other") == ["C"]
    assert sorted(listed("results", "--since", "2020-01-01")) == ["A", "C"]
    assert listed("results", "--until", "2020-01-01") == []
    assert listed("failed", "--code", "invalid-claim") == ["B"]
    assert listed("failed", "--code", "too-large") == []
    assert "lines[0].amount" in cli("failed").stdout
    assert cli("discard", "A").status == 1
    assert listed("discard", "B") == ["B"]
    assert listed("replay", "--all-failed") == []
    assert "2 done, 0 failed" in cli("status").stdout


def test_a_wait_that_times_out_says_where_each_claim_stands(cli, redis):
    file = cli.write("c.json", claim("A"))

    done = cli("submit", "absent.json", file, "--wait", "--timeout", 0, "--json")

    assert done.status == 1
    assert done.objects[0]["error"]["code"] == "malformed"
    assert done.objects[1]["state"] == "queued"


def test_pause_and_resume_show_in_the_status(cli, redis):
    cli("pause")
    assert cli("status", "--json").objects[0]["paused"] is True
    cli("resume")
    assert cli("status", "--json").objects[0]["paused"] is False


def test_preflight_warns_of_a_redis_that_could_lose_claims(cli, tmp_path):
    with LocalRedis(tmp_path / "lax", "--appendfsync", "no") as lax:
        cli.configure(redis_url=lax.url)
        probe = cli("preflight", "--json").objects[0]

    assert probe["status"] == "warning"
    assert "appendfsync" in probe["detail"]


def test_without_a_redis_a_command_says_how_to_get_one(cli):
    done = cli("status")

    assert done.status == 1
    assert "expensecheck up" in done.stderr


def test_a_connection_error_gives_the_address_and_not_the_password(cli, redis):
    credentials, _, address = redis.url.removesuffix("/0").rpartition("@")
    cli.configure(redis_url=f"redis://:guessed@{address}/0")
    refused = cli("status").stderr
    assert f"{address} did not accept the password" in refused
    assert "guessed" not in refused

    cli.configure(redis_url=redis.url)
    redis.stop()
    done = cli("status")
    assert done.status == 1
    assert f"{address} does not answer" in done.stderr
    assert credentials.rpartition(":")[2] not in done.stderr


def test_up_refuses_a_directory_that_is_in_use(cli, redis):
    done = cli.run("up")

    assert done.status == 1
    assert f"(process {redis.pid}) is already running" in done.stderr


def test_up_names_a_data_directory_that_it_cannot_use(cli):
    cli.configure(data_dir=cli.write("a-file", ""))

    assert cli("up").stderr.startswith("Error: Redis cannot start in a-file/redis")


@pytest.mark.heavy
def test_up_gives_up_on_settings_that_no_worker_could_use(cli):
    cli.configure(reader="anthropic", model="any")

    done = cli.run("up")

    assert done.status == 2
    assert "needs a key" in done.stderr


@pytest.mark.heavy
def test_up_outlives_its_worker_and_its_redis_and_stops_both(cli):
    # A user's own module of this name must not be taken for the project's.
    cli.write("tasks.py", "raise SystemExit('the wrong tasks')")
    pid_file = cli.directory / "data" / "redis" / "redis.pid"
    with cli.started("up", stderr=subprocess.PIPE) as up:
        os.kill(next_worker(up), signal.SIGKILL)
        os.kill(int(pid_file.read_text()), signal.SIGKILL)
        worker = next_worker(up)
        read_until(up.stderr, "worker.ready")
        assert cli("submit", cli.write("c.json", claim()), "--wait").status == 0
        redis = int(pid_file.read_text())

        up.terminate()
        up.communicate()

    assert up.returncode == 0
    assert not is_running(worker)
    assert not is_running(redis)


@pytest.mark.heavy
def test_a_killed_up_takes_its_processes_along_and_can_start_again(cli):
    with cli.started("up", stderr=subprocess.PIPE) as up:
        read_until(up.stderr, "worker.ready")
        assert cli("submit", cli.write("c.json", claim()), "--wait").status == 0
        children = psutil.Process(up.pid).children(recursive=True)
        up.kill()
        try:
            eventually(lambda: not any(map(is_at_work, children)), timeout=15)
        finally:
            for child in filter(is_at_work, children):
                child.kill()
        assert "redis.unavailable" not in up.stderr.read(), "Redis must be the last to stop"

    with cli.started("up", stderr=subprocess.PIPE) as up:
        next_worker(up)
        assert finished(cli, "EX-1", 1)
        up.terminate()
        up.communicate()


def is_at_work(process):
    """An orphan that has ended stays a zombie until the system collects it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def test_the_demo_shows_every_verdict_and_leaves_a_configured_redis_alone(cli, redis, scratch):
    archive = cli.directory / "real.sqlite"
    cli.configure(redis_url=redis.url, database_url=f"sqlite:///{archive}")

    done = cli.run("demo", "--json")

    assert not archive.exists()
    assert done.status == 0, done.stderr
    assert {each["verdict"] for result in done.objects for each in result["lines"]} == set(Verdict)
    assert {result["provenance"]["reader"] for result in done.objects} == {"embedded"}
    cited = {each["basis"]["document"] for each in done.objects[-1]["lines"]}
    assert cited == {"engagement-letter.md", "amendment-1.md"}
    assert cli("results", "--json").objects == []
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.heavy
def test_an_interrupted_demo_leaves_nothing_behind(cli, scratch, stop):
    with cli.started("demo", stderr=subprocess.PIPE) as demo:
        read_until(demo.stderr, "Sent ")
        (pid_file,) = scratch.glob("*/redis/redis.pid")
        redis = int(pid_file.read_text())
        demo.send_signal(stop)
        # The worker shares this pipe, so it ends only once the worker has gone too.
        rest = demo.stderr.read()
        demo.wait()

    assert demo.returncode == 130
    assert "Traceback" not in rest
    assert not is_running(redis)
    assert list(scratch.iterdir()) == []


@pytest.mark.heavy
def test_a_remembered_answer_settles_every_line_with_the_code(cli, redis):
    coded = [line(category="X-99", description=f"Visit {name}") for name in "AB"]
    inline = claim("B", *coded, engagement_id=None)
    file = cli.write("c.jsonl", claim("A", *coded, engagement=None), inline)
    said = ("--line", 1, "--category", "hotel", "--units", 1, "--by", "R. Viewer", "--remember")
    cli("terms", "add", cli.write("terms.json", terms(engagement_id="ENG-77")))
    with cli.started("worker", stderr=subprocess.DEVNULL):
        assert cli("submit", file, "--wait", "--json").objects[0]["query_lines"] == [1, 2]
        assert cli("answer", "A", *said).status == 0
        assert finished(cli, "A", 2)["recommendation"] == "CLEAR"
        assert "not registered" in cli("answer", "B", *said).stderr
