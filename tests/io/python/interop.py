"""Checks typenet against the real packages and checkpoints: interop.py PROGRAM FOLDER"""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from networks import everything
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel

PROGRAM, FOLDER = sys.argv[1], Path(sys.argv[2])
ROWS = FOLDER / "rows.safetensors"
ATTENTION = ("attention.", "attn.", "ln_1.", "self_attn.", "input_layernorm.")

Block = Callable[[Any, Tensor], Tensor]
BLOCKS: list[tuple[str, str, str, Block]] = [
    (
        "sentence-transformers/all-MiniLM-L6-v2",
        "bert",
        "encoder.layer.3.",
        lambda layer, x: layer.output(layer.intermediate(x), x),
    ),
    ("distilbert/distilgpt2", "gpt2", "transformer.h.3.", lambda h, x: x + h.mlp(h.ln_2(x))),
    ("openai-community/gpt2", "gpt2", "h.3.", lambda h, x: x + h.mlp(h.ln_2(x))),
    (
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "llama",
        "model.layers.3.",
        lambda layer, x: x + layer.mlp(layer.post_attention_layernorm(x)),
    ),
]


def typenet(job: str, path: Path, x: Tensor, *rest: str | Path) -> list[Tensor]:
    """The lines of numbers that the C++ program prints."""
    save_file({"inputs": x}, ROWS)
    text = subprocess.check_output([PROGRAM, job, path, ROWS, *rest], text=True)
    lines = [[float(word) for word in line.split()] for line in text.splitlines()]
    return [torch.tensor(line, dtype=torch.float64) for line in lines]


def compare(what: str, actual: Tensor, expected: Tensor) -> None:
    error = float((actual.flatten() - expected.flatten()).abs().max() / expected.abs().max())
    print(f"{what}: differs by {error:.1e} of the largest output")
    if not error <= 1e-5:
        sys.exit("FAILED")


def check_saved(job: str, x: Tensor, model: nn.Module | None) -> None:
    (results,) = typenet(job, FOLDER / job, x, FOLDER / "everything.safetensors")
    path = FOLDER / f"{job}.onnx"
    onnx.checker.check_model(path, full_check=True)
    (outputs,) = onnxruntime.InferenceSession(path).run(None, {"input": x.numpy()})
    compare(f"save_onnx, {job}", results, torch.from_numpy(np.asarray(outputs)))
    if model is not None:
        model.load_state_dict(load_file(FOLDER / f"{job}.safetensors"), strict=True)
        compare(f"save_safetensors, {job}", results, model(x))


def check_load(job: str, path: Path, prefix: str, module: nn.Module, x: Tensor, y: Tensor) -> None:
    """Compares the results, and the time beside that of safetensors into a PyTorch module."""
    results, (seconds, kilobytes) = typenet(job, path, x, prefix)
    compare(f"  {path.stat().st_size / 1e6:.3f} MB file", results, y)
    names = [name for name in module.state_dict() if not name.startswith(ATTENTION)]

    def load() -> None:
        with safe_open(path, "pt") as file:
            module.load_state_dict({n: file.get_tensor(prefix + n) for n in names}, strict=False)

    theirs = min(timeit.repeat(load, timer=time.process_time, number=1, repeat=20))
    print(f"  {seconds * 1e3:.3f} ms, {kilobytes / 1e3:.1f} MB more; Python {theirs * 1e3:.3f} ms")


def main() -> None:
    check_saved("saved", torch.randn(50, 5), everything())
    check_saved("saved_double", torch.randn(50, 5).double(), everything().double())
    check_saved("expressions", torch.randn(50, 4), None)

    small = nn.Sequential(nn.Linear(8, 64), nn.Tanh(), nn.Linear(64, 2))
    wide = [nn.Linear(4096, 4096), nn.ReLU(), nn.Linear(4096, 4096), nn.ReLU(), nn.Linear(4096, 10)]
    for job, net, width in [("small", small, 8), ("large", nn.Sequential(*wide), 4096)]:
        print(f"a whole {job} network")
        path, x = FOLDER / f"{job}.safetensors", torch.randn(4, width)
        save_file(net.state_dict(), path)
        check_load(job, path, "", net, x, net(x))
        path.unlink()

    for name, job, prefix, block in BLOCKS:
        print(f"{prefix} of {name}")
        path = Path(hf_hub_download(name, "model.safetensors"))
        model = AutoModel.from_pretrained(name, dtype=torch.float32).eval()
        layer = model.get_submodule(prefix.removeprefix(f"{model.base_model_prefix}.")[:-1])
        x = torch.randn(4, model.config.hidden_size)
        check_load(job, path, prefix, layer, x, block(layer, x))


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with torch.no_grad():
        main()
