"""Writes a file whose weights are tied or computed: export_state_dicts.py FOLDER

Each network is under a prefix of its own. The .expected file has what PyTorch gives for each.
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file, save_model
from torch import nn
from torch.nn.utils import parametrizations, prune


def networks() -> nn.ModuleDict:
    def net() -> nn.Sequential:
        return nn.Sequential(nn.Linear(3, 3), nn.Tanh(), nn.Linear(3, 3))

    nets = nn.ModuleDict()
    for dim in (0, 1, None):
        for form, weight_norm in ("old", nn.utils), ("new", parametrizations):
            nets[f"{form}_{dim}"] = each = net()
            weight_norm.weight_norm(each[0], dim=dim)
            weight_norm.weight_norm(each[2], "bias", dim=None if dim is None else 0)

    for name in "tied", "tied_norm", "pruned", "old_spectral", "new_spectral", "stacked":
        nets[name] = net()
    nets["tied"][2].weight = nets["tied"][0].weight
    nets["tied_norm"][2] = parametrizations.weight_norm(nets["tied_norm"][0])
    prune.random_unstructured(nets["pruned"][0], "weight", 0.5)
    nn.utils.spectral_norm(nets["old_spectral"][0])
    parametrizations.spectral_norm(nets["new_spectral"][0])
    parametrizations.spectral_norm(parametrizations.weight_norm(nets["stacked"][0]))

    # Otherwise each length would still be its direction's own, and the weight equal to it.
    for parameter in nets.parameters():
        nn.init.normal_(parameter)
    return nets.eval()


def main(path: Path) -> None:
    nets, x = networks(), torch.randn(4, 3)
    save_model(nets, str(path))
    expected = {name: net(x) for name, net in nets.items()}
    expected |= {f"{name}.0.weight": net[0].weight.clone() for name, net in nets.items()}
    save_file(expected | {"inputs": x}, f"{path}.expected")


if __name__ == "__main__":
    torch.manual_seed(0)
    with torch.no_grad():
        main(Path(sys.argv[1]) / "state_dicts.safetensors")
