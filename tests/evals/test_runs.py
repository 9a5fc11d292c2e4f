import pytest

from evals.scoring.evaluation import Request, run_evaluation
from evals.scoring.runs import load_run, locked
from policy.errors import ExpenseCheckError
from worker.settings import ReaderName


@pytest.fixture
def directory(tmp_path):
    run_evaluation(Request(claims=5, reader=ReaderName.EMBEDDED, directory=tmp_path / "run"))
    return tmp_path / "run"


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def cut_short(directory):
    records = directory / "records.jsonl"
    records.write_bytes(records.read_bytes()[:-40])


def test_a_run_records_its_versions_and_each_result_with_its_time(directory):
    run = load_run(directory)

    assert [record.claim_id for record in run.records] == [x.claim_id for x in run.examples]
    for record in run.records:
        assert record.seconds > 0
        assert record.outcome.provenance.model == run.manifest.model
        assert record.outcome.provenance.prompt_version == run.manifest.prompt_version


def test_a_record_that_was_cut_short_is_checked_again_and_no_other(directory):
    before = load_run(directory)
    cut_short(directory)
    assert len(load_run(directory).unchecked()) == 1

    run_evaluation(Request(directory=directory))

    after = load_run(directory)
    assert after.records[:4] == before.records[:4]
    assert after.answers() == before.answers()


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("run.json", '"format_version": 1', '"format_version": 2', "has format version 2"),
        ("run.json", "{", "", "run.json is damaged"),
        ("records.jsonl", "{", "", "records.jsonl:1 is damaged"),
        ("claims.jsonl", '"ALLOWED"', '"OVER-CAP"', "has changed since"),
        ("run.json", '"model": "', '"model": "older-', "recorded with model older-"),
        ("run.json", '"prompt_version": "', '"prompt_version": "x', "recorded with prompt x"),
    ],
)
def test_a_run_that_cannot_be_trusted_is_not_resumed(directory, file, old, new, complaint):
    cut_short(directory)
    edit(directory / file, old, new)

    with pytest.raises(ExpenseCheckError, match=complaint):
        run_evaluation(Request(directory=directory))


def test_a_run_is_not_reused_for_other_claims_or_another_reader(directory):
    with pytest.raises(ExpenseCheckError, match="recorded with data"):
        run_evaluation(Request(claims=6, directory=directory))
    with pytest.raises(ExpenseCheckError, match="recorded with reader embedded, not columns"):
        run_evaluation(Request(reader=ReaderName.COLUMNS, directory=directory))


def test_only_a_finished_run_of_the_same_claims_is_comparable(directory):
    assert run_evaluation(Request(claims=5, compare=directory)).compared.paired["lines"].p == 1
    with pytest.raises(ExpenseCheckError, match="other claims"):
        run_evaluation(Request(claims=5, seed=1, compare=directory))
    cut_short(directory)
    with pytest.raises(ExpenseCheckError, match="1 of its claims are unchecked"):
        run_evaluation(Request(claims=5, compare=directory))


def test_one_command_at_a_time_records_in_a_directory(directory):
    with locked(directory), pytest.raises(ExpenseCheckError, match="another command"):
        run_evaluation(Request(directory=directory))


def test_a_users_file_is_never_overwritten(tmp_path):
    (tmp_path / "claims.jsonl").write_text("mine")

    with pytest.raises(ExpenseCheckError, match="already has"):
        run_evaluation(Request(claims=1, directory=tmp_path))
    assert (tmp_path / "claims.jsonl").read_text() == "mine"
