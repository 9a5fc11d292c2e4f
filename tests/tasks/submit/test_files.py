import json

from adapters.formats import ReadOptions
from tasks.submit.files import read_claims
from tests.support.claims import claim
from worker.settings import Settings
from worker.wiring import attacher, local_receipts


def test_paths_become_claims_failures_and_remarks_and_nothing_is_printed(tmp_path, capfd):
    (tmp_path / "a.json").write_text(json.dumps(claim("A")))
    (tmp_path / "minutes.docx").write_text("not a claim")
    settings, remarks = Settings(), []
    attaching = attacher(settings, local_receipts(settings))
    paths = [tmp_path, tmp_path / "missing.csv"]

    document, failure = read_claims(paths, ReadOptions(), attaching, on_remark=remarks.append)

    assert json.loads(document.payload)["claim_id"] == "A"
    assert failure.claim_id == str(paths[1])
    assert [remark.partition(": ")[0] for remark in remarks] == [str(tmp_path / "minutes.docx")]
    assert capfd.readouterr() == ("", "")
