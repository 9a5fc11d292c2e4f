"""Finding claims by their words, through each database's own full-text index."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, delete, insert, select, text

from adapters.archive.tables import claim_words, claims
from adapters.archive.words import words_in

_MOST_WORDS = 20
_NEWEST_MATCHES = {
    "sqlite": "SELECT rowid FROM word_index WHERE word_index MATCH :query "
    "ORDER BY rowid DESC LIMIT :most",
    "postgresql": "SELECT number FROM claim_words "
    "WHERE array_to_tsvector(string_to_array(words, ' ')) @@ CAST(:query AS tsquery) "
    "ORDER BY number DESC LIMIT :most",
}


def index(connection: Connection, words_by_claim: Mapping[str, str | None]) -> None:
    """Replace each claim's words. None takes the claim out."""
    if words_by_claim:
        connection.execute(delete(claim_words).where(claim_words.c.claim_id.in_(words_by_claim)))
    if rows := [{"claim_id": k, "words": words} for k, words in words_by_claim.items() if words]:
        connection.execute(insert(claim_words), rows)


def drop_removed_words(connection: Connection) -> None:
    """SQLite's index keeps the words of a removed claim until it is next merged."""
    if connection.dialect.name == "sqlite":
        connection.execute(text("INSERT INTO word_index (word_index) VALUES ('optimize')"))


def matching_ids(connection: Connection, wanted: str, most: int) -> list[str]:
    """The claim with that very id, then those that hold every word, latest first.

    Only if there are none do the words count as beginnings, which costs more in a large archive.
    """
    named = list(connection.scalars(select(claims.c.claim_id).filter_by(claim_id=wanted.strip())))
    words = words_in(wanted)[:_MOST_WORDS]
    found = words and (
        _holding(connection, words, most, as_beginnings=False)
        or _holding(connection, words, most, as_beginnings=True)
    )
    return list(dict.fromkeys([*named, *found]))[:most]


def _holding(
    connection: Connection, words: Sequence[str], most: int, *, as_beginnings: bool
) -> list[str]:
    # Words are letters and digits only, so no search can be taken for the index's own syntax.
    if (dialect := connection.dialect.name) == "sqlite":
        query = " ".join(f'"{word}"{"*" * as_beginnings}' for word in words)
    else:
        query = " & ".join(f"'{word}'{':*' * as_beginnings}" for word in words)
    numbers = connection.scalars(text(_NEWEST_MATCHES[dialect]), {"query": query, "most": most})
    ids = select(claim_words.c.claim_id).where(claim_words.c.number.in_(numbers.all()))
    return list(connection.scalars(ids.order_by(claim_words.c.number.desc())))
