"""From a seed to PyTorch's recording of a random network, and the C++ test that checks it."""

from dataclasses import dataclass
from random import Random

import torch
from case import Case, Rows, labels, reals
from graph_modules import Graph, Inputs, freeze_unused
from modules import MinMax, Rescale, Standardize, Step
from random_graphs import draw_graph
from random_layers import Layer, Layers
from random_objectives import Objective, draw_objective, draw_optimizer
from random_shapes import listed
from recording import Recording
from torch import nn

# A network is drawn again if PyTorch's own float results are further than this from its double
# ones: a tenth of case.hpp's tolerance, and for double scaled by the ratio of the precisions.
FLOAT_ERROR = {"float": 1e-5, "BFloat16": 1e-5, "double": 1e-10 * 2**29}
# Or if a value lies this near a kink, so that rounding to float might give it the other slope.
KINK_DISTANCE = 2e-6


@dataclass(frozen=True)
class Test:
    number: str
    source: str  # the statements of the test case, whose reference::Case is `check`
    recording: Recording
    usable: bool


def draw_rows(random: Random) -> Rows:
    edge = random.choice([8, 16, 32, 48, 64, 96, 128, 256]) + random.randint(-1, 1)
    few, some, many = random.randint(3, 8), random.randint(9, 70), random.randint(71, 400)
    steps = [random.randint(3, 8), random.randint(9, 70), random.randint(71, 300)]
    random.shuffle(steps)
    return Rows(tuple(sorted({1, 2, few, some, edge, many})), (few, many), tuple(steps))


def has(net: nn.Module, *kinds: type[nn.Module]) -> bool:
    return any(isinstance(layer, kinds) for layer in net.modules())


def record_training(random: Random, case: Case, loss: str) -> list[str]:
    """Returns the statements that check it. Optional parts are drawn, to spare compile time."""
    text, optimizer = draw_optimizer(random, case.net)
    lines = [f"Trainer trainer{{check.model, {loss}, {text}}};"]
    if case.make_targets is not labels and random.random() < 0.2:
        lines.append("check.strided_rows(trainer);")
    case.evaluation_losses()
    case.gradients()
    case.steps(optimizer)
    lines.append("check.training(trainer);")
    if random.random() < 0.2:
        case.fit(optimizer)
        lines.append("check.fit(trainer);")
    if random.random() < (0.6 if has(case.net, Graph) else 0.3) and not has(case.net, Step):
        case.outside_loss()
        lines.append("check.outside_loss(trainer);")
    if random.random() < 0.3:
        case.clipping()
        lines.append("check.clipping(trainer);")
    if (
        random.random() < 0.4
        and case.make_targets is reals
        and has(case.net, Standardize, MinMax, Rescale)
        # In a graph, `leaves` cannot tell whether a Rescale is the last layer.
        and not (has(case.net, Graph) and has(case.net, Rescale))
    ):
        case.calibrate()
        lines.append("check.calibrate();")
    return lines


def draw_chain(draw: Layers) -> tuple[int, Layer, Objective]:
    """Returns the width of a network's input, the network and its loss."""
    width = draw.width()
    objective = draw_objective(draw, width)
    layers = objective.layers
    if not layers[0].states_width:
        layers = [Layer(f"Input<{width}>", nn.Identity(), width), *layers]
    return width, draw.group(nn.Sequential, layers), objective


def learns(case: Case) -> bool:
    """Whether the output depends on some parameter that is not frozen."""
    return bool(case.net.eval()(case.inputs(1)).requires_grad)


def record(name: str, attempt: int, number: str, trained: bool, precision: torch.dtype) -> Test:
    torch.set_default_dtype(precision)
    random = Random(f"{name}/{attempt}")
    draw, graph = Layers(random, trained), name.startswith("graph")
    width, net, objective = draw_graph(draw) if graph else draw_chain(draw)
    case = Case(name, width, net.module, objective.loss, objective.targets, draw_rows(random))
    if not learns(case):
        return Test(number, "", case.recording, False)
    if graph:
        freeze_unused(case.net, case.inputs(1))
    if number == "BFloat16":
        for key, tensor in case.net.state_dict().items():
            if tensor.dim() == 2 and key.endswith("weight"):
                tensor.copy_(tensor.float().bfloat16())
    if not case.net(case.inputs(19)).std(0).max() > 0.01:  # It does not respond to its input.
        return Test(number, "", case.recording, False)

    names = ", ".join(f'"{key}"' for key in case.net.state_dict())
    lines = [
        f"using Net = {net.text};",
        f'Case<Net, {number}, Targets::{objective.targets.__name__}, {names}> check("{name}");',
        "check.predictions();",
    ]
    case.predictions()
    for layer in case.net.modules():
        if isinstance(layer, Inputs) and len(layer.sizes) > 1:
            lines.append(f"check.ports<{listed(layer.sizes)}>();")
    if random.random() < (0.3 if trained else 1) and not has(case.net, Step):
        case.jacobian()
        lines.append("check.jacobian();")
    if trained:
        lines += record_training(random, case, objective.text)
    lines.append("check.check_all_read();")
    clear_of_kinks = number == "double" or draw.kink_distance > KINK_DISTANCE
    return Test(number, "\n".join(lines), case.recording, clear_of_kinks)


def draw_test(seed: int, graph: bool = False) -> Test:
    """The seed's first network that responds to its input and is well conditioned."""
    name = f"graph_{seed}" if graph else f"random_{seed}"
    number, trained = Random(name).choices(
        [("float", True), ("double", True), ("float", False), ("BFloat16", False)],
        [6, 12, 1, 1] if graph else [11, 6, 1, 2],
    )[0]
    attempt = 0
    while True:
        test = record(name, attempt, number, trained, torch.float64)
        if test.usable:
            rounded = record(name, attempt, number, trained, torch.float32)
            if test.recording.distance(rounded.recording) < FLOAT_ERROR[number]:
                return test
        attempt += 1
