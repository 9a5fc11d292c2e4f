"""Ranks passages for a question by their words and by their meaning, fused by rank."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from adapters.letters.encoder import Encoder
from adapters.letters.topics import stems, topics_in
from policy.letters.document import Passage

_STOP = frozenset(stems(" ".join(ENGLISH_STOP_WORDS)))


def _terms(text: str) -> Counter[str]:
    return Counter(
        [*(x for x in stems(text) if x not in _STOP), *(f"#{x}" for x in topics_in(text))]
    )


def ranked(question: str, passages: Sequence[Passage], encoder: Encoder | None) -> list[Passage]:
    """Best first; none, if none bears on the question."""
    texts = [" ".join((*each.headings[-1:], each.text)) for each in passages]
    counts = [_terms(text) for text in texts]
    scores = np.zeros(len(texts))
    for term in _terms(question):
        holds = np.array([term in each for each in counts])
        scores += holds * log(1 + len(texts) / (holds.sum() + 0.5))
    order = [int(n) for n in np.argsort(-scores)[:100] if scores[n]]
    fused = {n: 1 / (10 + rank) for rank, n in enumerate(order)}
    if encoder:
        cosines = encoder.encode([texts[n] for n in order]) @ encoder.encode([question])[0]
        for rank, place in enumerate(np.argsort(-cosines)):
            fused[order[place]] += 1 / (10 + rank)
    return [passages[n] for n in sorted(fused, key=lambda n: -fused[n])]
