"""The phrases of lexicon.toml, as patterns."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_SPACE_OUTSIDE_LOOKBEHIND = re.compile(r"(\(\?<[=!][^)]*\)|\[[^\]]*\])| \??")


@cache
def entries() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))


@cache
def pattern(section: str, name: str, then: str = "") -> re.Pattern[str]:
    """Matches whole words. `then` must follow."""
    phrases = sorted(re.split(r",\s+", entries()[section][name].strip()), key=len, reverse=True)
    either = _SPACE_OUTSIDE_LOOKBEHIND.sub(
        lambda x: x[1] or r"[\s\u2010\u2011-]?", "|".join(phrases)
    )
    edge = r"(?:(?<![^\W\d_])|(?![^\W\d_]))"
    return re.compile(rf"{edge}(?:{either})s?{edge}{then}", re.IGNORECASE)


@cache
def plain_words() -> frozenset[str]:
    return frozenset(entries()["words"]["plain"].split())
