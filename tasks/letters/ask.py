"""Ask a client's documents a question."""

from collections.abc import Sequence

from adapters.letters.encoder import Encoder
from adapters.letters.search.ranking import ranked
from policy.letters.document import ClientDocument
from policy.letters.replies import Answerer, DocumentsReply
from policy.terms.engagement import Engagement

_MOST_PASSAGES = 5
_MOST_WIDER = 20


def ask(
    question: str,
    documents: Sequence[ClientDocument],
    encoder: Encoder | None,
    *,
    terms: Engagement | None = None,
    answerer: Answerer | None = None,
) -> DocumentsReply:
    """The passages that bear on it. With no documents, those that the terms quote are asked."""
    passages = [x for each in documents for x in each.passages if x.kind != "heading"]
    found = ranked(question, passages, encoder)
    best = tuple(found[:_MOST_PASSAGES])
    if not best or answerer is None:
        return DocumentsReply(passages=best, abstained=not best)
    answer = answerer.answer(question, best, found[:_MOST_WIDER])
    return DocumentsReply(passages=best, answer=answer, abstained=answer is None)
