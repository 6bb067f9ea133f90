"""Draws a network with a loss that suits it, and an optimiser."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from case import Loss, Targets, bits, distributions, labels, reals, shares
from modules import Rescale
from random_layers import Layer, Layers
from torch import Tensor, nn, optim
from torch.nn import functional


@dataclass(frozen=True)
class Objective:
    layers: list[Layer]
    text: str
    loss: Loss
    targets: Targets


def body(draw: Layers, width: int) -> list[Layer]:
    return draw.chain(width, draw.random.randint(2, 6))


def regression_loss(draw: Layers) -> tuple[str, Loss]:
    def absolute(y: Tensor, t: Tensor) -> Tensor:
        draw.watch_kink(y - t)
        return functional.l1_loss(y, t, reduction="none")

    losses: dict[str, Loss] = {
        "MSE{}": nn.MSELoss(reduction="none"),
        "HalfMSE{}": lambda y, t: (y - t).square() / 2,
        "MAE{}": absolute,
        "Huber{}": nn.HuberLoss("none"),
        "Huber{.delta = 0.25}": nn.HuberLoss("none", 0.25),
        "Loss<log1p(square(dsl::y - dsl::t))>{}": lambda y, t: (y - t).square().log1p(),
    }
    return draw.random.choice(list(losses.items()))


def regression(draw: Layers, width: int) -> Objective:
    text, loss = regression_loss(draw)
    layers = body(draw, width)
    if draw.random.random() < 0.8:
        return Objective(layers, text, loss, reals)
    outputs = layers[-1].outputs
    last = Rescale(outputs)
    layers += ending(draw, Layer(f"Rescale<{outputs}>", last, outputs))
    return Objective(
        layers, f"Scaled{{{text}}}", lambda y, t: loss(y / last.scale, t / last.scale), reals
    )


def ending(draw: Layers, last: Layer) -> list[Layer]:
    """A layer that the loss must find, sometimes inside a Seq or before an Identity."""
    identity = Layer("Identity", nn.Identity(), last.outputs)
    return draw.random.choice([[last], [last, identity], [draw.group(nn.Sequential, [last])]])


def logits(draw: Layers, width: int, least: int) -> list[Layer]:
    layers = body(draw, width)
    return [*layers, draw.linear(layers[-1].outputs, max(draw.width(), least))]


def one_of_many(draw: Layers, width: int) -> Objective:
    layers, targets = logits(draw, width, 2), draw.random.choice([labels, distributions])
    loss = nn.CrossEntropyLoss(reduction="none")
    if draw.random.random() < 0.6:
        last = draw.softmax(layers[-1].outputs)
        layers += ending(draw, last)
        if last.text == "Softmax":
            return Objective(layers, "CrossEntropy{}", lambda y, t: loss(y.log(), t), targets)
    return Objective(layers, "CrossEntropy{}", loss, targets)


def yes_or_no(draw: Layers, width: int) -> Objective:
    layers, targets = logits(draw, width, 1), draw.random.choice([shares, bits])
    loss: Loss = nn.BCEWithLogitsLoss(reduction="none")
    if draw.random.random() < 0.5:
        layers += ending(draw, Layer("Sigmoid", nn.Sigmoid(), layers[-1].outputs))
        loss = nn.BCELoss(reduction="none")
    return Objective(layers, "BinaryCrossEntropy{}", loss, targets)


def threshold(draw: Layers, width: int) -> Objective:
    layers = [draw.scaling(width) for _ in range(draw.random.randint(0, 2))]
    linear = draw.linear(width)
    layers += draw.random.choice([[draw.perceptron(width)], [linear, draw.step(linear.outputs)]])
    text = draw.random.choice(["PerceptronRule{}", "HebbRule{}"])

    def rule(y: Tensor, t: Tensor) -> Tensor:
        """Its value says which outputs are wrong. Its gradient is the rule's, summed over a row."""
        change = t if text == "HebbRule{}" else t - y.detach()
        return (y != t).to(y.dtype) - change * (y - y.detach()) * y.shape[1]

    return Objective(layers, text, rule, bits)


def draw_objective(draw: Layers, width: int) -> Objective:
    odds: dict[Callable[[Layers, int], Objective], int] = {
        regression: 15,
        one_of_many: 8,
        yes_or_no: 5,
        threshold: 1,
    }
    return draw.random.choices(list(odds), list(odds.values()))[0](draw, width)


def draw_optimizer(random: Random, net: nn.Module) -> tuple[str, optim.Optimizer]:
    kind = random.choice(["SGD", "Adam", "AdamW", "RMSprop"])
    settings: dict[str, float] = {"lr": random.choice([0.002, 0.01])}
    eps, decay = random.choice([1e-8, 1e-5, 1e-3]), random.choice([0, 0.125])
    optimizer: optim.Optimizer
    if kind == "SGD":
        lr, momentum = 5 * settings["lr"], random.choice([0, 0.5, 0.9])
        nesterov = momentum > 0 and random.random() < 0.5
        settings = {"lr": lr, "momentum": momentum, "weight_decay": decay, "nesterov": nesterov}
        optimizer = optim.SGD(net.parameters(), lr, momentum, 0, decay, nesterov)
    elif kind == "RMSprop":
        settings |= {"alpha": random.choice([0.9, 0.99]), "eps": eps}
        optimizer = optim.RMSprop(net.parameters(), settings["lr"], settings["alpha"], eps)
    else:
        betas = random.choice([(0.9, 0.999), (0.5, 0.9), (0.0, 0.99)])
        settings |= {"beta1": betas[0], "beta2": betas[1], "eps": eps, "weight_decay": decay}
        adam = optim.Adam if kind == "Adam" else optim.AdamW
        optimizer = adam(net.parameters(), settings["lr"], betas, eps, decay)
    fields = ", ".join(f".{name} = {str(value).lower()}" for name, value in settings.items())
    return f"{kind}{{{fields}}}", optimizer
