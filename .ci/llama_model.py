"""Download a SmolLM2 model and write it as an 8-bit GGUF file for llama.cpp.

Usage: llama_model.py REPOSITORY DOWNLOAD_FOLDER OUTPUT

llama.cpp's own converter needs PyTorch, and the conda package does not ship it.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Config = dict[str, Any]
BF16 = gguf.GGMLQuantizationType.BF16
Q8_0 = gguf.GGMLQuantizationType.Q8_0


def add_architecture(writer: gguf.GGUFWriter, config: Config) -> None:
    setters = {
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_hidden_layers": writer.add_block_count,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
    }
    for key, setter in setters.items():
        setter(config[key])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def interleave_rotary_halves(weights: NDArray[Any], head_size: int) -> NDArray[Any]:
    """Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours."""
    row = np.arange(len(weights))
    within = row % head_size
    reordered: NDArray[Any] = weights[row - within + within // 2 + within % 2 * (head_size // 2)]
    return reordered


def add_weights(writer: gguf.GGUFWriter, config: Config, folder: Path) -> None:
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    tensors = dict(safetensors.deserialize((folder / "model.safetensors").read_bytes()))
    for source in sorted(tensors):
        tensor = tensors.pop(source)
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None or tensor["dtype"] != "BF16":
            sys.exit(f"{source}: not a bfloat16 tensor of a Llama model")
        raw = np.frombuffer(tensor["data"], dtype=np.uint8).reshape(*tensor["shape"][:-1], -1)
        weights = gguf.dequantize(raw, BF16)
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            weights = interleave_rotary_halves(weights, head_size)
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, Q8_0), raw_dtype=Q8_0)


def main(repository: str, download: str, output: str) -> None:
    wanted = ["*.json", "model.safetensors"]
    folder = Path(snapshot_download(repository, local_dir=download, allow_patterns=wanted))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(output, "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, config, folder)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
