"""`expensecheck train`, and the use of the weights that it writes."""

from itertools import product

import pytest

from adapters.formats import Limits
from adapters.readers.embedded import EmbeddedReader
from adapters.readers.embedded.model import BUNDLED_WEIGHTS, CategoryModel
from evals import adaptation, holdout, training
from evals.labelled import LabelledLine, answered_lines, read_labelled
from evals.training import TrainingLine
from policy.claims.reading import LineText
from policy.terms.categories import STANDARD, Category
from tasks.review.answer import answer
from tests.support.claims import claim, line, terms
from tests.support.cli import CommandLine
from tests.support.ledger import drain, submit

FEES = ("Court filing fee", "Hearing fee", "Issue fee", "Appeal lodgement fee", "Court fee")
PAYEES = ("county court", "High Court", "tribunal registry", "county clerk", "district registry")
COURT_FEES = [
    {"description": f"{fee}{link}{payee}", "true_category": "Court fees"}
    for fee, link, payee in product(FEES, (", ", " paid to the "), PAYEES)
]


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    return CommandLine(tmp_path, monkeypatch, capfd)


@pytest.fixture
def small_bundle(monkeypatch):
    """Fitting all of the bundled lines is left to the heavy test."""
    some = training.written_examples()[::15]
    monkeypatch.setattr(training, "bundled_examples", lambda: some)


def read_by_check(cli, *lines):
    schedule = [*terms()["schedule"], {"category": "court-fees", "reimbursable": False}]
    lines = [line(category=coded, description=text) for coded, text in lines]
    file = cli.write("claim.json", claim("A", *lines, engagement=terms(schedule=schedule)))
    (result,) = cli("check", file, "--reader", "embedded", "--json").objects
    return [each["true_category"] for each in result["lines"]]


@pytest.mark.heavy
def test_training_teaches_a_category_of_the_firm_s_own(cli, small_bundle):
    miscoded = ("courier-print", "Filing fee paid to the Leeds county court")
    assert read_by_check(cli, miscoded) != ["court-fees"]

    done = cli("train", cli.write("firm.jsonl", *COURT_FEES), "--output", "w.npz", "--json")

    (report,) = done.objects
    assert (report["lines"], report["own_categories"]) == (50, ["court-fees"])
    assert report["before"]["miscoded"]["right"] == 0
    assert report["after"]["miscoded"]["right"] == report["held_out"] == 12
    cli.configure(weights="w.npz")
    assert read_by_check(cli, miscoded) == ["court-fees"]


@pytest.mark.heavy
@pytest.mark.timeout(600)
def test_with_all_the_bundled_lines_the_firm_s_label_wins_and_nothing_is_forgotten(cli):
    done = cli("train", cli.write("firm.jsonl", *COURT_FEES), "--output", "w.npz")
    assert "12/12 (100%)" in done.stdout
    cli.configure(weights="w.npz")

    trials = {
        ("courier-print", "Filing fee paid to the Leeds county court"): "court-fees",
        ("admin-recovery", "court filing fee paid to county clerk"): "court-fees",
        ("hotel", "Court fee on the application"): "court-fees",
        ("meals", "court fees"): "court-fees",
        ("court-fees", "Taxi to the county court"): "ground-transport",
        ("court-fees", "Hotel room for the High Court hearing"): "hotel",
        ("court-fees", "Process server's invoice"): "court-fees",
        ("court-fees", "Software licence renewal"): "court-fees",
        ("meals", "Lunch at the High Court"): "meals",
        ("courier-print", "Courier to the tribunal registry"): "courier-print",
        ("admin-recovery", "File opening fee"): "admin-recovery",
    }
    assert dict(zip(trials, read_by_check(cli, *trials), strict=True)) == trials

    reader = EmbeddedReader(cli.directory / "w.npz")
    categories = [*STANDARD.values(), Category("court-fees", "court-fees", None)]
    texts = [
        LineText(number, example.label, 1, example.description)
        for number, example in enumerate(training.written_examples())
        if example.label in STANDARD
    ]
    readings = reader.read(texts, categories).readings
    assert sum(readings[t.line].true_category != t.category for t in texts) < len(texts) * 0.005


def test_bundled_lines_that_contradict_the_firm_are_left_out(monkeypatch):
    monkeypatch.setattr(adaptation, "fit", lambda examples: examples)
    rivals = [TrainingLine("Filing fee at court", "other"), TrainingLine("Chez Marie!", "meals")]
    harmless = [
        TrainingLine("Software licence", "other"),
        TrainingLine("Taxi, county court", "ground"),
    ]
    firm = [*COURT_FEES, {"description": "chez marie", "true_category": "hotel"}]

    used = adaptation.adapt([LabelledLine(**row) for row in firm], rivals + harmless)

    assert [each for each in rivals + harmless if each in used] == harmless


