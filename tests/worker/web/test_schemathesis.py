"""Requests generated from /openapi.json, against this test's own server.

Never start a worker here: only workers call web hooks, and these get generated addresses.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.claims import claim
from tests.support.ledger import drain, submit
from tests.support.web import API_TOKENS, TOKENS

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,ignored_auth"
)


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_no_request_gives_a_server_error_or_an_undescribed_reply(
    serve, store, tmp_path, monkeypatch
):
    # `ignored_auth` sends each route a wrong token and expects 401, which a throttle would hide.
    monkeypatch.setattr("worker.web.throttle._MOST_IN_A_WINDOW", sys.maxsize)
    site = serve(api_tokens=API_TOKENS)
    submit(store, claim("0"), claim("1", currency="EUR"))  # Ids that the generator often tries.
    drain(store)

    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {TOKENS['ada']}", "--checks", CHECKS),
            *("--seed", "1", "--max-examples", "100", "--generation-database", "none"),
            *("--phases", "examples,coverage,fuzzing", "--no-color"),
        ],
        cwd=tmp_path,
        env={"NO_PROXY": "*"},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 1000
    sys.stdout.write(done.stdout)
