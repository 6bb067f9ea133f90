"""Writes the files in ../data that come from PyTorch: export_torch.py FOLDER"""

import contextlib
import re
import sys
from pathlib import Path

import onnx
import torch
from expected import record, record_onnx, rows
from modules import Apply
from networks import everything, mlp, randomized
from safetensors.torch import save_file
from torch import Tensor, nn

MANUAL = Path(__file__).parents[3] / "docs" / "files.md"


def save_weights(model: nn.Module, path: Path, width: int, dtype: torch.dtype) -> None:
    save_file(model.to(dtype).state_dict(), path)
    with torch.no_grad():
        record(path, rows(width), model.float()(torch.from_numpy(rows(width))).numpy())


def strip_stack_traces(path: Path) -> None:
    """They are most of a small file, and hold the paths of the machine that wrote it."""
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    for part in [graph, *graph.node, *graph.input, *graph.output, *graph.value_info]:
        del part.metadata_props[:]
    onnx.save(model, path)


def export(model: nn.Module, path: Path, width: int, *, dynamo: bool, opset: int) -> None:
    open_rows = (
        {"dynamic_shapes": ({0: "rows"},)} if dynamo else {"dynamic_axes": {"x": {0: "rows"}}}
    )
    example = (torch.zeros(2, width),)
    torch.onnx.export(
        model.eval(),
        example,
        path,
        input_names=["x"],
        dynamo=dynamo,
        opset_version=opset,
        verbose=False,
        **open_rows,
    )
    strip_stack_traces(path)
    record_onnx(path, width)


class ActorCritic(nn.Module):
    """As Stable-Baselines3 exports a policy: the mean of a distribution, and a value."""

    def __init__(self) -> None:
        super().__init__()
        self.actor = mlp()
        self.critic = nn.Linear(4, 1)
        self.log_std = nn.Parameter(torch.zeros(3))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        mean = self.actor(x.float().flatten(1))
        spread = torch.ones_like(mean) * self.log_std.exp()
        return torch.distributions.Normal(mean, spread, False).mean, self.critic(x)


def main(folder: Path) -> None:
    save_weights(everything(), folder / "everything.safetensors", 5, torch.float32)
    for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
        name = str(dtype).removeprefix("torch.")
        save_weights(mlp(), folder / f"mlp_{name}.safetensors", 4, dtype)
    torch.save(mlp().state_dict(), folder / "mlp.pt")
    save_file(ActorCritic().state_dict(), folder / "actor_critic.safetensors")

    for opset in (9, 13, 20):
        path = folder / f"torchscript_{opset}.onnx"
        export(everything(spelled_out=True), path, 5, dynamo=False, opset=opset)
    for opset in (18, 23):
        export(everything(), folder / f"dynamo_{opset}.onnx", 5, dynamo=True, opset=opset)
    export(mlp(), folder / "mlp.onnx", 4, dynamo=False, opset=17)
    export(ActorCritic(), folder / "actor_critic.onnx", 4, dynamo=False, opset=17)
    mixed = nn.Sequential(nn.Linear(4, 4), nn.Tanh(), Apply(lambda x: x.cumsum(1)), nn.ReLU())
    export(randomized(mixed), folder / "cumsum.onnx", 4, dynamo=False, opset=17)

    with contextlib.chdir(folder):
        exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)), {})
    strip_stack_traces(folder / "policy.onnx")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
