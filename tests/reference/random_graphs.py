"""Draws networks that branch, each as a C++ type and as a PyTorch module."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

import numpy as np
import torch
from case import Loss, bits, distributions, labels, reals, shares
from graph_modules import Combine, Concat, From, Graph, Inputs, Keep, Kept, Outputs, Shape, freeze
from modules import Residual
from random_layers import Layer, Layers
from random_objectives import Objective, regression_loss
from random_shapes import MOST_VALUES, Part, Shapes, listed, resized
from torch import Tensor, nn
from torch.nn import functional

NAMES = ("a", "b", "c", "d")  # They are few, so that some are kept twice.

# The letters A, B and C stand for the branches. Some expressions leave a branch unused.
EXPRESSIONS: dict[str, Callable[..., Tensor]] = {
    "A * sigmoid(A)": lambda a: a * a.sigmoid(),
    "A - B": lambda a, b: a - b,
    "A * B": lambda a, b: a * b,
    "0.5 * A + tanh(B)": lambda a, b: 0.5 * a + b.tanh(),
    "A / (1 + square(B))": lambda a, b: a / (1 + b.square()),
    "A * exp(-square(B))": lambda a, b: a * (-b.square()).exp(),
    "sqrt(square(A) + square(B) + 0.25)": lambda a, b: (a.square() + b.square() + 0.25).sqrt(),
    "tanh(A + B)": lambda a, b: (a + b).tanh(),
    "max(A, B)": lambda a, b: torch.maximum(a, b),
    "abs(A - B)": lambda a, b: (a - b).abs(),
    "where(A < B, sin(A), 2 * B)": lambda a, b: torch.where(a < b, a.sin(), 2 * b),
    "cos(B)": lambda a, b: b.cos(),
    "A * B + C": lambda a, b, c: a * b + c,
    "sigmoid(A) * B + (1 - sigmoid(A)) * C": lambda a, b, c: torch.lerp(c, b, a.sigmoid()),
    "(A - B) / (0.5 + softplus(C))": lambda a, b, c: (
        (a - b) / (0.5 + functional.softplus(c, 1, 50))
    ),
    "min(A, B) - C": lambda a, b, c: torch.minimum(a, b) - c,
    "A + C": lambda a, b, c: a + c,
}
KINKED_WHERE_EQUAL = ("max(", "min(", "abs(", "where(")


def broadcast(shapes: Sequence[Shape]) -> Shape | None:
    try:
        shape: Shape = np.broadcast_shapes(*shapes)
    except ValueError:
        return None
    return shape if prod(shape) <= max(MOST_VALUES, *map(prod, shapes)) else None


class Graphs(Shapes):
    """Parts are drawn in the order in which they run, since a From reads the last Keep."""

    def __init__(self, layers: Layers) -> None:
        super().__init__(layers, flat=layers.random.random() < 0.35)
        self.kept: Kept = {}
        self.shapes: dict[str, Shape] = {}  # of the values kept so far

    def group(self, opening: str, module: nn.Module, parts: Sequence[Part], shape: Shape) -> Part:
        texts = [self.layers.add_child(module, part.text, part.module) for part in parts]
        if self.chance(0.5):  # A name may stand on either side of Frozen.
            texts = [re.sub(r'^(Named<"[^"]+", )Frozen<', r"Frozen<\1", text) for text in texts]
        return Part(f"{opening}{', '.join(texts)}>", module, shape)

    def sequence(self, parts: Sequence[Part], shape: Shape) -> Part:
        """The parts as one, which is given a row of this shape."""
        if not parts:
            return Part(self.random.choice(["Identity", "Seq<>"]), nn.Identity(), shape)
        if len(parts) == 1:
            return parts[0]
        return self.group("Seq<", nn.Sequential(), parts, parts[-1].shape)

    def keep(self, shape: Shape, name: str | None = None) -> Part:
        name = name or self.random.choice(NAMES)
        self.shapes[name] = shape
        return Part(f'Keep<"{name}">', Keep(self.kept, name), shape)

    def recall(self) -> Part:
        name = self.random.choice(list(self.shapes))
        return Part(f'From<"{name}">', From(self.kept, name), self.shapes[name])

    def frozen(self, shape: Shape, room: int) -> Part:
        parts = self.chain(shape, room)
        if self.chance(0.5):
            parts.append(self.batch_norm(parts[-1].shape))
        part = self.sequence(parts, shape)
        freeze(part.module)
        return replace(part, text=f"Frozen<{part.text}>")

    def branch(
        self, shape: Shape, room: int, wanted: Callable[[Shape], Shape], first: bool
    ) -> Part:
        """`wanted` gives a shape that suits the join, and may be the shape that it is given."""
        if self.chance(0.05 if first else 0.15):
            return self.parameter(wanted(shape if first else self.shape()))
        parts = [self.recall()] if self.shapes and self.chance(0.2 if first else 0.6) else []
        parts += self.chain(
            parts[-1].shape if parts else shape, self.random.randint(0, (room + 1) // 2)
        )
        reached = parts[-1].shape if parts else shape
        return self.sequence(parts + self.adapt(reached, wanted(reached)), shape)

    def concat(self, shape: Shape, room: int) -> Part:
        branches = [self.branch(shape, room, lambda reached: reached, True)]
        first = branches[0].shape
        axis = self.axis(first)

        def wanted(reached: Shape) -> Shape:
            size = reached[axis] if len(reached) == len(first) else self.random.randint(1, 5)
            return resized(first, axis, min(size, max(1, MOST_VALUES * first[axis] // prod(first))))

        for _ in range(self.random.choices([0, 1, 2, 3], [1, 14, 4, 1])[0]):
            branches.append(self.branch(shape, room, wanted, False))
        spelled = self.spelled(axis, first)
        plain = axis == len(first) - 1 and self.chance(0.8)
        joined = resized(first, axis, sum(branch.shape[axis] for branch in branches))
        opening = "Concat<" if plain else f"ConcatAlong<{spelled}, "
        return self.group(opening, Concat(axis + 1), branches, joined)

    def expression(self) -> tuple[str, Callable[..., Tensor], int]:
        """The start of a join's type, its function and the number of its branches."""
        if self.chance(0.3):
            return "Sum<", lambda *terms: sum(terms[1:], terms[0]), self.random.choice([2, 2, 3, 4])
        if self.chance(0.1):
            return "Gated<", torch.mul, 2
        text, function = self.random.choice(list(EXPRESSIONS.items()))

        def watched(*values: Tensor) -> Tensor:
            if text.startswith(KINKED_WHERE_EQUAL):
                self.layers.watch_kink(values[0] - values[1])
            return function(*values)

        variables = {ord(letter): f"dsl::in<{i}>" for i, letter in enumerate("ABC")}
        return f"Combine<{text.translate(variables)}, ", watched, function.__code__.co_argcount

    def combine(self, shape: Shape, room: int) -> Part:
        opening, function, count = self.expression()
        branches = [self.branch(shape, room, lambda reached: reached, True)]
        joined = branches[0].shape

        def wanted(reached: Shape) -> Shape:
            if broadcast([joined, reached]) and self.chance(0.8):
                return reached
            if self.chance(0.55):
                return joined
            sizes = [1 if self.chance(0.4) else n if n > 1 else self.size(9) for n in joined]
            other = tuple(sizes[self.axis(joined) if self.chance(0.4) else 0 :])
            return other if broadcast([joined, other]) else joined

        for _ in range(count - 1):
            branches.append(self.branch(shape, room, wanted, False))
            joined = np.broadcast_shapes(joined, branches[-1].shape)
        return self.group(opening, Combine(function), branches, joined)

    def residual(self, shape: Shape, room: int) -> Part:
        parts = self.chain(shape, room)
        return self.group(
            "Residual<", Residual(), parts + self.adapt(parts[-1].shape, shape), shape
        )

    def beside_reduction(self, shape: Shape) -> Part:
        """No gradient passes through ArgMax, so a network with one trains only by such a bypass."""
        axis = self.axis(shape)
        reduction = self.reduce(shape, axis, "ArgMax" if self.chance(0.4) else None)
        branches = [self.sequence([], shape), reduction]
        if self.chance(0.3):
            joined = resized(shape, axis, shape[axis] + 1)
            return self.group(f"ConcatAlong<{axis}, ", Concat(axis + 1), branches, joined)
        opening = "Combine<dsl::in<0> - 0.125 * dsl::in<1>, "
        return self.group(opening, Combine(lambda a, b: a - 0.125 * b), branches, shape)

    def single(self, shape: Shape) -> Part:
        several = len(shape) > 1
        odds: dict[Callable[[Shape], Part], float] = {
            self.linear: 7,
            self.activation: 3,
            self.row_layer: 3,
            self.batch_norm: 1.5,
            self.prelu: 2,
            self.slice: 2.5,
            self.permute: 5 if several else 0,
            self.reshape: 0 if self.flat else 2 if several else 6,
            self.reduce: 2 if several else 0.3,
            self.beside_reduction: 1.2,
        }
        return self.random.choices(list(odds), list(odds.values()))[0](shape)

    def chain(self, shape: Shape, room: int) -> list[Part]:
        """About `room` layers, counting the nested ones."""
        parts: list[Part] = []
        while room > 0:
            size = self.random.randint(1, min(room, 4)) if self.chance(0.45) else 0
            if size > 0:
                kinds = [self.combine, self.concat, self.residual, self.frozen]
                parts.append(self.random.choices(kinds, [9, 6, 1, 3])[0](shape, size))
            elif self.shapes and self.chance(0.08):  # What was computed since may go unused.
                parts.append(self.recall())
            else:
                parts.append(self.single(shape))
            shape, room = parts[-1].shape, room - max(size, 1)
            if self.chance(0.2):
                parts.append(self.keep(shape))
            if self.chance(0.2):
                parts.append(self.activation(shape))
        return parts

    def opening(self) -> list[Part]:
        if self.chance(0.7):
            shape = self.shape()
            stated = Part(f"Input<{listed(shape)}>", nn.Identity(), shape)
            return [stated, self.keep(shape)] if self.chance(0.5) else [stated]
        ports = {name: self.shape() for name in NAMES[: self.random.choice([1, 2, 2, 2, 3])]}
        self.shapes |= ports
        module = Inputs(self.kept, ports)
        texts = ", ".join(f'Port<"{name}", {listed(shape)}>' for name, shape in ports.items())
        row = Part(f"Inputs<{texts}>", module, (sum(module.sizes),))
        return [row, self.recall()] if self.chance(0.7) else [row]

    def outputs(self, shape: Shape) -> list[Part]:
        names = self.random.sample(list(self.shapes), min(len(self.shapes), 2))
        names.insert(self.random.randint(0, len(names)), "last")
        keep = self.keep(shape, "last")
        texts = ", ".join(f'"{name}"' for name in names)
        width = sum(prod(self.shapes[name]) for name in names)
        return [keep, Part(f"Outputs<{texts}>", Outputs(self.kept, names), (width,))]

    def objective(self, parts: list[Part]) -> Objective:
        """Draws a loss, and adds to the parts the last layers that it needs."""
        shape = parts[-1].shape
        if self.chance(0.75):
            parts += self.outputs(shape) if self.chance(0.35) else []
            return Objective([], *regression_loss(self.layers), reals)
        by_class = self.chance(0.5)
        if by_class and len(shape) > 1:
            parts.append(self.reshape_to((prod(shape),)))
        texts = " ".join(part.text for part in parts)
        if "Sigmoid" in texts or "Softmax" in texts or prod(shape) == 1:
            parts.append(self.linear(parts[-1].shape, self.random.choice([2, 3, 5, 17])))
        shape, loss = parts[-1].shape, nn.CrossEntropyLoss(reduction="none")
        if by_class:
            if self.chance(0.5):
                parts.append(Part("LogSoftmax", nn.LogSoftmax(-1), shape))
            targets = self.random.choice([labels, distributions])
            return Objective([], "CrossEntropy{}", loss, targets)
        binary: Loss = nn.BCEWithLogitsLoss(reduction="none")
        if self.chance(0.5):
            parts.append(Part("Sigmoid", nn.Sigmoid(), shape))
            binary = nn.BCELoss(reduction="none")
        return Objective([], "BinaryCrossEntropy{}", binary, self.random.choice([shares, bits]))


def draw_graph(layers: Layers) -> tuple[int, Layer, Objective]:
    """Returns the width of a network's input, the network and its loss."""
    draw = Graphs(layers)
    parts = draw.opening()
    shape = parts[0].shape
    parts += draw.chain(parts[-1].shape, draw.random.randint(3, 8))
    objective = draw.objective(parts)
    net = draw.group("Seq<", Graph(draw.kept, shape), parts, parts[-1].shape)
    return prod(shape), Layer(net.text, net.module, prod(net.shape), True), objective
