"""The "Threads" table of the breadth benchmark, for PyTorch and ONNX Runtime."""

import io
import itertools
import timeit
from collections.abc import Callable

import onnxruntime
import torch
from torch import nn

NETS: list[tuple[list[int], type[nn.Module], int]] = [
    ([17, 256, 256, 6], nn.ReLU, 256),
    ([48, 512, 256, 128, 12], nn.ELU, 256),
    ([784, 128, 10], nn.ReLU, 256),
    ([16, 32, 32, 4], nn.ReLU, 8192),
]


def jobs(
    widths: list[int], activation: type[nn.Module], rows: int, threads: int
) -> list[Callable[[], object]]:
    layers = [(nn.Linear(*pair), activation()) for pair in itertools.pairwise(widths)]
    net = nn.Sequential(*list(itertools.chain(*layers))[:-1])
    x, t = torch.rand(rows, widths[0]), torch.rand(rows, widths[-1])
    adam = torch.optim.Adam(net.parameters(), fused=True)

    file = io.BytesIO()
    torch.onnx.export(net, (x,), file, input_names=["x"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(file.getvalue(), options)
    feed = {"x": x.numpy()}

    def step() -> None:
        adam.zero_grad()
        nn.functional.mse_loss(net(x), t).backward()
        adam.step()

    return [lambda: session.run(None, feed), torch.inference_mode()(lambda: net(x)), step]


def main() -> None:
    torch.set_flush_denormal(True)
    print("Nanoseconds a row, best of 200: ONNX Runtime, PyTorch's inference, PyTorch's step")
    for (widths, activation, rows), threads in itertools.product(NETS, (1, 2)):
        torch.set_num_threads(threads)
        calls = jobs(widths, activation, rows, threads)
        times = (min(timeit.repeat(call, number=1, repeat=200)) / rows for call in calls)
        print(f"{widths}, {rows} rows, {threads} threads:", *(f"{t * 1e9:.1f}" for t in times))


if __name__ == "__main__":
    main()
