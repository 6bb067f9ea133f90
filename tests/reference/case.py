"""What is recorded of one network. case.hpp takes the same steps in the same order."""

from collections.abc import Callable
from copy import deepcopy

import torch
from recording import Recording, noise
from torch import Tensor, nn

ROW_COUNTS = [1, 2, 7, 16, 19, 37, 64, 75, 261]
STEP_ROW_COUNTS = [5, 40, 3, 270, 33]

Loss = Callable[[Tensor, Tensor], Tensor]  # not reduced: one value a row, or one an output
Targets = Callable[[Tensor], Tensor]  # from noise of the outputs' shape


def reals(values: Tensor) -> Tensor:
    return 2 * values


def shares(values: Tensor) -> Tensor:
    return (values + 1) / 2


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
    def __init__(self, name: str, width: int, net: nn.Module, loss: Loss, targets: Targets) -> None:
        self.recording = Recording(name)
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
            assert parameter.grad is not None
            self.recording.tensor(f"{key}/{name}", parameter.grad)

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

    def inference(self) -> None:
        self.net.eval()
        for rows in ROW_COUNTS:
            self.recording.tensor(f"predict/{rows}", self.net(self.inputs(rows)))
            self.recording.tensor(f"loss/{rows}", self.losses(self.net, rows).mean())
        self.recording.tensor("jacobian", torch.func.jacrev(self.net)(self.inputs(1)))

    def gradients(self) -> None:
        batch_norm = any(isinstance(layer, nn.BatchNorm1d) for layer in self.net.modules())
        for rows in ROW_COUNTS:
            # Over two rows BatchNorm gives plus or minus 1, and gradients of rounding noise.
            if rows > 2 or not batch_norm:
                self.record_backward(f"backward/{rows}", rows)
        for rows in 7, 261:
            self.record_backward(f"row_weights/{rows}", rows, 1 + noise("weights", rows, 1))
            if self.make_targets in (reals, shares):
                weights = 1 + noise("weights", rows, self.outputs)
                self.record_backward(f"value_weights/{rows}", rows, weights)

    def steps(self, optimizer: torch.optim.Optimizer) -> None:
        self.net.train()
        for rows in STEP_ROW_COUNTS:
            optimizer.zero_grad()
            loss = self.losses(self.net, rows).mean()
            torch.autograd.backward(loss)
            optimizer.step()
            self.recording.tensor(f"step/{rows}", loss)
        self.record_tensors("trained")
        self.recording.tensor("trained/predict", self.net.eval()(self.inputs(19)))

    def outside_loss(self) -> None:
        for rows in 7, 75, 261:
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
