"""Writes data/*.txt: PyTorch's results, in double, for the networks of the tests beside this file.

    python3 -m venv build/torch
    build/torch/bin/pip install torch numpy
    build/torch/bin/python tests/reference/generate.py

The committed files are from PyTorch 2.16.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import partial

import torch
from case import Case, distributions, labels, reals, shares
from modules import Apply, Gated, MinMax, Rescale, Residual, Standardize, SwiGLU
from torch import nn, optim
from torch.nn import Linear, Sequential

Optimizer = Callable[[Iterator[nn.Parameter]], optim.Optimizer]

mse = nn.MSELoss(reduction="none")
cross_entropy = nn.CrossEntropyLoss(reduction="none")


def record(case: Case, optimizer: Optimizer, *more: Callable[[Case], None]) -> None:
    case.predictions()
    case.jacobian()
    case.evaluation_losses()
    case.gradients()
    case.steps(optimizer(case.net.parameters()))
    for part in more:
        part(case)
    case.recording.save()


def tiny() -> None:
    net = Sequential(Linear(3, 4), nn.ReLU(), Linear(4, 1), nn.Sigmoid())
    record(Case("tiny", 3, net, nn.BCELoss(reduction="none"), shares), optim.Adam)


def smooth() -> None:
    net = Sequential(
        *(Linear(5, 17), nn.Tanh(), Linear(17, 9), nn.GELU()),
        *(Linear(9, 7), nn.GELU("tanh"), nn.SiLU(), Linear(7, 3), nn.Softplus()),
    )
    sgd = partial(optim.SGD, lr=0.05, momentum=0.9, weight_decay=0.01, nesterov=True)
    record(Case("smooth", 5, net, mse, reals), sgd, Case.clipping, Case.lerp)


def kinked() -> None:
    net = Sequential(
        *(nn.Identity(), nn.LeakyReLU(0.2), Linear(6, 11), nn.ELU(), Linear(11, 8)),
        *(nn.Hardtanh(-0.5, 1), nn.LeakyReLU(), Linear(8, 2), nn.ELU(0.5), nn.Identity()),
    )
    record(Case("kinked", 6, net, nn.L1Loss(reduction="none"), reals), partial(optim.SGD, lr=0.1))


def wide() -> None:
    net = Sequential(
        Linear(131, 70), nn.ReLU(), Linear(70, 97), nn.Tanh(), Linear(97, 10), nn.Softmax(1)
    )
    case = Case("wide", 131, net, lambda y, t: cross_entropy(y.log(), t), labels)
    record(case, partial(optim.AdamW, lr=0.01, eps=1e-4), Case.outside_loss)


def batch_norm() -> None:
    net = Sequential(
        *(Linear(7, 19, bias=False), nn.BatchNorm1d(19), nn.ReLU(), Linear(19, 67), nn.Tanh()),
        *(nn.BatchNorm1d(67, eps=1e-3, momentum=0.3), Linear(67, 5), nn.LogSoftmax(1)),
    )
    case = Case("batch_norm", 7, net, cross_entropy, distributions)
    record(case, partial(optim.SGD, lr=0.05, momentum=0.8), Case.outside_loss)


def wide_norms() -> None:
    net = Sequential(
        nn.LayerNorm(77, eps=1e-3), Linear(77, 69), nn.RMSNorm(69, eps=1e-2), nn.LogSoftmax(1)
    )
    case = Case("wide_norms", 77, net, lambda y, t: ((y - t) / (t.abs() + 0.5)).square(), reals)
    record(case, partial(optim.RMSprop, lr=0.002, alpha=0.9, eps=1e-3))


def residual() -> None:
    net = Sequential(
        Linear(9, 21),
        Residual(nn.LayerNorm(21), Linear(21, 21), nn.Sigmoid()),
        Residual(nn.RMSNorm(21, eps=1e-6), SwiGLU(21, 13, 21)),
        Linear(21, 4),
    )
    case = Case("residual", 9, net, cross_entropy, labels)
    record(case, partial(optim.RMSprop, eps=1e-4), Case.outside_loss)


def gated() -> None:
    gate = Gated(Sequential(Linear(9, 6), nn.Softmax(1)), Apply(lambda x: x[:, 3:9]))
    layers = OrderedDict[str, nn.Module](
        body=Sequential(OrderedDict(fc=Linear(4, 13))),
        slice=Apply(lambda x: x[:, 2:11]),
        gate=gate,
        head=Linear(6, 3),
    )
    case = Case("gated", 4, Sequential(layers), nn.HuberLoss("none", delta=0.75), reals)
    adam = partial(optim.Adam, lr=0.02, betas=(0.8, 0.95), eps=1e-6, weight_decay=0.1)
    record(case, adam, Case.outside_loss)


def logits() -> None:
    net = Sequential(nn.BatchNorm1d(4), Rescale(4), Linear(4, 3))
    case = Case("logits", 4, net, nn.BCEWithLogitsLoss(reduction="none"), shares)
    record(case, partial(optim.AdamW, lr=0.05, weight_decay=0.2))


def scaled() -> None:
    last = Rescale(3)
    net = Sequential(
        Standardize(5, eps=0.01), Linear(5, 18), nn.Mish(), MinMax(18), Linear(18, 3), last
    )
    case = Case("scaled", 5, net, lambda y, t: mse(y / last.scale, t / last.scale) / 2, reals)
    record(case, partial(optim.SGD, lr=0.02), Case.lerp, Case.calibrate)


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    for write in (
        tiny,
        smooth,
        kinked,
        wide,
        batch_norm,
        wide_norms,
        residual,
        gated,
        logits,
        scaled,
    ):
        write()
