"""The commands of docs/operator/backup.md, run as they are printed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, ClaimFilter, Store, connect
from adapters.redis.server import LocalRedis
from tasks.erase import erase
from tasks.restore import restore
from tests.support.claims import claim
from tests.support.ledger import drain, submit
from tests.support.service import enqueue, environment, results, until

pytestmark = pytest.mark.heavy

PAGE = Path(__file__).parents[2] / "docs/operator/backup.md"


class Operator:
    def __init__(self, folder, redis_server, store):
        self.folder, self.redis_server, self.store = folder, redis_server, store
        self.database_url = store.archive_options.url or ""
        self.engine = "SQLite" if self.database_url.startswith("sqlite") else "PostgreSQL"
        store.redis.config_set("repl-diskless-sync-delay", 0)

    def follow(self, heading):
        """Runs the first commands under a heading of the page."""
        section = PAGE.read_text().partition(f"# {heading}\n")[2]
        reach = self.store.redis.get_connection_kwargs()
        variables = environment(redis_url=self.redis_server.url, database_url=self.database_url) | {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "REDIS_HOST": reach["host"],
            "REDIS_PORT": str(reach["port"]),
            "REDISCLI_AUTH": reach["password"],
            "REDIS_DATA": str(self.folder / "redis"),
            "ARCHIVE": self.database_url.removeprefix("sqlite:///"),
        }
        script = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
        return subprocess.run(
            ["sh", "-ec", script], cwd=self.folder, env=variables, capture_output=True, text=True
        )

    def do(self, heading):
        done = self.follow(heading)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def put_redis_back(self):
        self.redis_server.kill()
        shutil.rmtree(self.folder / "redis/appendonlydir")
        self.do("Put Redis back")
        self.redis_server.start()

    def put_database_back(self):
        self.store.archiver.database().close()
        self.do(f"Put {self.engine} back")


def finish(store, *claim_ids):
    submit(store, *map(claim, claim_ids))
    drain(store)
    store.archiver.keep_up()


def published(store):
    return sorted(each["claim_id"] for each in results(store))


@pytest.fixture
def operator(tmp_path, redis_server, lasting):
    """Has backed up a service with one claim finished and one not. Both are finished since."""
    operator = Operator(tmp_path, redis_server, lasting)
    finish(lasting, "early")
    submit(lasting, claim("in flight"))
    operator.do("Copy Redis")
    operator.do(f"Copy {operator.engine}")
    finish(lasting, "late")
    return operator


def test_redis_comes_back_from_an_older_copy_and_the_archive(operator, lasting, start_worker):
    operator.put_redis_back()

    assert "claims 2 (unfinished 0)" in operator.do("Backup and restore")

    enqueue(lasting, *map(claim, ["early", "in flight", "late", "new"]))
    start_worker(database_url=operator.database_url)
    until(lasting, done=4)
    assert published(lasting) == ["early", "new"]
    assert lasting.claims.get("late").result.revision == 1


def test_an_older_database_names_what_it_lacks(operator, lasting):
    operator.put_database_back()

    refused = operator.follow("Backup and restore")
    assert refused.returncode == 1
    assert "late cannot be recovered" in refused.stdout
    operator.do("When the database's backup is too old")

    until(lasting, done=1, failed=2)
    finish(lasting, "early", "in flight", "late")
    until(lasting, done=3, failed=0)
    assert lasting.claims.get("early").result.revision == 1


def test_both_come_back_as_they_were_at_the_backup(operator, lasting):
    operator.put_redis_back()
    operator.put_database_back()

    operator.do("Backup and restore")

    finish(lasting, "early", "late")
    assert published(lasting) == ["early", "in flight", "late"]
    assert lasting.claims.get("early").result.revision == 1


def test_an_older_redis_does_not_bring_back_an_erased_claim_as_an_empty_one(operator, lasting):
    erase(lasting, Limits(), "A. Example", by="Rita")
    operator.put_redis_back()

    restore(lasting, Limits())

    assert "early" not in [each.claim_id for each in lasting.claims.find(ClaimFilter())]
    erase(lasting, Limits(), "A. Example", by="Rita")
    assert sum(lasting.claims.counts().values()) == 0


def test_with_no_lasting_archive_the_copy_of_redis_is_enough(tmp_path, redis_server, store):
    operator = Operator(tmp_path, redis_server, store)
    finish(store, "early")
    submit(store, claim("in flight"))
    operator.do("Copy Redis")

    operator.put_redis_back()
    finish(store, "early", "late")
    redis_server.kill()
    redis_server.start()

    assert published(store) == ["early", "in flight", "late"]


def test_the_lost_redis_of_up_is_rebuilt_with_no_settings(cli, tmp_path):
    folder = tmp_path / "data"
    options = ArchiveOptions(url=f"sqlite:///{folder}/archive/archive.sqlite")
    with LocalRedis(folder / "redis") as server, connect(server.url) as redis:
        store = Store(redis, archive_options=options)
        store.prepare()
        finish(store, "early")
        assert "already running" in cli("restore").stderr
    shutil.rmtree(folder / "redis")

    restored = cli("restore", "--json")

    assert (restored.objects[0]["claims"], restored.objects[0]["webhooks"]) == (1, 0)
    assert "Web hooks are not restored, and Redis holds 0 hooks" in restored.stderr

    with LocalRedis(folder / "redis") as server, connect(server.url) as redis:
        assert Store(redis, archive_options=options).claims.get("early").result.revision == 1
