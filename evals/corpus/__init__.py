"""Claims whose right answers are known: generated from a seed, or labelled by the user."""

from evals.corpus.example import ClaimAnswer, GeneratedClaim, LineAnswer, LineFacts, data_version
from evals.corpus.generator import generate
from evals.corpus.labelled import read_labelled

__all__ = [
    "ClaimAnswer",
    "GeneratedClaim",
    "LineAnswer",
    "LineFacts",
    "data_version",
    "generate",
    "read_labelled",
]
