"""What a real worker serves at /metrics."""

import re

import pytest

from evals.provider import http_error
from tests.support.prometheus import PERSONAL, ROOT, priced, scrape, varied_claims
from tests.support.service import enqueue, eventually, until

PROCESS = "expensecheck_process_"


@pytest.fixture
def worker(store, start_worker, provider, tmp_path):
    store.redis.config_set("maxmemory", "1gb")
    provider.script(http_error(500))
    worker = start_worker(**priced(provider), database_url=f"sqlite:///{tmp_path}/archive.sqlite")
    check_batch(store, worker, 1)
    eventually(lambda: "expensecheck_claims" in scrape(worker))
    return worker


def check_batch(store, worker, number):
    enqueue(store, *varied_claims(number))
    until(store, done=7 * number, failed=2 * number, waiting=number)
    eventually(lambda: len(worker.events("claim.done")) == 7 * number)


def series(worker):
    samples = (sample for family in scrape(worker).values() for sample in family.samples)
    return {(sample.name, *sorted(sample.labels.items())) for sample in samples}


def test_the_manual_lists_every_metric_with_its_type_and_labels(worker):
    manual = (ROOT / "docs/operator/metrics.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (\w+) \|([^|]*)\|", manual, re.MULTILINE)
    documented = {
        f"expensecheck_{name}": (kind, set(re.findall(r"`(\w+)`", labels)))
        for name, kind, labels in rows
        if not name.startswith("web_")
    }
    served = {
        name + ("_total" if family.type == "counter" else ""): (
            family.type,
            {label for sample in family.samples for label in sample.labels} - {"le"},
        )
        for name, family in scrape(worker).items()
        if not name.startswith(PROCESS)
    }
    assert served == documented


def test_series_are_prefixed_impersonal_and_no_more_for_more_claims(store, worker):
    before = series(worker)
    check_batch(store, worker, 2)

    assert series(worker) == before
    assert all(name.startswith("expensecheck_") for name, *_ in before)
    for private in (PERSONAL, "sk-test", "ENG-77", "MTR-77"):
        assert private.lower() not in str(before).lower()
