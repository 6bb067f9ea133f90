"""The reference files' format, and the made-up data that recording.hpp repeats bit for bit.

A file has one line for each result: a key, then numbers. To keep it small, inputs are made from
their key and not stored, and a tensor is stored as its size, its largest magnitude and a few
signed sums. Every value is in exactly one sum, so an error in any of them shows in full.
"""

import math
import zlib
from pathlib import Path

import torch
from torch import Tensor

SUMS = 5


def noise(key: str, *shape: int) -> Tensor:
    """Values spread evenly over [-1, 1), each exact as a float."""
    state = zlib.crc32(key.encode())
    values = []
    for _ in range(math.prod(shape)):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        values.append((state >> 40) / 2**23 - 1)
    return torch.tensor(values, dtype=torch.float64).reshape(shape)


class Recording:
    def __init__(self, name: str) -> None:
        self.path = Path(__file__).parent / "data" / f"{name}.txt"
        self.lines: list[str] = []

    def numbers(self, key: str, *values: float) -> None:
        self.lines.append(" ".join([key, *(f"{value:.13g}" for value in values)]))

    def tensor(self, key: str, tensor: Tensor) -> None:
        flat = tensor.detach().double().flatten()
        signed = torch.where(noise("signs", len(flat)) < 0, -flat, flat)
        sums = [signed[i::SUMS].sum().item() for i in range(min(SUMS, len(flat)))]
        self.numbers(key, len(flat), flat.abs().max().item(), *sums)

    def save(self) -> None:
        self.path.write_text("\n".join(self.lines) + "\n")
