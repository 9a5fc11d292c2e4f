"""Ask a client's documents a question."""

from collections.abc import Sequence
from itertools import islice
from textwrap import wrap

from adapters.letters.encoder import Encoder
from adapters.letters.search.index import PassageIndex
from adapters.letters.search.links import PassageLinks
from adapters.letters.search.quoted import categories_by_quote, quoted_documents
from adapters.letters.topics import stems, topics_in
from policy.errors import UsageError
from policy.letters.document import ClientDocument, Passage
from policy.letters.instructions import readable_part
from policy.letters.replies import Answerer, DocumentsReply
from policy.terms.engagement import Engagement

_LONGEST_QUESTION = 1000
_LONGEST_QUOTE = 599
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
    """The documents are of one engagement. With none, what the terms quote is asked."""
    require_question(question)
    if terms and not documents:
        documents = quoted_documents(terms)
    else:
        documents = [readable_part(each) for each in documents]
    index = PassageIndex(documents, encoder, categories_by_quote(terms) if terms else {})
    links = PassageLinks(documents, index.entries, index.search(question))
    found = list(islice(links.in_reading_order(question), _MOST_WIDER))
    best = tuple(_shortened(each, question) for each in found[:_MOST_PASSAGES])
    if not best or answerer is None:
        return DocumentsReply(passages=best, abstained=not best)
    answer = answerer.answer(question, best, found)
    return DocumentsReply(passages=best, answer=answer, abstained=answer is None)


def require_question(question: str) -> None:
    if not stems(question):
        raise UsageError("the question has no words")
    if len(question) > _LONGEST_QUESTION:
        raise UsageError(f"a question may have at most {_LONGEST_QUESTION:,} characters")


def _shortened(passage: Passage, question: str) -> Passage:
    """Of a long passage, the stretch that has most in common with the question."""
    if len(passage.text) <= _LONGEST_QUOTE:
        return passage
    words, topics = set(stems(question)), topics_in(question)
    pieces = wrap(passage.text, _LONGEST_QUOTE // 4, drop_whitespace=False, expand_tabs=False)
    stretches = ("".join(pieces[n : n + 4]).strip() for n in range(len(pieces) - 3))
    best = max(stretches, key=lambda x: (len(topics & topics_in(x)), len(words & set(stems(x)))))
    return passage.model_copy(update={"text": best})
