"""The sentence encoder, all-MiniLM-L6-v2: texts that mean the same get vectors that are close."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

import httpx2
import numpy as np
import onnxruntime
import structlog
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument, InvalidProtobuf
from tokenizers import Tokenizer, Truncation

log = structlog.get_logger()

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
# The finder's weights were fitted to this revision's vectors.
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WAIT_SECONDS = 3
_TOKENIZER = "tokenizer.json"
_NETWORK = "onnx/model_quantized.onnx"
_MOST_TOKENS = 128
_REMEMBERED_TEXTS = 20_000

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            (folder / _NETWORK).read_bytes(), options, providers=["CPUExecutionProvider"]
        )
        self._vector = lru_cache(_REMEMBERED_TEXTS)(self._encode_one)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        # One at a time: the network scales its 8-bit values by the batch, so that in a batch a
        # text's vector would depend on the others.
        return np.array([self._vector(text) for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def _encode_one(self, text: str) -> Vectors:
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        mean: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


@cache
def load_encoder(folder: Path | None = None) -> Encoder | None:
    """From a folder, which raises `OSError` unless it holds the model; or else from the hub.

    None, and a warning, if it has never been fetched and the hub does not answer.
    """
    if folder is None:
        try:
            folder = _fetched()
        except (OSError, httpx2.HTTPError) as error:
            log.warning("encoder.unavailable", model=MODEL, cause=type(error).__name__)
            return None
    try:
        return Encoder(folder)
    except (ValueError, InvalidProtobuf, InvalidArgument) as error:
        raise OSError(f"the files in {folder} are damaged") from error


def _fetched() -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    def download(*, cached: bool) -> Path:
        fetch = partial(hf_hub_download, MODEL, revision=_REVISION, local_files_only=cached)
        fetch(_NETWORK)
        return Path(fetch(_TOKENIZER)).parent

    with suppress(FileNotFoundError):
        return download(cached=True)
    # A download would go on trying for minutes where there is no network.
    get_hf_file_metadata(hf_hub_url(MODEL, _TOKENIZER, revision=_REVISION), timeout=_WAIT_SECONDS)
    return download(cached=False)
