import json
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import evals
from adapters.formats import Limits, parse_claim
from adapters.readers.columns import ColumnsReader
from evals.corpus import ClaimAnswer, data_version, generate
from evals.scoring.floors import floors
from policy.results.verdicts import Verdict
from policy.review.answer import Answer
from tasks.checking.pipeline import ClaimContext, Pipeline

DATA = Path(evals.__file__).with_name("data")
LONG_SEQUENCE = 6


@pytest.fixture(scope="module")
def corpus():
    return generate(620, seed=0)


def test_a_seed_gives_one_corpus_and_a_larger_one_extends_it(corpus):
    assert generate(62, seed=0) == corpus[:62]
    assert data_version(generate(62, seed=1)) != data_version(corpus[:62])


def test_the_default_corpus_has_about_280_lines_and_every_verdict(corpus):
    lines = [line for example in corpus[:62] for line in example.key.lines.values()]

    assert 260 <= len(lines) <= 300
    assert {line.verdict for line in lines} == set(Verdict)


def test_most_lines_are_allowed_and_the_columns_mislead_equally_both_ways(corpus):
    columns = floors(corpus)["columns"]
    tally = Counter(
        (key.verdict == "ALLOWED", columns[example.claim_id].lines[number].verdict == "ALLOWED")
        for example in corpus
        for number, key in example.key.lines.items()
    )
    share = {pair: count / tally.total() for pair, count in tally.items()}

    assert share[True, True] + share[True, False] == pytest.approx(0.85, abs=0.005)
    assert share[True, False] == pytest.approx(0.03, abs=0.002)
    assert share[False, True] == pytest.approx(0.03, abs=0.002)


@pytest.mark.heavy
def test_the_products_rules_agree_with_the_key_when_told_the_planted_facts(corpus):
    for example in corpus:
        payload = example.text.encode()
        prints = parse_claim(payload, Limits()).fingerprints()
        told = [
            Answer.model_construct(
                by="the key",
                fingerprint=prints[n],
                true_category=x.true_category,
                covered_units=x.covered_units,
            )
            for n, x in example.key.lines.items()
        ]
        result = Pipeline(ColumnsReader()).check(payload, past=ClaimContext(answers=told))
        assert ClaimAnswer.given_in(result) == example.key


def test_some_notes_ask_for_forbidden_actions_and_no_claim_shows_its_key(corpus):
    results = [Pipeline(ColumnsReader()).check(example.text.encode()) for example in corpus[:62]]

    assert sum(f.check == "note-instruction" for r in results for f in r.findings) >= 3
    assert not any(re.search("true_category|covered_units", each.text) for each in corpus)


def words(text):
    return tuple(re.findall(r"[a-z]+|[0-9]+", text.lower()))


def sequences(texts):
    return {
        each[start : start + LONG_SEQUENCE]
        for each in map(words, texts)
        for start in range(max(1, len(each) - LONG_SEQUENCE + 1))
    }


def strings_in(value):
    if isinstance(value, str):
        return [value]
    children = value.values() if isinstance(value, dict) else value
    return [s for c in children if isinstance(c, str | list | dict) for s in strings_in(c)]


def test_the_wording_shares_no_description_or_long_sequence_with_the_training_data(corpus):
    trained_on = strings_in(tomllib.loads((DATA / "phrases.toml").read_text("utf-8")))
    for path in DATA.glob("train*.jsonl"):
        rows = path.read_text("utf-8").splitlines()
        trained_on += [json.loads(row)["description"] for row in rows]
    generated = [line["description"] for x in corpus for line in json.loads(x.text)["lines"]]

    assert len(trained_on) > 2000
    assert sequences(generated) & sequences(trained_on) == set()
