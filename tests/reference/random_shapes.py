"""Draws single layers for rows of one to four axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from random import Random

import torch
from graph_modules import BatchNorm, Parameter, Shape
from modules import Apply
from random_layers import Layer, Layers
from torch import Tensor, nn

SIZES = (1, 2, 2, 3, 3, 4, 5, 5, 7, 8, 9, 16, 17, 33)
WIDTHS = (*SIZES, 15, 17, 31, 32, 33, 48, 65, 129)  # for rows of one axis
MOST_VALUES = 300  # in a row whose shape is drawn freely

REDUCTIONS: dict[str, Callable[[Tensor, int], Tensor]] = {
    "ReduceSum": lambda x, dim: x.sum(dim, keepdim=True),
    "ReduceMean": lambda x, dim: x.mean(dim, keepdim=True),
    "ReduceMax": lambda x, dim: x.amax(dim, keepdim=True),
    "ReduceL2": lambda x, dim: torch.linalg.vector_norm(x, dim=dim, keepdim=True),
    "ArgMax": lambda x, dim: x.argmax(dim, keepdim=True).to(x.dtype),
}


@dataclass(frozen=True)
class Part:
    text: str
    module: nn.Module
    shape: Shape  # of its result


def listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))


def resized(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis + 1 :])


def on_last_axis(layer: Layer, shape: Shape) -> Part:
    return Part(layer.text, layer.module, (*shape[:-1], layer.outputs))


class Shapes:
    """With `flat` true, every row has one axis."""

    def __init__(self, layers: Layers, flat: bool) -> None:
        self.layers, self.flat = layers, flat
        self.random: Random = layers.random

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def size(self, others: int = 1) -> int:
        """The size of an axis, in a row whose other axes have so many positions."""
        sizes = WIDTHS if others == 1 else SIZES
        return self.random.choice([n for n in sizes if n * others <= MOST_VALUES] or [1])

    def shape(self) -> Shape:
        rank = 1 if self.flat else self.random.choice([1, 2, 2, 2, 3, 3, 4])
        while True:
            shape = tuple(self.random.choice(SIZES if rank > 1 else WIDTHS) for _ in range(rank))
            if prod(shape) <= MOST_VALUES:
                return shape

    def axis(self, shape: Shape) -> int:
        return self.random.randrange(len(shape))

    def spelled(self, axis: int, shape: Shape) -> int:
        """The axis, counted from either end."""
        return axis - len(shape) if self.chance(0.3) else axis

    def linear(self, shape: Shape, outputs: int | None = None) -> Part:
        return on_last_axis(
            self.layers.linear(shape[-1], outputs or self.size(prod(shape[:-1]))), shape
        )

    def activation(self, shape: Shape) -> Part:
        return on_last_axis(self.layers.activation(shape[-1]), shape)

    def row_layer(self, shape: Shape) -> Part:
        """One of the other layers that work on the last axis."""
        draw = self.layers
        kinds = [draw.norm, draw.scaling, draw.softmax, draw.dropout, draw.swiglu]
        while True:
            layer = self.random.choices(kinds, [6, 3, 3, 1, 1])[0](shape[-1])
            if not isinstance(layer.module, nn.BatchNorm1d):
                return on_last_axis(layer, shape)

    def batch_norm(self, shape: Shape) -> Part:
        if self.chance(0.5):
            return Part(f"BatchNorm<{shape[0]}>", BatchNorm(shape), shape)
        return Part(f"BatchNorm<{shape[0]}, 0.01, 0.4>", BatchNorm(shape, 0.01, 0.4), shape)

    def prelu(self, shape: Shape) -> Part:
        slopes = shape[0] if self.chance(0.6) else 1
        text = f"PReLU<{slopes if slopes > 1 else ''}>"
        return on_last_axis(self.layers.kinked(text, nn.PReLU(slopes), shape[-1], [0]), shape)

    def parameter(self, shape: Shape) -> Part:
        return Part(f"Parameter<{listed(shape)}>", Parameter(shape), shape)

    def reshape_to(self, shape: Shape) -> Part:
        text = "Flatten" if len(shape) == 1 and self.chance(0.8) else f"Reshape<{listed(shape)}>"
        return Part(text, Apply(lambda x: x.reshape(-1, *shape)), shape)

    def reshape(self, shape: Shape) -> Part:
        sizes, rest = [], prod(shape)
        for _ in range(self.random.choice([0, 1, 1, 2, 2, 3])):
            divisors = [n for n in range(2, rest) if rest % n == 0]
            sizes.append(self.random.choice([1, *divisors]))
            rest //= sizes[-1]
        sizes.insert(self.random.randint(0, len(sizes)), rest)
        return self.reshape_to(tuple(sizes))

    def permute(self, shape: Shape, order: Sequence[int] | None = None) -> Part:
        axes = order or self.random.sample(range(len(shape)), len(shape))
        if order is None and axes == sorted(axes):
            axes = axes[::-1]
        module = Apply(lambda x: x.permute(0, *(axis + 1 for axis in axes)))
        text = f"Permute<{listed([self.spelled(axis, shape) for axis in axes])}>"
        return Part(text, module, tuple(shape[axis] for axis in axes))

    def slice(self, shape: Shape, axis: int | None = None, size: int | None = None) -> Part:
        along = self.axis(shape) if axis is None else axis
        length = size or self.random.randint((shape[along] + 2) // 3, shape[along])
        begin = self.random.randint(0, shape[along] - length)
        numbers = [begin, begin + length, self.spelled(along, shape)]
        text = f"Slice<{listed(numbers[:2] if numbers[2] == -1 else numbers)}>"
        module = Apply(lambda x: torch.narrow(x, along + 1, begin, length))
        return Part(text, module, resized(shape, along, length))

    def reduce(self, shape: Shape, axis: int | None = None, kind: str | None = None) -> Part:
        along = self.axis(shape) if axis is None else axis
        name = kind or self.random.choice([name for name in REDUCTIONS if name != "ArgMax"])

        def reduced(x: Tensor) -> Tensor:
            if "Max" in name:
                self.layers.watch_kink(x - x.amax(along + 1, keepdim=True))
            return REDUCTIONS[name](x, along + 1)

        spelled = self.spelled(along, shape)
        text = f"{name}<{'' if spelled == -1 else spelled}>"
        return Part(text, Apply(reduced), resized(shape, along, 1))

    def adapt(self, shape: Shape, target: Shape) -> list[Part]:
        """The layers that lead from one shape to the other."""
        parts: list[Part] = []
        while shape != target:
            parts += self.towards(shape, target)
            shape = parts[-1].shape
        return parts

    def towards(self, shape: Shape, target: Shape) -> list[Part]:
        if sorted(shape) == sorted(target) and self.chance(0.7):
            free = list(range(len(shape)))
            order = [free.pop([shape[axis] for axis in free].index(size)) for size in target]
            return [self.permute(shape, order)]
        if prod(shape) == prod(target):
            return [self.reshape_to(target)]
        if len(shape) == len(target):
            axis = next(axis for axis, size in enumerate(shape) if size != target[axis])
            if target[axis] == 1 and self.chance(0.7):
                return [self.reduce(shape, axis)]
            last = axis == len(shape) - 1
            if target[axis] < shape[axis] and (not last or self.chance(0.5)):
                return [self.slice(shape, axis, target[axis])]
            if last:
                return [self.linear(shape, target[axis])]
        if len(shape) > 1:
            return [self.reshape_to((prod(shape),))]
        if prod(target) < shape[0] and self.chance(0.5):
            return [self.slice(shape, 0, prod(target))]
        return [self.linear(shape, prod(target))]
