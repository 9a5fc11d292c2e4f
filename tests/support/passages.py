"""Documents built from their sentences, with no file to read."""

from policy.letters.document import ClientDocument, Passage


def document(name, *passages):
    """Each passage is a text, or a text and the fields that it has besides."""
    built = []
    for index, each in enumerate(passages):
        text, fields = (each, {}) if isinstance(each, str) else each
        built.append(Passage(document=name, index=index, paragraph=index, text=text, **fields))
    return ClientDocument(name=name, sha256="", passages=tuple(built))
