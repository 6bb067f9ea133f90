"""The reference files' format, and the made-up data that recording.hpp repeats bit for bit.

A file has one line for each result: a key, then numbers. To keep it small, inputs are made from
their key and not stored, and a tensor is stored as its size, its largest magnitude and a few
signed sums. Every value is in exactly one sum, so an error in any of them shows in full.
"""

import math
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

DATA = Path(__file__).parent / "data"
SUMS = 5
FLOOR = 0.01  # errors are relative to a tensor's largest magnitude, or to this if it is more


def noise(key: str, *shape: int) -> Tensor:
    """Values spread evenly over [-1, 1), each exact as a float."""
    # All steps of state = a * state + c at once, modulo 2**64.
    powers = np.full(math.prod(shape), 6364136223846793005, np.uint64).cumprod()
    series = powers.cumsum() - powers + np.uint64(1)
    states = powers * np.uint64(zlib.crc32(key.encode())) + series * np.uint64(1442695040888963407)
    values = (states >> np.uint64(40)) / 2**23 - 1
    return torch.tensor(values, dtype=torch.get_default_dtype()).reshape(shape)


class Recording:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: dict[str, tuple[float, ...]] = {}

    def numbers(self, key: str, *values: float) -> None:
        self.lines[key] = values

    def tensor(self, key: str, tensor: Tensor) -> None:
        flat = tensor.detach().double().flatten()
        signed = torch.where(noise("signs", len(flat)) < 0, -flat, flat)
        sums = [signed[i::SUMS].sum().item() for i in range(min(SUMS, len(flat)))]
        self.numbers(key, len(flat), flat.abs().max().item(), *sums)

    def distance(self, other: "Recording") -> float:
        """The largest error of `other` as recording.hpp measures it, or NaN."""
        with np.errstate(invalid="ignore"):  # training may have diverged
            errors = [
                np.abs(np.subtract(line[2:], other.lines[key][2:])).max() / max(line[1], FLOOR)
                for key, line in self.lines.items()
                if len(line) > 2
            ]
        return float(np.max(errors))

    def save(self, folder: Path = DATA) -> None:
        with (folder / f"{self.name}.txt").open("w") as file:
            for key, values in self.lines.items():
                print(key, *(f"{value:.13g}" for value in values), file=file)
