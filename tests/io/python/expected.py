"""Records what ONNX Runtime gives for the files that an exporter wrote."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors.numpy import save_file

Rows = NDArray[np.float32]


def rows(width: int) -> Rows:
    return np.random.default_rng(width).normal(size=(9, width)).astype(np.float32)


def run_onnx(path: Path, inputs: Rows, output: str | None = None) -> Rows:
    """One row at a time, since a file may fix the number of rows."""
    session = onnxruntime.InferenceSession(path)
    given = session.get_inputs()[0]
    typed = inputs.astype(np.float64) if given.type == "tensor(double)" else inputs
    name = output or session.get_outputs()[0].name
    return np.stack([session.run([name], {given.name: row[None]})[0].ravel() for row in typed])


def record(path: Path, inputs: Rows, outputs: Rows) -> None:
    save_file({"inputs": inputs, "outputs": outputs}, f"{path}.expected")


def record_onnx(path: Path, width: int, output: str | None = None) -> None:
    record(path, rows(width), run_onnx(path, rows(width), output))
