"""The PyTorch modules of networks that branch, and whose rows have several axes."""

from collections.abc import Callable
from math import prod

import numpy as np
import torch
from modules import Freezable
from torch import Tensor, nn

Shape = tuple[int, ...]  # of a row, so without the batch axis
Kept = dict[str, Tensor]  # shared by all the modules of a network


class Keep(nn.Module):
    def __init__(self, kept: Kept, name: str) -> None:
        super().__init__()
        self.kept, self.name = kept, name

    def forward(self, x: Tensor) -> Tensor:
        self.kept[self.name] = x
        return x


class From(Keep):
    def forward(self, x: Tensor) -> Tensor:
        return self.kept[self.name]


class Inputs(nn.Module):
    def __init__(self, kept: Kept, ports: dict[str, Shape]) -> None:
        super().__init__()
        self.kept, self.ports = kept, ports
        self.sizes = [prod(shape) for shape in ports.values()]

    def forward(self, x: Tensor) -> Tensor:
        for name, values in zip(self.ports, torch.split(x, self.sizes, 1), strict=True):
            self.kept[name] = values.reshape(-1, *self.ports[name])
        return x


class Outputs(nn.Module):
    def __init__(self, kept: Kept, names: list[str]) -> None:
        super().__init__()
        self.kept, self.names = kept, names

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([self.kept[name].flatten(1) for name in self.names], 1)


class Parameter(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.value = nn.Parameter(torch.zeros(shape))

    def forward(self, x: Tensor) -> Tensor:
        return self.value.expand(len(x), *self.value.shape)


class Concat(nn.Sequential):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return torch.cat([branch(input) for branch in self], self.dim)


class Combine(nn.Sequential):
    def __init__(self, function: Callable[..., Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, input: Tensor) -> Tensor:
        # The batch axis goes last for a moment, so that only the axes of a row broadcast.
        results = [branch(input).movedim(0, -1) for branch in self]
        shape = np.broadcast_shapes(*(y.shape for y in results))
        return self.function(*(y.expand(shape) for y in results)).movedim(-1, 0)


class BatchNorm(nn.BatchNorm1d, Freezable):
    """Takes any number of axes after the channels."""

    def __init__(self, shape: Shape, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__(shape[0], eps, momentum)
        self.positions = prod(shape[1:])

    def forward(self, input: Tensor) -> Tensor:
        y: Tensor = super().forward(input.reshape(*input.shape[:2], -1))
        return y.reshape(input.shape)

    def train(self, mode: bool = True) -> "BatchNorm":
        super().train(mode and not self.frozen)
        return self


class Graph(nn.Sequential):
    """A whole network, which takes and gives flat rows."""

    def __init__(self, kept: Kept, shape: Shape) -> None:
        super().__init__()
        self.kept, self.shape = kept, shape

    def forward(self, input: Tensor) -> Tensor:
        x = input.reshape(-1, *self.shape)
        for layer in self:
            x = layer(x)
        self.kept.clear()  # A module that holds results cannot be copied.
        return x.flatten(1)


def freeze(module: nn.Module) -> None:
    module.requires_grad_(False)
    for layer in module.modules():
        if isinstance(layer, Freezable):
            layer.frozen = True


def freeze_unused(net: nn.Module, x: Tensor) -> None:
    """PyTorch moves the statistics of a layer whose result is never used, but typenet does not."""
    probes = {
        layer: torch.zeros((), requires_grad=True)
        for layer in net.modules()
        if isinstance(layer, Freezable)
    }
    hooks = [layer.register_forward_hook(lambda at, _, y: y + probes[at]) for layer in probes]
    if (total := net.eval()(x).sum()).requires_grad:
        torch.autograd.backward(total)
    for hook in hooks:
        hook.remove()
    for layer, probe in probes.items():
        layer.frozen = layer.frozen or probe.grad is None
