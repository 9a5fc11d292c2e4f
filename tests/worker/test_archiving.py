"""The worker's child that fills the archive."""

import os
import signal
from contextlib import suppress

import psutil
import pytest

from adapters.archive.records import BEGINNING
from tests.support.claims import claim
from tests.support.service import enqueue, eventually, until


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.heavy
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_it_is_started_again_and_ends_with_its_worker(store, start_worker, tmp_path, ending):
    worker = start_worker(database_url=f"sqlite:///{tmp_path}/archive.sqlite").ready()
    eventually(lambda: worker.events("archiving.ready"))
    os.kill(worker.events("archiving.ready")[0]["pid"], signal.SIGKILL)
    enqueue(store, claim("EX-1"))
    until(store, done=1)

    eventually(lambda: store.journal.binding().committed == store.journal.after(BEGINNING, 0).end)
    assert len(worker.events("archiving.died")) == 1

    children = psutil.Process(worker.process.pid).children()
    worker.signal(ending)
    worker.process.wait(20)
    assert children
    eventually(lambda: all(map(has_ended, children)))
