"""Fits the embedded reader to a firm's own lines, without forgetting the bundled ones."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel

from adapters.readers.embedded.category import score
from adapters.readers.embedded.model import BUNDLED_WEIGHTS, UNINFORMATIVE, CategoryModel
from evals.labelled import LabelledLine
from evals.training import TrainingLine, fit
from policy.terms.categories import OTHER, STANDARD
from policy.text import folded

FEWEST_TO_LEARN = 5
"""Different descriptions that a category of the firm's own needs."""

_FIRM_WEIGHT = 3.0
_NAME_SHARE = 0.25
"""What a category's name weighs as an example, against all the firm's lines of it."""
_RESEMBLANCE = 0.3
"""The cosine of two descriptions' TF-IDF vectors at which they are taken to be of one kind."""


def wording(description: str) -> str:
    """Equal for descriptions that differ only in case, punctuation or numbers."""
    return " ".join(re.findall(r"[^\W\d_]+", folded(description)))


def spellings(name: str) -> tuple[str, str]:
    """A category's name as a description, in the singular and the plural."""
    singular = wording(name).removesuffix("s")
    return singular, f"{singular}s"


def own_categories(lines: Sequence[LabelledLine]) -> dict[str, int]:
    """How many different descriptions each category that is not a standard one has."""
    distinct = {(line.true_category, wording(line.description)) for line in lines}
    sizes = Counter(name for name, _ in distinct)
    return {name: sizes[name] for name in sorted(sizes.keys() - {*STANDARD, OTHER, UNINFORMATIVE})}


def adapt(lines: Sequence[LabelledLine], bundled: Sequence[TrainingLine]) -> CategoryModel:
    """A model of both. Where they disagree, the firm's label wins."""
    labelled = {wording(line.description) for line in lines}
    kept = [example for example in bundled if wording(example.description) not in labelled]
    for name, size in own_categories(lines).items():
        described = sorted({line.description for line in lines if line.true_category == name})
        kept = _without_rivals(kept, name, described)
        # Otherwise a bare "court fees" stays `other`, as most bundled fees are.
        weight = _FIRM_WEIGHT * size * _NAME_SHARE / 2
        kept += [TrainingLine(spelling, name, weight) for spelling in spellings(name)]
    return fit([*kept, *_examples(lines)])


def save_atomically(model: CategoryModel, path: Path) -> None:
    """A worker that starts meanwhile finds the old weights or the new, never half a file."""
    with TemporaryDirectory(dir=path.parent, prefix=".training-") as directory:
        draft = Path(directory, path.name)
        model.save(draft)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)


def _examples(lines: Sequence[LabelledLine]) -> list[TrainingLine]:
    repeats = defaultdict(list)
    for line in lines:
        repeats[wording(line.description), line.true_category].append(line.description)
    # A thousand lines of "taxi" should not drown the rest, hence the root.
    halves = [
        TrainingLine(min(texts), label, _FIRM_WEIGHT * math.sqrt(len(texts)) / 2)
        for (_, label), texts in sorted(repeats.items())
    ]
    # Training forgets a word that only one example has, which may be all that a reviewer taught.
    return halves * 2


def _without_rivals(
    bundled: list[TrainingLine], name: str, described: list[str]
) -> list[TrainingLine]:
    """Drop the examples that give a firm's category another label: a court fee as `other`."""
    rivals = {OTHER, _bundled_label(described)}
    texts = [example.description for example in bundled]
    vectoriser = TfidfVectorizer(analyzer=_stems)
    vectors = vectoriser.fit_transform([*texts, *described, name])
    likeness = linear_kernel(vectors[: len(texts)], vectors[len(texts) :], dense_output=False)
    nearest = likeness.max(axis=1).toarray().ravel()
    return [
        example
        for example, resemblance in zip(bundled, nearest, strict=True)
        if example.label not in rivals or resemblance < _RESEMBLANCE
    ]


def _bundled_label(descriptions: Sequence[str]) -> str:
    """What the bundled model calls most of them: parking is ground transport to it."""
    model = CategoryModel.load(BUNDLED_WEIGHTS)
    odds = (line.probabilities for line in score(model, descriptions))
    label, votes = Counter(max(each, key=each.__getitem__) for each in odds).most_common(1)[0]
    return label if votes > len(descriptions) / 2 else OTHER


def _stems(description: str) -> list[str]:
    words = wording(description).split()
    return [word.removesuffix("s") for word in words if word not in ENGLISH_STOP_WORDS]
