import numpy as np
import pytest

from adapters.readers.embedded import EmbeddedReader
from adapters.readers.embedded.model import BUNDLED_WEIGHTS
from policy.errors import UsageError


def altered(tmp_path, **changes):
    path = tmp_path / "weights.npz"
    with np.load(BUNDLED_WEIGHTS) as arrays:
        np.savez(path, **{**arrays, **changes})
    return path


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 99}, "its format is 99"),
        ({"bias": np.zeros(2)}, "shapes do not agree"),
        ({"bias": np.full(11, np.nan)}, "not a finite number"),
        ({"labels": np.array([{}], dtype=object)}, "allow_pickle"),
    ],
)
def test_unusable_weights_are_refused_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(UsageError, match=rf"weights\.npz.*{cause}"):
        EmbeddedReader(altered(tmp_path, **changes))


@pytest.mark.parametrize("content", [None, b"", b"not an archive"])
def test_a_missing_or_foreign_file_is_refused_by_name(tmp_path, content):
    path = tmp_path / "mine.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(UsageError, match=r"mine\.npz"):
        EmbeddedReader(path)


def test_the_model_name_follows_the_weights(tmp_path):
    assert EmbeddedReader(altered(tmp_path)).model == EmbeddedReader().model
    assert EmbeddedReader(altered(tmp_path, bias=np.zeros(11))).model != EmbeddedReader().model
