"""Training descriptions put together from the parts in a file such as data/phrases.toml."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from adapters.readers.embedded.lexicon import listed_phrases

_SLOT = re.compile(r"<([\w-]+)>|\[([\w-]+)\]")


def composed(phrases_file: Path, each: int) -> Iterator[tuple[str, str]]:
    """`each` descriptions of every category, with their labels; the same ones every time."""
    tables = tomllib.loads(phrases_file.read_text(encoding="utf-8"))
    parts = {name: _options(listed) for name, listed in tables["parts"].items()}
    concepts = {concept.name: phrases for concept, phrases in listed_phrases().items()}
    chance = random.Random(0)

    def pick(options: list[str]) -> str:
        # Of the generator's methods, only `random` keeps its sequence across Python versions.
        return _SLOT.sub(fill, options[int(chance.random() * len(options))])

    def fill(slot: re.Match[str]) -> str:
        return pick(parts[slot[1]] if slot[1] else concepts[slot[2]])

    for label, listed in tables["descriptions"].items():
        patterns = _options(listed)
        for _ in range(each * tables.get("times", {}).get(label, 1)):
            yield pick(patterns), label


def _options(listed: str) -> list[str]:
    return [option.strip() for option in listed.split("|")]
