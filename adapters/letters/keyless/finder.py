"""Finds the passages that limit expenses, and says what kind of limit each is."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit

from adapters.letters.encoder import Encoder
from adapters.letters.keyless.features import (
    as_sentence,
    holds_a_sum,
    is_fragment,
    with_lead_in,
    word_features,
)
from adapters.letters.keyless.listing import (
    Scores,
    candidates,
    doubtful_clauses,
    is_off_topic,
    likely_clauses,
)
from policy.letters.document import ClientDocument, Passage

ClauseKind = Literal[
    "approval",
    "cabin",
    "deadline",
    "distance",
    "excluded",
    "judgment",
    "markup",
    "rate",
    "receipt",
    "tax",
    "total",
    "unit-cap",
]
CLAUSE_KINDS: tuple[ClauseKind, ...] = get_args(ClauseKind)
BUNDLED_FINDER = Path(__file__).with_name("finder.npz")

# These four are in log odds.
_ENCODED_FROM = -2.5
_AMONG_CLAUSES = 1.0
_WITH_A_SUM = 0.7
_BORROWED = 0.5
_NEIGHBOURS = 4
_MOST_ENCODED = 800
_SURE_PROBABILITY = 0.9


class LikelyClause(NamedTuple):
    passage: Passage
    kind: ClauseKind
    probability: float
    """That it limits expenses, whatever its kind."""
    is_doubtful: bool
    """It is listed for its place alone, or names no expense."""


class FinderWeights(NamedTuple):
    """Two linear models, each with a row for a feature and a last row for the bias.

    The first column scores being a clause, and the others each of `CLAUSE_KINDS`.
    """

    words: Scores
    meaning: Scores
    """For the words and the encoder's vector together."""

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as stored:
            return cls(*(stored[name] / 32 for name in cls._fields))

    def save(self, file: Path) -> None:
        """In thirty-seconds, which keeps the file small."""
        words, meaning = (np.round(each * 32).astype(np.int16) for each in self)
        np.savez_compressed(file, words=words, meaning=meaning)


class ClauseFinder:
    def __init__(self, encoder: Encoder | None, weights: FinderWeights | None = None) -> None:
        self._encoder = encoder
        self._weights = weights or FinderWeights.load(BUNDLED_FINDER)

    def find(self, document: ClientDocument) -> list[LikelyClause]:
        return [each for each in self.find_with_doubts(document) if not each.is_doubtful]

    def find_with_doubts(self, document: ClientDocument) -> list[LikelyClause]:
        """In the document's order."""
        passages = list(candidates(document.passages))
        if not passages:
            return []
        scores = self._scores(passages)
        odds = np.maximum(scores[:, 0], self._as_sentences(passages))
        odds = _with_their_lists(odds, passages)
        odds += _WITH_A_SUM * np.array([holds_a_sum(each) for each in passages])
        odds += _AMONG_CLAUSES * _share_nearby(expit(odds))
        likely = likely_clauses(passages, odds)
        doubtful = {n for n in likely if is_off_topic(passages[n], odds[n])}
        doubtful.update(doubtful_clauses(passages, odds, likely))
        kinds = scores[:, 1:].argmax(axis=1)
        return [
            LikelyClause(passages[n], CLAUSE_KINDS[kinds[n]], float(expit(odds[n])), n in doubtful)
            for n in sorted({*likely, *doubtful})
        ]

    def sure_of(self, document: ClientDocument) -> list[Passage]:
        return [x.passage for x in self.find(document) if x.probability >= _SURE_PROBABILITY]

    def _as_sentences(self, passages: Sequence[Passage]) -> Scores:
        """The odds of each row or item, if it is read as the end of its lead-in."""
        fragments = [n for n, each in enumerate(passages) if each.lead_in and is_fragment(each)]
        odds = np.full(len(passages), -np.inf)
        if fragments:
            joined = [as_sentence(passages[n]) for n in fragments]
            odds[fragments] = _apply(self._weights.words, word_features(joined))[:, 0] - _BORROWED
        return odds

    def _scores(self, passages: Sequence[Passage]) -> Scores:
        """Encoding is slow, so it is spent on the passages that their words leave a chance."""
        words = word_features(passages)
        scores = _apply(self._weights.words, words)
        likeliest = np.argsort(-scores[:, 0], kind="stable")[:_MOST_ENCODED]
        chosen = likeliest[scores[likeliest, 0] > _ENCODED_FROM]
        if self._encoder and chosen.size:
            both = with_meaning(words[chosen], [passages[n] for n in chosen], self._encoder)
            scores[chosen] = (scores[chosen] + _apply(self._weights.meaning, both)) / 2
        return scores


def with_meaning(words: csr_matrix, passages: Sequence[Passage], encoder: Encoder) -> csr_matrix:
    vectors = encoder.encode([with_lead_in(each) for each in passages])
    return hstack([words, csr_matrix(1.5 * vectors)], format="csr")


def _apply(weights: Scores, features: csr_matrix) -> Scores:
    return np.asarray(features @ weights[:-1] + weights[-1])


def _with_their_lists(odds: Scores, passages: Sequence[Passage]) -> Scores:
    """An item in unfamiliar words is as likely a clause as the rest of its list."""
    lists = defaultdict(list)
    for n, passage in enumerate(passages):
        if passage.kind == "item" and passage.lead_in and is_fragment(passage):
            lists[passage.lead_in].append(n)
    raised = odds.copy()
    for items in lists.values():
        raised[items] = np.maximum(odds[items], np.median(odds[items]))
    return raised


def _share_nearby(probabilities: Scores) -> Scores:
    """How much of what stands round each passage limits expenses: such clauses come together."""
    window = np.ones(2 * _NEIGHBOURS + 1)
    window[_NEIGHBOURS] = 0
    sums = np.convolve(probabilities, window)[_NEIGHBOURS:-_NEIGHBOURS]
    return np.asarray(sums / window.sum())
