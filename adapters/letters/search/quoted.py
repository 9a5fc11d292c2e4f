"""The clauses that terms quote, which can be asked where their documents were not kept."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from policy.letters.document import ClientDocument, Passage
from policy.terms.basis import Basis
from policy.terms.engagement import Engagement


def quoted_documents(terms: Engagement) -> list[ClientDocument]:
    passages: dict[str, list[Passage]] = defaultdict(list)
    for basis in dict.fromkeys(basis for basis, _ in _bases(terms)):
        if basis.quote:
            name = basis.document or "the terms"
            place = {"page": basis.page or 1, "section": basis.section}
            index = len(passages[name])
            passages[name].append(Passage(document=name, index=index, text=basis.quote, **place))
    return [
        ClientDocument(name=name, sha256="", passages=tuple(each))
        for name, each in passages.items()
    ]


def categories_by_quote(terms: Engagement) -> dict[str, set[str]]:
    categories = defaultdict(set)
    for basis, category in _bases(terms):
        if basis.quote and category:
            categories[basis.quote].add(category)
    return dict(categories)


def _bases(part: object, category: str | None = None) -> Iterator[tuple[Basis, str | None]]:
    """Each basis at any depth, with the category of the row that holds it."""
    if isinstance(part, Basis):
        yield part, category
    elif isinstance(part, BaseModel):
        for name in type(part).model_fields:
            yield from _bases(getattr(part, name), getattr(part, "category", category))
    elif isinstance(part, dict | tuple):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _bases(each, category)
