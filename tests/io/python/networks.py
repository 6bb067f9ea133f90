"""The networks of ../networks.hpp in PyTorch."""

from collections import OrderedDict

import torch
from modules import Apply, Gated, MinMax, Rescale, Residual, Standardize, SwiGLU
from torch import Tensor, nn


class LlamaNorm(nn.Module):
    """RMSNorm spelled out, since the TorchScript exporter does not know nn.RMSNorm."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        return self.weight * (x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6))


def randomized(model: nn.Module) -> nn.Module:
    """Gives every vector values of its own, so that none can be lost unnoticed."""
    for name, tensor in model.state_dict().items():
        if tensor.dim() == 0:
            tensor.fill_(2**24 + 1)
        elif name.endswith(("std", "max", "var", "scale", "weight")) and tensor.dim() == 1:
            tensor.uniform_(0.7, 1.5)
        else:
            tensor.uniform_(-0.5, 0.5)
    return model.eval()


def mlp() -> nn.Module:
    torch.manual_seed(1)
    return randomized(nn.Sequential(Standardize(4), nn.Linear(4, 6), nn.ReLU(), nn.Linear(6, 3)))


def everything(*, spelled_out: bool = False) -> nn.Module:
    torch.manual_seed(2)
    layers = [
        nn.Sequential(Standardize(5, 0.01), MinMax(5)),
        nn.Linear(5, 7),
        nn.GELU(),
        nn.BatchNorm1d(7),
        nn.Linear(7, 7, bias=False),
        nn.GELU("tanh"),
        nn.LayerNorm(7, 1e-3),
        nn.LeakyReLU(0.2),
        nn.Dropout(0.1),
        Residual(nn.Linear(7, 7), nn.ELU(0.5)),
        Residual(nn.Linear(7, 7), Apply(lambda x: (x >= 0).to(x.dtype))),
        LlamaNorm(7) if spelled_out else nn.RMSNorm(7, 1e-6),
        SwiGLU(7, 40, 6),
        Residual(nn.Softmax(-1)),
        Gated(nn.Softplus(), nn.Sequential(nn.Linear(6, 6), nn.Sigmoid())),
        nn.Mish(),
        Residual(nn.Linear(6, 6), nn.Hardtanh(-0.5, 0.25)),
        Residual(nn.Linear(6, 6), nn.ReLU(), nn.Identity(), nn.Tanh()),
        Apply(lambda x: x.view(x.size(0), -1)[:, 1:5]),
        nn.LogSoftmax(-1),
        Rescale(4),
    ]
    named = [("first" if i == 1 else str(i), layer) for i, layer in enumerate(layers)]
    return randomized(nn.Sequential(OrderedDict(named)))
