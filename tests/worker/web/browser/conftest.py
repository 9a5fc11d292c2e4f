"""Every test here has Chromium, a real Redis and a lasting archive, which its workers keep."""

import asyncio
from functools import partial

import pytest
from playwright.sync_api import expect

from adapters.ledger import ArchiveOptions, State, Store, keys
from tests.support.browser import Visitor, chromium, sign_in
from tests.support.ledger import submit
from tests.support.service import eventually
from tests.support.web import API_TOKENS


@pytest.fixture
def archive_url(tmp_path):
    return f"sqlite:///{tmp_path}/archive/archive.sqlite"


@pytest.fixture
def store(store, archive_url):
    lasting = Store(store.redis, archive_options=ArchiveOptions(url=archive_url))
    yield lasting
    lasting.archiver.database().close()


@pytest.fixture
def start_worker(start_worker, archive_url):
    return partial(start_worker, database_url=archive_url)


@pytest.fixture
def check(store, start_worker):
    """Has a worker check claims, and waits until the archive alone holds those that are done."""
    start_worker(hot_hours=0)

    def is_at_rest(claim_id):
        record = store.claims.get(claim_id)
        if record and record.state is State.DONE:
            return not store.redis.hexists(keys.record(claim_id), "payload")
        return record and record.state in (State.FAILED, State.WAITING)

    def send(*claims):
        submit(store, *claims)
        eventually(lambda: all(is_at_rest(each["claim_id"]) for each in claims))

    return send


@pytest.fixture
def browser(provider):
    """Playwright's event loop lasts one test, and starts after the provider has set up its own."""
    with chromium() as browser:
        yield browser
    with pytest.raises(RuntimeError, match="no running event loop"):
        asyncio.get_running_loop()


@pytest.fixture
def site(serve):
    return serve(api_tokens=API_TOKENS)


@pytest.fixture
def visit(browser, site):
    """Signs in, as a reviewer. Every test fails on a console error or a request to elsewhere."""
    visitors = []

    def open_signed_in(path="/", name="rita", site=site, **options):
        visitors.append(visitor := Visitor(browser, site.url, **options))
        tab = visitor.open(path)
        sign_in(tab, name)
        expect(tab.get_by_role("button", name="Sign out")).to_be_visible()
        return visitor, tab

    yield open_signed_in
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