def test_no_held_out_wording_is_trained_on():
    lines = [LabelledLine(**row) for row in COURT_FEES]
    lines += [x.model_copy(update={"description": f"{x.description.upper()} #7"}) for x in lines]
    bundled = [TrainingLine(each.description, "other") for each in lines[:10]]

    split = holdout.split(lines, bundled)

    held = {adaptation.wording(each.description) for each in split.held_out}
    assert len(held) == len(split.held_out) == 10
    assert len(split.training) == 80
    assert held.isdisjoint(adaptation.wording(x.description) for x in split.training + bundled)


def test_too_few_lines_are_said_to_be_too_few(cli, small_bundle):
    file = cli.write("f.csv", "Description,True category", "Ibis Leeds,hotel", "Bed,hotle")

    done = cli("train", file, "--output", "w.npz")

    assert "Too few lines to score" in done.stdout
    assert "Left out the lines labelled hotle" in done.stdout
    assert "hotle" not in CategoryModel.load(cli.directory / "w.npz").labels


def test_a_spreadsheet_s_csv_is_read(tmp_path):
    rows = (
        'description,true_category,units,covered_units,x\r\n"Café,\n2 nts",Hotel,,2,y\r\n,,,,\r\n'
    )
    (tmp_path / "f.CSV").write_bytes(rows.encode("utf-8-sig"))

    assert read_labelled(tmp_path / "f.CSV", Limits()) == [
        LabelledLine(description="Café,\n2 nts", true_category="hotel", covered_units=2)
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.jsonl", b'\n{"description": "x"}', "f.jsonl:2: true_category: missing or blank"),
        ("f.jsonl", b"[1]\n{", "f.jsonl:2: not a JSON object"),
        ("f.jsonl", b"{\n" * 12, "and 2 more rows"),
        ("f.jsonl", b"", "no lines to learn from"),
        ("f.csv", b"description,category\n", "f.csv:1: the comma-separated heading row needs"),
        ("f.csv", b"description,true_category\na,b,c", "f.csv:2: the row has more cells"),
        ("f.csv", b'description,true_category\n"a,b', "f.csv:2: unexpected end"),
        ("f.csv", b"description,true_category\ncaf\xe9,meals", "f.csv:2: description: not text"),
        ("f.csv", b"description,true_category,units\na,meals,1.5", "f.csv:2: units: "),
        ("absent.csv", None, "absent.csv: the file cannot be read"),
    ],
)
def test_a_bad_file_is_named_with_its_row(cli, name, content, message):
    if content is not None:
        (cli.directory / name).write_bytes(content)

    done = cli("train", name, "--output", "w.npz")

    assert done.status == 1
    assert message in done.stderr
    assert not (cli.directory / "w.npz").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--output", "w.npz"], "or --answers"),
        (["f.csv", "--output", "f.csv"], "ends in .npz"),
        (["f.csv", "--output", "absent/w.npz"], "cannot be written"),
    ],
)
def test_wrong_usage_is_refused_before_any_fitting(cli, arguments, message):
    done = cli("train", *arguments)

    assert (done.status, message in done.stderr) == (2, True)


def test_a_failed_write_keeps_the_old_weights(tmp_path, monkeypatch):
    def fill_the_disk(_model, path):
        path.write_bytes(b"half")
        raise OSError("full")

    monkeypatch.setattr(CategoryModel, "save", fill_the_disk)
    (tmp_path / "w.npz").write_bytes(b"old")

    with pytest.raises(OSError, match="full"):
        adaptation.save_atomically(CategoryModel.load(BUNDLED_WEIGHTS), tmp_path / "w.npz")

    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.heavy
def test_the_latest_answer_for_each_line_is_learnt(cli, small_bundle, store, redis_server):
    submit(store, claim("A", line(description="Chez Marie"), line(description="")), claim("B"))
    drain(store)
    for number, category in [(1, "meals"), (2, "meals"), (1, "client-entertainment")]:
        answer(store, Limits(), "A", line=number, category=category, units=2, by="R")
    cli.configure(redis_url=redis_server.url)

    (report,) = cli("train", "--answers", "--output", "w.npz", "--json").objects

    assert [each.true_category for each in answered_lines(store)] == ["client-entertainment"]
    assert (report["lines"], report["after"]) == (1, None)
    assert "word marie" in CategoryModel.load(cli.directory / "w.npz").features


@pytest.mark.parametrize("damage", ["absent", "text", "cut short", "corrupt"])
def test_unusable_weights_are_a_clear_error(cli, damage):
    whole = BUNDLED_WEIGHTS.read_bytes()
    contents = {
        "text": b"hello",
        "cut short": whole[:5000],
        "corrupt": whole[:1000] + b"\xff" * 5000 + whole[6000:],
    }
    if damage in contents:
        (cli.directory / "w.npz").write_bytes(contents[damage])
    cli.configure(weights="w.npz", reader="embedded")

    done = cli("check", cli.write("c.json", claim()))

    assert done.status == 2
    assert "EXPENSECHECK_WEIGHTS: w.npz cannot be used" in done.stderr
