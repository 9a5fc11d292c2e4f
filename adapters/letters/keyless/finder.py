"""Finds the passages that limit expenses, and says what kind of limit each is."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from adapters.letters.encoder import Encoder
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
WEIGHTS = Path(__file__).with_name("finder.npz")
WORDS = HashingVectorizer(n_features=2**13, ngram_range=(1, 2), binary=True, alternate_sign=False)


class LikelyClause(NamedTuple):
    passage: Passage
    kind: ClauseKind
    probability: float
    """That it limits expenses, whatever its kind."""


class ClauseFinder:
    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder = encoder
        self._weights = dict(np.load(WEIGHTS))

    def find(self, document: ClientDocument) -> list[LikelyClause]:
        """In the document's order."""
        passages = [each for each in document.passages if each.kind != "heading"]
        if not passages:
            return []
        words = WORDS.transform(" ".join((*each.headings[-1:], each.text)) for each in passages)
        odds = np.exp(words @ self._weights["words"].astype(float).T + self._weights["bias"])
        kinds = self._weights["kinds"]
        limits = kinds != "none"
        return [
            LikelyClause(passage, kinds[limits][row[limits].argmax()].item(), probability)
            for passage, row in zip(passages, odds, strict=True)
            if (probability := float(row[limits].sum() / row.sum())) > 0.5
        ]
