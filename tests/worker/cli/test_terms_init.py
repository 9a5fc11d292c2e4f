from adapters.formats import Limits, load_terms


def test_the_starting_file_loads_as_it_is(cli):
    assert cli("terms", "init").status == 0
    [terms] = load_terms(cli.directory / "terms.yaml", Limits())
    assert terms.cap_for("hotel") == 250


def test_its_commented_examples_load_too(cli):
    cli("terms", "init", "mine.yml")
    path = cli.directory / "mine.yml"
    text = path.read_text()
    keys = ("matters:", "approval_above:", "caps_exclude_tax:", "unlisted:", "reminders:")
    for start in ("- {", "  - {", "firm_policy:", "category_map:", '  "', *keys):
        text = text.replace(f"# {start}", start)
    path.write_text(text)
    [terms] = load_terms(path, Limits())
    assert (terms.unlisted, len(terms.rows_of["hotel"]), len(terms.reminders)) == ("ask", 3, 1)
    assert terms.knows("court-fees")
    assert (terms.category_for("6410"), terms.firm_caps["hotel"].cap) == ("hotel", 250)


def test_a_file_is_never_overwritten(cli):
    outcome = cli("terms", "init", cli.write("terms.yaml", "mine"))
    assert outcome.status == 2
    assert "already exists" in outcome.stderr
    assert (cli.directory / "terms.yaml").read_text() == "mine\n"


def test_a_name_that_promises_another_format_is_refused(cli):
    assert cli("terms", "init", "terms.xlsx").status == 2
    assert not (cli.directory / "terms.xlsx").exists()
