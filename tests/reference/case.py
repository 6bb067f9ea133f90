"""What is recorded of one network. case.hpp takes the same steps in the same order."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

import torch
from modules import MinMax, Rescale, Standardize, leaves
from recording import Recording, noise
from torch import Tensor, nn

Loss = Callable[[Tensor, Tensor], Tensor]  # not reduced: one value a row, or one an output
Targets = Callable[[Tensor], Tensor]  # from noise of the outputs' shape


class Rows(NamedTuple):
    """The sizes of the batches."""

    every: tuple[int, ...]  # for outputs, losses and gradients; the first is 1
    some: tuple[int, ...]  # of those, for the other parts
    steps: tuple[int, ...]


# Few rows and many take different paths, so these lie on both sides of every block size.
USUAL_ROWS = Rows((1, 2, 7, 16, 19, 37, 64, 75, 261), (7, 75, 261), (5, 40, 3, 270, 33))


def reals(values: Tensor) -> Tensor:
    return 2 * values


def shares(values: Tensor) -> Tensor:
    return (values + 1) / 2


def bits(values: Tensor) -> Tensor:
    return (values >= 0).to(values.dtype)


def labels(values: Tensor) -> Tensor:
    return values.argmax(1)


def distributions(values: Tensor) -> Tensor:
    return (values + 1) / (values + 1).sum(1, keepdim=True)


def start_range(name: str, tensor: Tensor) -> tuple[float, float]:
    """The centre and half width of a tensor's first values."""
    kind = name.rpartition(".")[2]
    if tensor.dim() == 2:
        return 0, round((4 / tensor.shape[1]) ** 0.5, 3)
    if kind == "num_batches_tracked":
        return 0, 0
    return (1.25 if kind in ("weight", "running_var", "std", "scale", "max") else 0), 0.5


