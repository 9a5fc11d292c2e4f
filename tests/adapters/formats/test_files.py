import json

import pytest

from adapters.formats import Limits, load_terms, parse_claim, read_documents
from policy.errors import CheckError
from policy.terms.engagement import Engagement
from tests.support.claims import claim, payload, terms
from tests.support.text_layout import as_text

A, B = payload(claim("A")), payload(claim("B"))
TEXT_A, TEXT_B = (as_text(claim(name)).encode() for name in "AB")
YAML = """\
engagement_id: 0123
matter: no
start: 2026-01-01
end: 2026-08-31
currency: USD
receipt_threshold: null
schedule:
  - category: hotel
    reimbursable: yes
    cap: 280.10
firm_policy: []
"""


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def id_or_code(document):
    try:
        return parse_claim(document.payload, Limits()).claim_id
    except CheckError as error:
        return error.code


FILES = {
    "lines": ("a.jsonl", A + b"\r\n\n{\n\xff\n" + B, "A malformed malformed B"),
    "UTF-16 lines": ("a.jsonl", (A + b"\n" + B).decode().encode("utf-16"), "A B"),
    "one": ("a.json", b"\xef\xbb\xbf" + A, "A"),
    "list": ("a.json", b'[%s, {"a": NaN}, 5,\n%s ]\n' % (A, B), "A malformed malformed B"),
    "in a row": ("a.json", A + b"\n" + B, "A B"),
    "list cut in a claim": ("a.json", b"[%s, %s" % (A, B[:50]), "A malformed"),
    "list cut after one": ("a.json", b"[%s," % A, "A malformed"),
    "deep": ("a.json", b"[" * 100_000, "malformed"),
    "texts": ("a.txt", TEXT_A + b"\n=====\n" + TEXT_B, "A B"),
    "text with no ending": ("a.txt", TEXT_A.replace(b"END OF CLAIM", b"") + TEXT_B, "A B"),
    "text, then scraps": ("a.txt", TEXT_A + b"4  2026-02-10  Hotel", "A malformed"),
}


@pytest.mark.parametrize(("name", "content", "expected"), FILES.values(), ids=FILES)
def test_each_claim_in_a_file_stands_or_fails_alone(write, name, content, expected):
    documents = read_documents(write(name, content), Limits())
    assert " ".join(map(id_or_code, documents)) == expected


def test_a_document_keeps_its_place_and_its_bytes(write):
    path = write("a.jsonl", A + b"\n\n\xff{\n")
    found = [(each.place, each.payload) for each in read_documents(path, Limits())]
    assert found == [(f"{path}:1", A), (f"{path}:3", b"\xff{")]


def test_a_later_text_claim_is_placed_by_its_first_line(write):
    path = write("a.txt", TEXT_A + TEXT_B)
    _, second = read_documents(path, Limits())
    assert (second.place, second.payload) == (f"{path}:{len(TEXT_A.splitlines()) + 1}", TEXT_B)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n", "no claims"), (b"[]", "no claims"), (A, "MAX_FILE_BYTES"), (None, "cannot be read")],
    ids=["blank", "empty list", "oversized", "absent"],
)
def test_an_unusable_file_is_named(write, tmp_path, content, cause):
    path = tmp_path / "absent" if content is None else write("a.json", content)
    with pytest.raises(CheckError, match=cause) as raised:
        list(read_documents(path, Limits(max_file_bytes=100)))
    assert raised.value.path == str(path)


def test_yaml_values_are_read_as_written(write):
    [loaded] = load_terms(write("t.yaml", YAML), Limits())
    assert (loaded.engagement_id, loaded.matter, loaded.receipt_threshold) == ("0123", "no", None)
    [row] = loaded.schedule
    assert (str(row.cap), row.source.place) == ("280.10", "t.yaml:8")
    assert row.source.text == "category: hotel\n    reimbursable: yes\n    cap: 280.10"
    assert Engagement.model_validate_json(loaded.model_dump_json()) == loaded


def test_engagements_may_share_terms_through_an_alias(write):
    first = json.dumps(terms(engagement_id="A"))
    path = write("t.yaml", f"- &a {first}\n- {{engagement_id: B, <<: *a}}\n")
    a, b = load_terms(path, Limits())
    assert (a.engagement_id, b.engagement_id, a.sha256) == ("A", "B", b.sha256)


def test_json_terms_cite_their_rows(write):
    listed = [terms(engagement_id="A"), terms(engagement_id="B")]
    _, second = load_terms(write("t.json", json.dumps(listed)), Limits())
    assert second.firm_policy[0].source.place == "t.json: [1].firm_policy[0]"
    assert second.firm_policy[0].source.text == '{"category": "hotel", "cap": "280.00"}'


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 50))
BAD_TERMS = {
    "unknown key": (YAML + "recipt: 1", "recipt: unknown key"),
    "repeated key": (YAML + "matter: M", "line 12: the key 'matter' appears more than once"),
    "forgotten cap": (YAML.replace(" 280.10", ""), "schedule[0]: hotel needs a cap"),
    "comma": (YAML.replace("280.10", "280,10"), "schedule[0].cap: '280,10' is not a plain"),
    "no id": (YAML.replace("0123", ""), "engagement_id: this key is required"),
    "same id": (f"{YAML}---\n{YAML}", "[1].engagement_id: 0123 is listed more than once"),
    "backwards": (YAML.replace("2026-08", "2025-08"), "is before start"),
    "syntax": (YAML + "\tx: [", "line 12: not valid YAML"),
    "control character": ("a: b\x00", "not valid YAML"),
    "empty": ("# nothing\n", "no engagements"),
    "prose": ("hello", "expected an object"),
    "alias bomb": (BOMB, "too many values"),
    "alias loop": ("&a [*a]", "nested"),
}


@pytest.mark.parametrize(("content", "expected"), BAD_TERMS.values(), ids=BAD_TERMS)
def test_bad_terms_name_the_file_and_the_key(write, content, expected):
    path = write("t.yaml", content)
    with pytest.raises(CheckError) as raised:
        load_terms(path, Limits())
    assert raised.value.path.startswith(str(path))
    assert expected in str(raised.value)
