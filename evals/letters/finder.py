"""Trains the finder of clauses, or scores it: `python -m evals.letters.finder --help`."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from adapters.documents import DocumentLimits, read_document
from adapters.letters.encoder import Encoder, load_encoder
from adapters.letters.keyless.features import word_features
from adapters.letters.keyless.finder import (
    BUNDLED_FINDER,
    CLAUSE_KINDS,
    ClauseFinder,
    FinderWeights,
    with_meaning,
)
from adapters.letters.keyless.listing import Scores
from evals.letters.labels import LabelledTerm, LetterSet, read_sets
from policy.letters.document import ClientDocument, Passage

_DATA = Path(__file__).parents[1] / "data" / "letters"
_TRAINING_SETS = ("dev", "written")
_NO_CLAUSE = "none"
_FOLDS = 3


class ClauseExample(NamedTuple):
    passage: Passage
    kind: str


class ReadSet(NamedTuple):
    terms: Sequence[LabelledTerm]
    documents: Sequence[ClientDocument]


def read_set(labelled: LetterSet) -> ReadSet:
    files = [each for each in labelled.documents if each.name not in labelled.labels.strays]
    documents = [read_document(each.name, each.read_bytes(), DocumentLimits()) for each in files]
    return ReadSet(labelled.labels.terms, documents)


def train(sets: Sequence[ReadSet], encoder: Encoder) -> FinderWeights:
    """On the sets, and on the single sentences in `clauses-*.jsonl`."""
    examples = [*_single_sentences(), *(x for each in sets for x in _examples(each))]
    passages, kinds = [x.passage for x in examples], np.array([x.kind for x in examples])
    words = word_features(passages)
    return FinderWeights(_fit(words, kinds), _fit(with_meaning(words, passages, encoder), kinds))


def count_found(finder: ClauseFinder, read: ReadSet) -> Counter[str]:
    listed = [x for each in read.documents for x in finder.find_with_doubts(each)]
    counts = Counter(labelled=len(read.terms), listed=len(listed))
    for term in (each for each in read.terms if each.kind != "judgment"):
        kinds = [each.kind for each in listed if _states(each.passage, term)]
        counts.update(checkable=1, found=int(bool(kinds)), typed=int(term.kind in kinds))
    return counts


def _single_sentences() -> Iterator[ClauseExample]:
    for file in sorted(_DATA.glob("clauses-*.jsonl")):
        for row in map(json.loads, file.read_text("utf-8").splitlines()):
            headings = (row["heading"],) if row["heading"] else ()
            passage = Passage(document=file.name, index=0, text=row["text"], headings=headings)
            yield ClauseExample(passage, row["kind"])


def _examples(read: ReadSet) -> Iterator[ClauseExample]:
    for passage in (x for each in read.documents for x in each.passages if x.kind != "heading"):
        kinds = (term.kind for term in read.terms if _states(passage, term))
        yield ClauseExample(passage, next(kinds, _NO_CLAUSE))


def _states(passage: Passage, term: LabelledTerm) -> bool:
    """A label may quote a part of a passage, or run over several."""
    quote, text = (re.sub(r"<[^>]*>|[\W_]", "", x.casefold()) for x in (term.quote, passage.text))
    is_part = text in quote and len(text) >= min(25, len(quote) / 2)
    return term.document == passage.document and (quote in text or is_part)


def _fit(features: csr_matrix, kinds: np.ndarray) -> Scores:
    used = np.unique(features.indices)
    typed = np.isin(kinds, CLAUSE_KINDS)
    finding = LogisticRegression(C=10, max_iter=500).fit(features[:, used], kinds != _NO_CLAUSE)
    typing = LogisticRegression(C=10, max_iter=500).fit(features[typed][:, used], kinds[typed])
    weights = np.zeros((features.shape[1] + 1, 1 + len(CLAUSE_KINDS)))
    weights[used] = np.vstack([finding.coef_, typing.coef_]).T
    weights[-1] = np.concatenate([finding.intercept_, typing.intercept_])
    return weights


def _report(title: str, counts: Counter[str]) -> None:
    typer.echo(
        f"{title}: {counts['found']} of {counts['checkable']} checkable clauses listed, "
        f"{counts['typed']} as their kind; "
        f"{counts['listed']} listed for {counts['labelled']} labelled"
    )


def main(
    folders: Annotated[
        list[Path] | None, typer.Argument(help="Score the bundled weights on these sets instead.")
    ] = None,
) -> None:
    """Score the finder on training sets that are left out in turn, then write its weights."""
    encoder = load_encoder()
    if encoder is None:
        raise typer.Exit(1)
    sources = folders or [_DATA / name for name in _TRAINING_SETS]
    sets = [read_set(each) for folder in sources for each in read_sets(folder)]
    if folders:
        trials = [(FinderWeights.load(BUNDLED_FINDER), sets)]
    else:
        folds = [sets[n::_FOLDS] for n in range(_FOLDS)]
        trials = [(train([x for x in sets if x not in fold], encoder), fold) for fold in folds]
        train(sets, encoder).save(BUNDLED_FINDER)
    for title, used in (("With the encoder", encoder), ("Words alone", None)):
        counts = [count_found(ClauseFinder(used, fit), x) for fit, left in trials for x in left]
        _report(title, sum(counts, Counter()))


if __name__ == "__main__":
    typer.run(main)
