"""A linear model over named features, stored as plain arrays."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from adapters.readers.embedded.features import Cue
from policy.errors import UsageError

FORMAT_VERSION = 1
BUNDLED_WEIGHTS = Path(__file__).with_name("weights.npz")

UNINFORMATIVE = "uninformative"
"""The label of a description that does not say what was bought."""

Vector = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class CategoryModel:
    """`weights` has a row for each feature and a column for each label.

    Scores are calibrated, and take every label to be equally common.
    """

    labels: tuple[str, ...]
    features: tuple[str, ...]
    weights: NDArray[np.float16]
    bias: Vector
    data_digest: str
    _rows: dict[str, int] = field(init=False, repr=False, default_factory=dict)

    def __post_init__(self) -> None:
        shape = len(self.features), len(self.labels)
        if self.weights.shape != shape or self.bias.shape != shape[1:]:
            raise ValueError("the arrays' shapes do not agree")
        if not (np.isfinite(self.weights).all() and np.isfinite(self.bias).all()):
            raise ValueError("a weight is not a finite number")
        self._rows.update((name, row) for row, name in enumerate(self.features))

    @property
    def digest(self) -> str:
        names = "\n".join((*self.labels, *self.features)).encode()
        return hashlib.sha256(names + self.weights.tobytes() + self.bias.tobytes()).hexdigest()

    def probabilities(self, cues: Sequence[Cue]) -> dict[str, float]:
        scores = self.bias + self._terms(cues).sum(axis=0)
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))

    def support(self, cues: Sequence[Cue], label: str, rival: str | None) -> list[float]:
        """How far each cue favours a label over a rival, or else over the average label."""
        terms = self._terms(cues)
        against = terms[:, self.labels.index(rival)] if rival in self.labels else terms.mean(axis=1)
        return [float(margin) for margin in terms[:, self.labels.index(label)] - against]

    def _terms(self, cues: Sequence[Cue]) -> Vector:
        """What each cue adds to each score."""
        sums = np.frombuffer(b"".join([self._summed(cue.names) for cue in cues]))
        values = np.array([cue.value for cue in cues])
        # Not a matrix product, which would wake the BLAS thread pool in every worker thread.
        terms: Vector = sums.reshape(len(cues), len(self.labels)) * values[:, None]
        return terms

    @cached_property
    def _summed(self) -> Callable[[tuple[str, ...]], bytes]:
        """The weights of a cue's features, added up. Most words have been seen before."""

        @lru_cache(maxsize=32_768)
        def summed(names: tuple[str, ...]) -> bytes:
            rows = [self._rows[name] for name in names if name in self._rows]
            if not rows:
                return np.zeros(len(self.labels)).tobytes()
            return bytes(self.weights.take(rows, axis=0).sum(axis=0, dtype=np.float64).tobytes())

        return summed

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                format_version=FORMAT_VERSION,
                labels=np.array(self.labels),
                features=np.frombuffer("\n".join(self.features).encode(), dtype=np.uint8),
                weights=self.weights,
                bias=self.bias,
                data_digest=self.data_digest,
            )

    @classmethod
    def load(cls, path: Path) -> "CategoryModel":
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                if (version := int(arrays["format_version"])) != FORMAT_VERSION:
                    raise ValueError(f"its format is {version}, not {FORMAT_VERSION}; train again")
                return cls(
                    labels=tuple(str(label) for label in arrays["labels"]),
                    features=tuple(arrays["features"].tobytes().decode().split("\n")),
                    weights=arrays["weights"],
                    bias=arrays["bias"],
                    data_digest=str(arrays["data_digest"]),
                )
        except (OSError, BadZipFile, KeyError, TypeError, ValueError) as error:
            raise UsageError(f"{path} cannot be used as reader weights: {error}") from error
