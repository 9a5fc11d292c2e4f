"""What a DOCX paragraph's style and list make of it: a heading, or an automatic number."""

import re
from collections.abc import Iterator, Sequence

from lxml.etree import _Element as Element

from adapters.documents.markup.counters import spelt

__all__ = ["Element", "WordStyles", "value_of"]

_LONGEST_CHAIN = 20
_BODY_TEXT = 9


def value_of(element: Element | None, path: str, name: str = "val") -> str | None:
    found = None if element is None else element.find(path)
    attributes = () if found is None else found.attrib.items()
    return next((value for key, value in attributes if key.endswith(f"}}{name}")), None)


def _indexed(parents: Sequence[Element], tag: str, key: str) -> dict[str | None, Element]:
    return {value_of(x, ".", key): x for parent in parents for x in parent.findall(tag)}


class WordStyles:
    def __init__(self, styles: Sequence[Element], numbering: Sequence[Element]) -> None:
        self._styles = _indexed(styles, "style", "styleId")
        self._lists = _indexed(numbering, "num", "numId")
        self._definitions = _indexed(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def rank(self, paragraph: Element) -> int | None:
        """A heading's, where the title is 0."""
        if "title" in self._style_names(paragraph):
            return 0
        level = int(self._inherited(paragraph, "pPr/outlineLvl") or _BODY_TEXT)
        return level + 1 if level < _BODY_TEXT else None

    def is_contents_entry(self, paragraph: Element) -> bool:
        return any(re.fullmatch(r"toc \d", name) for name in self._style_names(paragraph))

    def next_label(self, paragraph: Element) -> tuple[str, int]:
        """Its number or bullet and its depth. Call it once for each paragraph, in order."""
        list_id = self._inherited(paragraph, "pPr/numPr/numId")
        if list_id is None or list_id not in self._lists:
            return "", 0
        definition = self._definition(list_id)
        overrides = _indexed([self._lists[list_id]], "lvlOverride", "ilvl")
        levels = _indexed(
            [self._definitions[definition]] if definition in self._definitions else [],
            "lvl",
            "ilvl",
        )
        levels |= _indexed(list(overrides.values()), "lvl", "ilvl")
        style = value_of(paragraph, "pPr/pStyle")
        by_style = next((x for x in levels if style and value_of(levels[x], "pStyle") == style), 0)
        depth = int(self._inherited(paragraph, "pPr/numPr/ilvl") or by_style or 0)

        def setting(level: int, name: str) -> str | None:
            return value_of(levels.get(str(level)), name)

        def printed(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            count = counts.setdefault(level, int(setting(level, "start") or 1))
            is_legal = str(depth) in levels and levels[str(depth)].find("isLgl") is not None
            return spelt(count, "decimal" if is_legal else setting(level, "numFmt") or "decimal")

        # Lists with one definition count on from each other, unless one says where it starts.
        counts = {k: v for k, v in self._counts.get(definition, {}).items() if k <= depth}
        counts[depth] = counts.get(depth, int(setting(depth, "start") or 1) - 1) + 1
        restart = value_of(overrides.get(str(depth)), "startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        self._begun.add((list_id, depth))
        self._counts[definition] = counts
        if setting(depth, "numFmt") == "bullet":
            return "•", depth
        label = re.sub(r"%(\d)", printed, setting(depth, "lvlText") or "").strip()
        return f"{label}." if label.isalnum() else label, depth

    def _definition(self, list_id: str) -> str | None:
        definition = value_of(self._lists[list_id], "abstractNumId")
        if link := value_of(self._definitions.get(definition), "numStyleLink"):
            linked = self._lists.get(value_of(self._styles.get(link), "pPr/numPr/numId"))
            return value_of(linked, "abstractNumId")
        return definition

    def _inherited(self, paragraph: Element, path: str) -> str | None:
        values = (value_of(each, path) for each in (paragraph, *self._chain(paragraph)))
        return next((value for value in values if value is not None), None)

    def _style_names(self, paragraph: Element) -> list[str]:
        return [(value_of(style, "name") or "").lower() for style in self._chain(paragraph)]

    def _chain(self, paragraph: Element) -> Iterator[Element]:
        name = value_of(paragraph, "pPr/pStyle")
        for _ in range(_LONGEST_CHAIN):
            if name is None or name not in self._styles:
                return
            yield self._styles[name]
            name = value_of(self._styles[name], "basedOn")
