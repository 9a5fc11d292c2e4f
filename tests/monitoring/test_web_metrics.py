"""What a server counts, and the archive's lag."""

import json
import re
import subprocess
import sys

import httpx2
import pytest
from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from adapters.ledger.census import take_snapshot
from monitoring.web import REGISTRY
from tests.support.claims import claim
from tests.support.ledger import submit
from tests.support.prometheus import PERSONAL, ROOT
from tests.support.service import environment
from tests.support.web import Site

OUTCOMES = ("ok", "refused", "unavailable", "error")


def counts():
    name = "expensecheck_web_requests_total"
    return [REGISTRY.get_sample_value(name, {"outcome": each}) for each in OUTCOMES]


def test_requests_are_counted_by_outcome_and_pattern_and_name_nobody(store, redis_server):
    before, site = counts(), Site(store, redis_url=redis_server.url)
    api = site.client()
    api.post("/v1/claims", json=claim(PERSONAL))
    for path in (f"/v1/claims/{PERSONAL}", f"/{PERSONAL}", f"/static/{PERSONAL}", "/readyz"):
        api.get(path, params={"q": PERSONAL} if path == f"/{PERSONAL}" else None)
    store.redis.config_set("maxmemory", 1)
    api.post("/v1/claims", json=claim())
    site.stop()

    assert [now - then for now, then in zip(counts(), before, strict=True)] == [2, 2, 1, 0]
    text = generate_latest(REGISTRY).decode()
    assert 'route="/v1/claims/{claim_id}"' in text
    assert PERSONAL not in text


@pytest.mark.heavy
def test_a_server_serves_the_metrics_that_the_manual_lists(store, redis_server):
    command = [sys.executable, "-m", "worker", "serve"]
    settings = environment(redis_url=redis_server.url, port=0, web_metrics_port=0)
    with (
        subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as server,
        httpx2.Client(trust_env=False, timeout=30) as client,
    ):
        try:
            url = next(
                found[0] for row in server.stderr if (found := re.search(r"http://\S+", row))
            )
            ready = json.loads(next(row for row in server.stderr if "server.ready" in row))
            for _ in range(2):  # The first is counted by the time that the second is answered.
                client.get(url)
            text = client.get(f"http://127.0.0.1:{ready['metrics_port']}/metrics").text
        finally:
            server.kill()

    served = {
        family.name + ("_total" if family.type == "counter" else ""): (
            family.type,
            {label for sample in family.samples for label in sample.labels} - {"le"},
        )
        for family in text_string_to_metric_families(text)
        if "_process_" not in family.name
    }
    manual = (ROOT / "docs/operator/metrics.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(web_\w+)` \| (\w+) \|([^|]*)\|", manual, re.MULTILINE)
    assert served == {
        f"expensecheck_{name}": (kind, set(re.findall(r"`(\w+)`", labels)))
        for name, kind, labels in rows
    }


def test_the_archives_lag_grows_until_it_has_caught_up(lasting):
    submit(lasting, claim())
    earlier, later = take_snapshot(lasting), take_snapshot(lasting)
    assert 0 < earlier.archive_lag_seconds < later.archive_lag_seconds < 60
    assert later.archive_lag_changes > 0

    lasting.archiver.catch_up()
    now = take_snapshot(lasting)
    assert (now.archive_lag_seconds, now.archive_lag_changes) == (0, 0)


def test_there_is_no_lag_without_a_lasting_archive(store):
    submit(store, claim())
    now = take_snapshot(store)
    assert (now.archive_lag_seconds, now.archive_lag_changes) == (None, None)
