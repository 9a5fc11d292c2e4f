"""A real llama-server with a very small model: good for testing the protocol, never accuracy."""

import json
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from adapters.programs import program

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PACKAGE = "llama.cpp >=9222 cpu_*"
CONTEXT_TOKENS = 2048


@contextmanager
def llama_server(log, *, key, arguments=()):
    """Yields the server's root URL once its model has loaded."""
    executable, model = program("llama-server", PACKAGE), model_file()
    with socket.create_server(("127.0.0.1", 0)) as vacant:
        port = vacant.getsockname()[1]
    command = [executable, "--model", model, "--host", "127.0.0.1", "--port", port]
    command += ["--threads", 1, "--parallel", 1, "--ctx-size", CONTEXT_TOKENS, "--api-key", key]
    with log.open("w") as output:
        server = subprocess.Popen(map(str, [*command, *arguments]), stdout=output, stderr=output)
    try:
        url = f"http://127.0.0.1:{port}"
        while not _is_ready(url):
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        yield url
    finally:
        server.kill()
        server.wait()


def _is_ready(url):
    with suppress(OSError), urllib.request.urlopen(f"{url}/health", timeout=5):
        return True
    return False


def model_file():
    """The model as GGUF, downloaded and converted on first use."""
    from huggingface_hub import snapshot_download

    path = user_cache_path("expensecheck") / "test-models" / f"{Path(MODEL).name}.gguf"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
            partial = path.with_suffix(".partial")
            _convert(Path(snapshot_download(MODEL, allow_patterns=files)), partial)
            partial.replace(path)
    return path


def _convert(source, target):
    import gguf

    config = json.loads((source / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_vocabulary(writer, source)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _tensors(source / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):
            # Transformers rotates each head's two halves; llama.cpp rotates adjacent pairs.
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        renamed = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(renamed, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer, source):
    import gguf

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _tensors(path):
    """A safetensors file's bfloat16 tensors, which numpy has no type for, as float32."""
    import numpy as np

    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.memmap(path, np.uint8, "r", offset=file.tell())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        assert entry["dtype"] == "BF16"
        upper_halves = np.asarray(data[slice(*entry["data_offsets"])]).view(np.uint16)
        yield name, (upper_halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
