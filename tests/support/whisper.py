"""openai/whisper-tiny in faster-whisper's format. CTranslate2's own converter needs PyTorch."""

import json
import shutil
from pathlib import Path

import numpy
from ctranslate2.specs import WhisperSpec
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from tqdm import tqdm

FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]


def download():
    tqdm.monitor_interval = 0  # Its thread would keep later tests from forking.
    return Path(snapshot_download("openai/whisper-tiny", allow_patterns=FILES))


def convert(source, target):
    shape, decoding = (json.loads((source / name).read_bytes()) for name in FILES[:2])
    weights = load_file(source / "model.safetensors")
    sides = ("encoder", "decoder")
    spec = WhisperSpec(*(shape[f"{s}_{n}"] for s in sides for n in ("layers", "attention_heads")))

    def linear(layer, *names):
        matrices = [weights[f"{name}.weight"] for name in names]
        zeros = numpy.zeros(len(matrices[0]), "float32")
        layer.weight = numpy.concatenate(matrices)
        layer.bias = numpy.concatenate([weights.get(f"{name}.bias", zeros) for name in names])

    def norm(layer, name):
        layer.gamma, layer.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(layer, name, *groups):
        norm(layer.layer_norm, f"{name}_layer_norm")
        for part, group in zip(layer.linear, (*groups, ["out"]), strict=True):
            linear(part, *(f"{name}.{letter}_proj" for letter in group))

    for side in sides:
        stack, prefix = getattr(spec, side), f"model.{side}"
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        norm(stack.layer_norm, f"{prefix}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{prefix}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    embeddings = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    tokens = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    spec.register_vocabulary(sorted(tokens, key=tokens.get))
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = sorted(decoding["lang_to_id"].values())
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    return target
