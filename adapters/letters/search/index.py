"""Ranks passages for a question by their words and by their meaning, fused by rank."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from adapters.letters.encoder import Encoder
from adapters.letters.keyless.features import with_lead_in
from adapters.letters.keyless.finder import ClauseFinder, ClauseKind
from adapters.letters.topics import RULES, THINGS, related_topics, stems, topics_in
from policy.letters.document import ClientDocument, Passage

_STOP = frozenset(stems(" ".join(ENGLISH_STOP_WORDS) + " did does ok okay s t"))
_TOPIC_OF_KIND = {"unit-cap": "cap", "rate": "cap", "excluded": "refusal", "cabin": "air-premium"}

_OF_CONTEXT = 0.3
_OF_RELATED = 0.6
_OF_A_CLAUSE = 1.5
_SATURATION, _OF_LENGTH = 1.2, 0.3  # BM25's k1 and b.
_FUSION = 5
_MOST_ENCODED = 300
_CLOSE, _CLOSER_AS_A_CLAUSE = 0.42, 0.1


@dataclass(frozen=True, slots=True)
class IndexedPassage:
    passage: Passage
    kind: ClauseKind | None
    """None unless it limits expenses."""
    topics: frozenset[str]
    """Those of its own words, of its kind and of the terms that were drawn from it."""
    context: str
    """Its heading, its lead-in and its table's header."""


class PassageIndex:
    def __init__(
        self,
        documents: Sequence[ClientDocument],
        encoder: Encoder | None,
        categories: Mapping[str, Collection[str]],
    ) -> None:
        """`categories` are those of the terms that were drawn from a passage, by its text."""
        finder = ClauseFinder(encoder)
        self._encoder = encoder
        self.entries: list[IndexedPassage] = []
        for document in documents:
            kinds = {each.passage.index: each.kind for each in finder.find(document)}
            self.entries += [
                _indexed(each, kinds.get(each.index), categories.get(each.text, ()))
                for each in document.passages
                if each.kind != "heading"
            ]
        self._tokens = [_tokens_of(each) for each in self.entries]

    def search(self, question: str) -> list[IndexedPassage]:
        """Best first; nothing, if no passage bears on the question."""
        if not self.entries:
            return []
        is_clause = np.array([each.kind is not None for each in self.entries])
        by_words = self._bm25(_tokens_asked(question)) * np.where(is_clause, _OF_A_CLAUSE, 1)
        # A clause may answer in quite other words, so it is encoded even if none matches.
        chosen = np.lexsort((~is_clause, -by_words))
        chosen = chosen[(by_words[chosen] > 0) | is_clause[chosen]][:_MOST_ENCODED]
        fused = np.where(by_words[chosen] > 0, _reciprocal_ranks(by_words[chosen]), 0)
        is_close = bool(fused.any())
        if self._encoder and chosen.size:
            texts = [with_lead_in(self.entries[n].passage) for n in chosen]
            cosines = self._encoder.encode(texts) @ self._encoder.encode([question])[0]
            closeness = cosines + _CLOSER_AS_A_CLAUSE * is_clause[chosen]
            fused += _reciprocal_ranks(closeness)
            is_close = closeness.max() >= _CLOSE
        if not self._bears_on(question, is_close=is_close):
            return []
        return [self.entries[chosen[n]] for n in np.argsort(-fused, kind="stable") if fused[n]]

    def _bears_on(self, question: str, *, is_close: bool) -> bool:
        """Closeness decides only where the question names no topic: a hotel cap is close to a
        question about a cap on tips."""
        asked = topics_in(question)
        things, rules = asked & THINGS, asked & RULES
        if not things and not rules:
            return is_close
        near = things.union(*map(related_topics, things))
        for each in self.entries:
            about = (each.topics | topics_in(each.context)) & THINGS
            if about & near or (each.kind and rules & each.topics):
                return True
        return False

    def _bm25(self, asked: Mapping[str, float]) -> np.ndarray:
        lengths = np.array([sum(each.values()) for each in self._tokens]) + 1
        damping = _SATURATION * (1 - _OF_LENGTH + _OF_LENGTH * lengths / lengths.mean())
        scores = np.zeros(len(lengths))
        for token, weight in asked.items():
            counts = np.array([each.get(token, 0) for each in self._tokens])
            rarity = log((len(counts) + 1) / (np.count_nonzero(counts) + 0.5))
            scores += weight * rarity * counts / (counts + damping)
        return scores


def _indexed(passage: Passage, kind: ClauseKind | None, named: Iterable[str]) -> IndexedPassage:
    of_kind = [_TOPIC_OF_KIND.get(kind, kind)] if kind else []
    columns = (cell.column for cell in passage.cells)
    context = " ".join((*passage.headings[-1:], passage.lead_in or "", *columns))
    return IndexedPassage(passage, kind, topics_in(passage.text).union(named, of_kind), context)


def _tokens_of(entry: IndexedPassage) -> Mapping[str, float]:
    tokens: dict[str, float] = defaultdict(float)
    tokens.update(Counter(_tokens(entry.passage.text, entry.topics)))
    for token in set(_tokens(entry.context, topics_in(entry.context))):
        tokens[token] += _OF_CONTEXT
    return tokens


def _tokens_asked(question: str) -> dict[str, float]:
    """What is bought and the kind of rule count for more than the words that name them."""
    topics = topics_in(question)
    related = (x for topic in topics & THINGS for x in related_topics(topic))
    return (
        dict.fromkeys(_tokens("", related), _OF_RELATED)
        | dict.fromkeys(_tokens(question, topics), 0.7)
        | dict.fromkeys(_tokens("", topics & (THINGS | RULES)), 1.5)
    )


def _tokens(text: str, topics: Iterable[str]) -> list[str]:
    return [*(x for x in stems(text) if x not in _STOP), *(f"#{x}" for x in sorted(topics))]


def _reciprocal_ranks(scores: np.ndarray) -> np.ndarray:
    return 1 / (_FUSION + np.argsort(np.argsort(-scores, kind="stable")))
