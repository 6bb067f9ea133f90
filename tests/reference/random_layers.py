"""Draws layers at random, each as a C++ type and as a PyTorch module."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from modules import Apply, Gated, MinMax, Rescale, Residual, Standardize, Step, SwiGLU
from torch import Tensor, nn

# Around the lane counts, a tile's width and the panels of 64.
NARROW = (1, 2, 3, 4, 5, 7, 8, 9, 11, 15, 16, 17)
WIDE = (23, 31, 32, 33, 47, 48, 49, 63, 64, 65, 67, 80, 127, 128, 129, 193, 257, 523)

SMOOTH: dict[str, Callable[[], nn.Module]] = {
    "Identity": nn.Identity,
    "Sigmoid": nn.Sigmoid,
    "Tanh": nn.Tanh,
    "GELU": nn.GELU,
    "GELUTanh": lambda: nn.GELU("tanh"),
    "SiLU": nn.SiLU,
    "Softplus": lambda: nn.Softplus(threshold=50),
    "ELU<>": nn.ELU,
    "Activation<dsl::x * tanh(softplus(dsl::x))>": nn.Mish,
    "Activation<sin(dsl::x) + log1p(square(dsl::x))>": lambda: Apply(
        lambda x: x.sin() + x.square().log1p()
    ),
}
# With the inputs at which the slope jumps.
KINKED: dict[str, tuple[Callable[[], nn.Module], Sequence[float]]] = {
    "ReLU": (nn.ReLU, [0]),
    "LeakyReLU<>": (nn.LeakyReLU, [0]),
    "LeakyReLU<0.25>": (lambda: nn.LeakyReLU(0.25), [0]),
    "ELU<0.5>": (lambda: nn.ELU(0.5), [0]),
    "Clamp<-0.5, 1>": (lambda: nn.Hardtanh(-0.5, 1), [-0.5, 1]),
}


@dataclass(frozen=True)
class Layer:
    text: str
    module: nn.Module
    outputs: int
    states_width: bool = False  # whether it can stand first without an Input


class Layers:
    """With `trainable` false it also draws Step, and Dropout, whose masks PyTorch cannot repeat."""

    def __init__(self, random: Random, trainable: bool) -> None:
        self.random, self.trainable = random, trainable
        self.names = 0
        self.kink_distance = 1.0

    def watch_kink(self, offsets: Tensor) -> None:
        """Notes how near rounding came to taking a value to the other side of a kink."""
        sizes = offsets.detach().abs()
        if sizes.any():
            nearest = sizes[sizes > 0].min() / sizes.mean()
            self.kink_distance = min(self.kink_distance, nearest.item())

    def kinked(self, text: str, module: nn.Module, width: int, kinks: Sequence[float]) -> Layer:
        for kink in kinks:
            module.register_forward_pre_hook(lambda _, x, at=kink: self.watch_kink(x[0] - at))
        return Layer(text, module, width)

    def width(self) -> int:
        return self.random.choice(self.random.choice([NARROW, WIDE]))

    def linear(self, width: int, outputs: int | None = None) -> Layer:
        outputs = outputs or self.width()
        bias = self.random.random() < 0.75
        text = f"Linear<{width}, {outputs}{'' if bias else ', NoBias'}>"
        return Layer(text, nn.Linear(width, outputs, bias), outputs, True)

    def activation(self, width: int) -> Layer:
        text = self.random.choice([*SMOOTH, *KINKED, "ReLU"])
        if text in SMOOTH:
            return Layer(text, SMOOTH[text](), width)
        make, kinks = KINKED[text]
        return self.kinked(text, make(), width, kinks)

    def step(self, width: int) -> Layer:
        return self.kinked("Step", Step(), width, [0])

    def perceptron(self, width: int) -> Layer:
        module = nn.Sequential(nn.Linear(width, 1), self.step(1).module)
        return Layer(f"Perceptron<{width}>", module, 1, True)

    def softmax(self, width: int) -> Layer:
        if self.random.random() < 0.5:
            return Layer("Softmax", nn.Softmax(-1), width)
        return Layer("LogSoftmax", nn.LogSoftmax(-1), width)

    def norm(self, width: int) -> Layer:
        choices = {
            f"BatchNorm<{width}>": nn.BatchNorm1d(width),
            f"BatchNorm<{width}, 0.01, 0.4>": nn.BatchNorm1d(width, 0.01, 0.4),
            f"LayerNorm<{width}>": nn.LayerNorm(width),
            f"LayerNorm<{width}, 0.01>": nn.LayerNorm(width, 0.01),
            f"RMSNorm<{width}, 1e-6>": nn.RMSNorm(width, 1e-6),
            f"RMSNorm<{width}, 0.01>": nn.RMSNorm(width, 0.01),
        }
        return Layer(*self.random.choice(list(choices.items())), width, True)

    def scaling(self, width: int) -> Layer:
        choices = {
            f"Standardize<{width}>": Standardize(width),
            f"Standardize<{width}, 0.125>": Standardize(width, 0.125),
            f"MinMax<{width}>": MinMax(width),
            f"Rescale<{width}>": Rescale(width),
        }
        return Layer(*self.random.choice(list(choices.items())), width, True)

    def dropout(self, width: int) -> Layer:
        share = 0 if self.trainable else 0.25
        return Layer(f"Dropout<{share}>", nn.Dropout(share), width)

    def slice(self, width: int, outputs: int | None = None) -> Layer:
        outputs = outputs or self.random.randint(1, width)
        begin = self.random.randint(0, width - outputs)
        module = Apply(lambda x: torch.narrow(x, 1, begin, outputs))
        return Layer(f"Slice<{begin}, {begin + outputs}>", module, outputs)

    def swiglu(self, width: int) -> Layer:
        hidden, outputs = self.width(), self.random.choice([width, self.width()])
        text = f"SwiGLU<{width}, {hidden}{'' if outputs == width else f', {outputs}'}>"
        return Layer(text, SwiGLU(width, hidden, outputs), outputs, True)

    def add_child(self, parent: nn.Module, text: str, child: nn.Module) -> str:
        """Adds it under its index, or sometimes under a name. Returns its C++ type."""
        name, inner = str(len(list(parent.children()))), child
        if self.random.random() < 0.2:
            self.names += 1
            name = f"n{self.names}"
            form = self.random.choice(["plain", "dotted", "in an empty name"])
            text = f'Named<"{name}{".in" if form == "dotted" else ""}", {text}>'
            if form == "dotted":
                inner = nn.Sequential()
                inner.add_module("in", child)
            elif form == "in an empty name":
                text = f'Named<"", Seq<{text}>>'
        parent.add_module(name, inner)
        return text

    def group(self, kind: type[nn.Sequential], children: Sequence[Layer]) -> Layer:
        """A Seq, Residual or Gated, with some of its children named."""
        module = kind()
        texts = [self.add_child(module, child.text, child.module) for child in children]
        template = "Seq" if kind is nn.Sequential else kind.__name__
        text = f"{template}<{', '.join(texts)}>"
        return replace(children[0], text=text, module=module, outputs=children[-1].outputs)

    def nested(self, width: int, room: int) -> Layer:
        kind = self.random.choice([nn.Sequential, Residual, Residual, Gated, Gated])
        if kind is Gated:
            left = self.branch(self.chain(width, room // 2))
            right = self.branch(self.chain(width, room // 2, left.outputs))
            return self.group(Gated, [left, right])
        return self.group(kind, self.chain(width, room, width if kind is Residual else None))

    def branch(self, layers: Sequence[Layer]) -> Layer:
        return layers[0] if len(layers) == 1 else self.group(nn.Sequential, layers)

    def single(self, width: int) -> Layer:
        odds: dict[Callable[[int], Layer], float] = {
            self.linear: 8,
            self.activation: 4,
            self.norm: 3,
            self.scaling: 2,
            self.softmax: 1,
            self.slice: 1,
            self.swiglu: 0.5,
            self.dropout: 0.7 if self.trainable else 2,
            self.step: 0 if self.trainable else 2,
        }
        return self.random.choices(list(odds), list(odds.values()))[0](width)

    def chain(self, width: int, room: int, outputs: int | None = None) -> list[Layer]:
        """About `room` layers, counting the nested ones, that end at the width `outputs`."""
        layers = []
        while room > 0:
            size = self.random.randint(1, room) if self.random.random() < 0.25 else 0
            layers.append(self.nested(width, size) if size > 1 else self.single(width))
            width, room = layers[-1].outputs, room - max(size, 1)
            if self.random.random() < 0.4:  # most nets are made of such pairs, which are fused
                layers.append(self.activation(width))
        if outputs is not None and outputs != width:
            cut = outputs < width and self.random.random() < 0.3
            layers.append((self.slice if cut else self.linear)(width, outputs))
        return layers
