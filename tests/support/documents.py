"""A client's document from its lines, without the process that reads files."""

from policy.letters.document import ClientDocument, Passage


def document_of(*lines, name="letter.md"):
    """A line that opens with # is a heading."""
    passages = [
        Passage(
            document=name,
            index=index,
            text=line.removeprefix("# "),
            kind="heading" if line.startswith("# ") else "sentence",
        )
        for index, line in enumerate(lines)
    ]
    return ClientDocument(name=name, sha256=name, passages=passages)
