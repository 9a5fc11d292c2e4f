import os
from uuid import uuid4

import pytest

from adapters.ledger import ArchiveOptions, Store, connect
from adapters.redis.server import LocalRedis
from evals.postgres import LocalPostgres
from evals.provider import ScriptedProvider
from tests.support.bucket import bucket_url, s3_server
from tests.support.service import Worker
from worker.settings import Settings


@pytest.fixture(autouse=True)
def _no_ambient_settings(monkeypatch, tmp_path):
    """A developer's own service and keys must be out of every test's reach."""
    for name in list(os.environ):
        if name.startswith(("EXPENSECHECK_", "OPENAI_", "ANTHROPIC_", "AWS_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("EXPENSECHECK_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("EXPENSECHECK_METRICS_PORT", "0")
    monkeypatch.setenv("EXPENSECHECK_WEB_METRICS_PORT", "0")
    monkeypatch.setenv("EXPENSECHECK_PORT", "0")
    monkeypatch.setenv("EXPENSECHECK_PROCESSES", "1")
    monkeypatch.setitem(Settings.model_config, "env_file", None)


@pytest.fixture
def redis_server(tmp_path):
    with LocalRedis(tmp_path / "redis") as server:
        yield server


@pytest.fixture
def store(redis_server):
    with connect(redis_server.url) as redis:
        store = Store(redis)
        store.prepare()
        yield store


@pytest.fixture(scope="session")
def postgres():
    with LocalPostgres() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.heavy)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/archive/archive.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def lasting(store, database_url):
    """A store with a lasting archive, whose Redis forgets a claim at `archiver.keep_up()`."""
    lasting = Store(store.redis, archive_options=ArchiveOptions(url=database_url, hot_seconds=0))
    yield lasting
    lasting.archiver.database().close()


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as endpoint:
        yield endpoint


@pytest.fixture(params=["folder", pytest.param("bucket", marks=pytest.mark.heavy)])
def files_url(request, tmp_path):
    if request.param == "folder":
        return str(tmp_path / "our files")
    return bucket_url(request.getfixturevalue("s3_endpoint"), uuid4().hex)


@pytest.fixture
def provider():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture
def start_worker(redis_server, tmp_path):
    """Starts a real worker process. Keywords are settings; `.ready()` waits for it."""
    workers = []

    def start(**settings):
        usual = {
            "redis_url": redis_server.url,
            "reader": "columns",
            "lease_seconds": 2,
            "probe_seconds": 0.1,
            "metrics_port": 0,
        }
        workers.append(Worker(tmp_path / f"worker-{len(workers)}.log", usual | settings))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
