"""The sentence encoder, all-MiniLM-L6-v2: texts that mean the same get vectors that are close."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import structlog
from numpy.typing import NDArray

log = structlog.get_logger()

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_TOKENIZER = "tokenizer.json"
_NETWORK = "onnx/model_quantized.onnx"
_MOST_TOKENS = 128
_REMEMBERED_TEXTS = 20_000

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / _NETWORK, options, providers=["CPUExecutionProvider"]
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
    """The model in a folder, or else from the hub. None, and a warning, if the hub has none."""
    if folder is not None:
        return Encoder(folder)
    from huggingface_hub import hf_hub_download

    for cached in (True, False):
        try:
            hf_hub_download(MODEL, _NETWORK, local_files_only=cached)
            return Encoder(Path(hf_hub_download(MODEL, _TOKENIZER, local_files_only=cached)).parent)
        except OSError:
            continue
    log.warning("encoder.unavailable", model=MODEL)
    return None