class Case:
    def __init__(
        self,
        name: str,
        width: int,
        net: nn.Module,
        loss: Loss,
        targets: Targets,
        rows: Rows = USUAL_ROWS,
    ) -> None:
        self.recording, self.rows = Recording(name), rows
        for part, counts in rows._asdict().items():
            self.recording.numbers(f"rows/{part}", *counts)
        self.width, self.net, self.loss, self.make_targets = width, net, loss, targets
        self.outputs = net.eval()(self.inputs(1)).shape[1]
        self.recording.numbers("parameter_count", sum(p.numel() for p in net.parameters()))
        for key, tensor in net.state_dict().items():
            self.recording.numbers(f"start/{key}", *start_range(key, tensor))
        self.fill(net, "start")

    @staticmethod
    def fill(net: nn.Module, seed: str) -> None:
        for key, tensor in net.state_dict().items():
            centre, spread = start_range(key, tensor)
            tensor.copy_(centre + spread * noise(f"{seed}/{key}", *tensor.shape))

    def inputs(self, rows: int) -> Tensor:
        return 2 * noise(f"inputs/{rows}", rows, self.width)

    def targets(self, rows: int) -> Tensor:
        return self.make_targets(noise(f"targets/{rows}", rows, self.outputs))

    def losses(self, net: nn.Module, rows: int) -> Tensor:
        return self.loss(net(self.inputs(rows)), self.targets(rows)).reshape(rows, -1)

    def training_copy(self) -> nn.Module:
        """PyTorch moves running statistics in a forward pass; typenet only in an update."""
        net = deepcopy(self.net).train()
        net.zero_grad()
        return net

    def record_gradients(self, key: str, net: nn.Module) -> None:
        for name, parameter in net.named_parameters():
            # A frozen or unused parameter has no gradient, for which typenet shows zeros.
            gradient = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
            self.recording.tensor(f"{key}/{name}", gradient)

    def record_tensors(self, key: str) -> None:
        for name, tensor in self.net.state_dict().items():
            self.recording.tensor(f"{key}/{name}", tensor)

    def record_backward(self, key: str, rows: int, weights: Tensor | float = 1) -> nn.Module:
        net = self.training_copy()
        loss = (weights * self.losses(net, rows)).mean()
        torch.autograd.backward(loss)
        self.recording.tensor(f"{key}/loss", loss)
        self.record_gradients(key, net)
        return net

    def predictions(self) -> None:
        for rows in self.rows.every:
            self.recording.tensor(f"predict/{rows}", self.net.eval()(self.inputs(rows)))

    def jacobian(self) -> None:
        self.recording.tensor("jacobian", torch.func.jacrev(self.net.eval())(self.inputs(1)))

    def evaluation_losses(self) -> None:
        for rows in self.rows.every:
            self.recording.tensor(f"loss/{rows}", self.losses(self.net.eval(), rows).mean())

    def gradients(self) -> None:
        batch_norm = any(
            isinstance(layer, nn.BatchNorm1d)
            and layer.training
            and getattr(layer, "positions", 1) < 3
            for layer in self.training_copy().modules()
        )
        # Over two values BatchNorm gives plus or minus 1, and gradients of rounding noise.
        counts = [rows for rows in self.rows.every if rows > 2 or not batch_norm]
        self.recording.numbers("rows/backward", *counts)
        for rows in counts:
            self.record_backward(f"backward/{rows}", rows)
        for rows in self.rows.some[0], self.rows.some[-1]:
            self.record_backward(f"row_weights/{rows}", rows, 1 + noise("weights", rows, 1))
            if self.make_targets in (reals, shares):
                weights = 1 + noise("weights", rows, self.outputs)
                self.record_backward(f"value_weights/{rows}", rows, weights)

    def steps(self, optimizer: torch.optim.Optimizer) -> None:
        self.net.train()
        for rows in self.rows.steps:
            optimizer.zero_grad()
            loss = self.losses(self.net, rows).mean()
            torch.autograd.backward(loss)
            optimizer.step()
            self.recording.tensor(f"step/{rows}", loss)
        self.record_tensors("trained")
        self.recording.tensor("trained/predict", self.net.eval()(self.inputs(19)))

    def fit(self, optimizer: torch.optim.Optimizer) -> None:
        """An epoch of one batch, so that the order of its rows does not matter."""
        rows = self.rows.some[-1]
        optimizer.zero_grad()
        loss = ((1 + noise("weights", rows, 1)) * self.losses(self.net.train(), rows)).mean()
        torch.autograd.backward(loss)
        optimizer.step()
        self.recording.tensor("fit", loss)
        self.record_tensors("fitted")

    def outside_loss(self) -> None:
        for rows in self.rows.some:
            net, x = self.training_copy(), self.inputs(rows).requires_grad_()
            y = net(x)
            y.backward(noise("output_gradients", rows, self.outputs))
            assert x.grad is not None
            self.recording.tensor(f"outside/{rows}/outputs", y)
            self.recording.tensor(f"outside/{rows}/input_gradients", x.grad)
            self.record_gradients(f"outside/{rows}", net)

    def clipping(self) -> None:
        net = self.record_backward("unclipped", 37)
        self.recording.tensor("norm", nn.utils.clip_grad_norm_(net.parameters(), 0.125))
        self.record_gradients("clipped", net)

    def lerp(self) -> None:
        other = deepcopy(self.net)
        self.fill(other, "other")
        for name, tensor in self.net.state_dict().items():
            tensor.lerp_(other.state_dict()[name], 0.3)
        self.record_tensors("lerp")

    def calibrate(self) -> None:
        hooks = [
            layer.register_forward_pre_hook(lambda layer, x: layer.calibrate(x[0].flatten(0, -2)))
            for layer in self.net.modules()
            if isinstance(layer, Standardize | MinMax) and not layer.frozen
        ]
        with torch.no_grad():
            self.net.eval()(self.inputs(261))
        for hook in hooks:
            hook.remove()
        if isinstance(last := leaves(self.net)[-1], Rescale):
            last.calibrate(self.targets(261))
        self.record_tensors("calibrated")
