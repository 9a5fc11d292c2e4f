"""The manual's links lead somewhere, and it names the files, settings and commands that exist."""

import re
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from worker.cli import _build_app
from worker.settings import PREFIX, Settings

ROOT = Path(__file__).parents[1]
INDEX = ROOT / "docs/README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *MANUAL]
SETTINGS = {name.upper() for name in Settings.model_fields}
FOLDERS = "adapters|deploy|evals|examples|expensecheck|monitoring|policy|tasks|tests|worker"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(*pages):
    return "\n".join(page.read_text(encoding="utf-8") for page in pages)


def tokens(page):
    return MarkdownIt().enable("table").parse(read(page))


def links(page):
    """The (file, anchor) of each link or picture within the repository."""
    for token in tokens(page):
        for child in token.children or ():
            target = child.attrs.get("href") or child.attrs.get("src")
            if target and "://" not in target:
                path, _, anchor = target.partition("#")
                yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """Those that GitHub gives the headings."""
    headings = (
        text.content for start, text in pairwise(tokens(page)) if start.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def cited_paths(page):
    """Those from the repository's root, as patterns. A shell's `{a,b}` gives one for each."""
    for path in re.findall(rf"(?<![\w./-])(?:{FOLDERS})/[\w./*{{}},-]*", read(page)):
        before, choices, after = re.fullmatch(r"([^{]*)(?:{(.*)})?(.*)", path.rstrip(".,")).groups(
            ""
        )
        yield from (before + choice + after for choice in choices.split(","))


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, {flag for each in command.params for flag in each.opts}


@pytest.fixture(scope="module")
def options():
    """Each command's flags, by its name."""
    return dict(commands(get_command(_build_app())))


@each_page
def test_every_link_and_anchor_leads_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]

    assert broken == []


def test_the_readme_links_to_the_index_and_the_index_to_every_page():
    assert INDEX in {path for path, _ in links(ROOT / "README.md")}
    assert set(MANUAL) - {path for path, _ in links(INDEX)} == {INDEX}


def test_every_source_path_cited_exists():
    cited = {(page.name, path) for page in PAGES for path in cited_paths(page)}

    assert ("architecture.md", "policy/rules/rulebook.py") in cited
    assert [(page, path) for page, path in sorted(cited) if not any(ROOT.glob(path))] == []


def test_every_module_run_in_an_example_exists():
    modules = set(re.findall(r"python -m ([\w.]+)", read(*PAGES)))

    assert "evals.bench" in modules
    assert [name for name in modules if find_spec(name) is None] == []


def test_every_setting_has_a_row_in_a_table():
    first_cells = " ".join(re.findall(r"^\|([^|]+)\|", read(*MANUAL), re.MULTILINE))

    assert SETTINGS - set(re.findall(rf"`(?:{PREFIX})?([A-Z_]+)`", first_cells)) == set()


def test_every_setting_named_exists():
    named = set(re.findall(rf"{PREFIX}([A-Z_]+)", read(*PAGES)))

    assert "REDIS_URL" in named
    assert named - SETTINGS == set()


def test_every_command_is_in_the_table_of_commands(options):
    table = read(ROOT / "docs/operator/commands.md").partition("\n## ")[0]

    assert "terms add" in options
    assert [name for name in options if not re.search(rf"`{name}[` ]", table)] == []


def test_every_option_is_named(options):
    flags = {flag for each in options.values() for flag in each if flag.startswith("--")}

    assert flags - set(re.findall(r"--[a-z-]+", read(*MANUAL))) == set()


def test_every_example_uses_a_command_and_options_that_exist(options):
    text = read(*PAGES).replace("\\\n", "")
    examples = re.findall(
        r"(?:^ *|`)expensecheck ((?:terms|webhooks) [\w-]+|[a-z]+)([^`#\n]*)", text, re.MULTILINE
    )

    assert examples
    for name, arguments in examples:
        assert set(re.findall(r"--[a-z-]+", arguments)) <= options[name], name + arguments
