"""The layers that torch.nn lacks, from their formulas and with typenet's tensor names."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class Apply(nn.Module):
    def __init__(self, function: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, x: Tensor) -> Tensor:
        return self.function(x)


class Freezable(nn.Module):
    """A layer with statistics, which neither training nor calibration moves once it is frozen."""

    frozen = False


class Standardize(Freezable):
    mean: Tensor
    std: Tensor

    def __init__(self, width: int, eps: float = 0) -> None:
        super().__init__()
        self.eps = eps
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("std", torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.mean) / (self.std + self.eps)

    def calibrate(self, x: Tensor) -> None:
        self.mean = x.mean(0)
        self.std = torch.where((x == x[0]).all(0), 1 - self.eps, x.std(0, correction=0))


class MinMax(Freezable):
    min: Tensor
    max: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("min", torch.zeros(width))
        self.register_buffer("max", torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.min) / torch.where(self.max == self.min, 1, self.max - self.min)

    def calibrate(self, x: Tensor) -> None:
        self.min, self.max = torch.aminmax(x, dim=0)


class Rescale(nn.Module):
    scale: Tensor
    shift: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("scale", torch.ones(width))
        self.register_buffer("shift", torch.zeros(width))

    def forward(self, x: Tensor) -> Tensor:
        return x * self.scale + self.shift

    def calibrate(self, targets: Tensor) -> None:
        self.scale, self.shift = torch.std_mean(targets, 0, correction=0)


class Step(nn.Module):
    """Passes gradients straight through, as the learning rules of threshold neurons do."""

    def forward(self, x: Tensor) -> Tensor:
        return (x >= 0) + (x - x.detach())


class Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        inner = input
        for layer in self:
            inner = layer(inner)
        return input + inner


class Gated(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        product: Tensor = self[0](input) * self[1](input)
        return product


class SwiGLU(nn.Module):
    def __init__(self, width: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.gate_proj = nn.Linear(width, hidden, bias=False)
        self.up_proj = nn.Linear(width, hidden, bias=False)
        self.down_proj = nn.Linear(hidden, outputs, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.down_proj(nn.functional.silu(self.gate_proj(x)) * self.up_proj(x))
        return y


def leaves(net: nn.Module) -> list[nn.Module]:
    """The layers in order, through plain sequences and without identities."""
    if type(net) is nn.Sequential:
        return [leaf for child in net for leaf in leaves(child)]
    return [] if isinstance(net, nn.Identity) else [net]
