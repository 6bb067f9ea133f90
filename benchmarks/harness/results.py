"""The timings of a contest, and how each cell stands against the target."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from .timing import Repetitions, times_a_row

MODES = {"one_row": "One row", "many_rows": "Many rows", "training": "Adam step on 64 rows"}
TARGET_RATIO = 2
TARGET_SHARE = {"one_row": 0.90, "many_rows": 0.92, "training": 0.85}
ACTIVATIONS = {"relu": "ReLU", "tanh": "Tanh", "sigmoid": "Sigmoid", "elu": "ELU"}


@dataclass(frozen=True)
class Timing:
    """Nanoseconds a row."""

    name: str
    setting: str
    best: float
    median: float

    @property
    def spread(self) -> float:
        return self.median / self.best - 1


@dataclass(frozen=True)
class Cell:
    """One net in one mode, with each contestant at its best setting."""

    net: str
    mode: str
    subjects: list[Timing]
    peers: list[Timing]
    bound: Timing

    @property
    def title(self) -> str:
        widths, *activations = self.net.split("_")
        return f"{widths} {', '.join(ACTIVATIONS[name] for name in activations)}"

    @property
    def best_peer(self) -> Timing:
        return min(self.peers, key=lambda peer: peer.best)

    def ratio(self, subject: Timing) -> float:
        return self.best_peer.best / subject.best

    def share(self, subject: Timing) -> float:
        return self.bound.best / subject.best

    def verdict(self, subject: Timing) -> str:
        if self.ratio(subject) < 1:
            return "slower"
        near_bound = self.share(subject) >= TARGET_SHARE[self.mode]
        return "met" if self.ratio(subject) >= TARGET_RATIO or near_bound else "short"


def cells_of(net: str, cases: dict[str, Repetitions]) -> list[Cell]:
    """Contestants keep the order in which they were loaded."""
    best: dict[tuple[str, str], dict[str, Timing]] = defaultdict(dict)
    for entry, runs in cases.items():
        times = times_a_row(runs)
        mode, role, name, setting = entry.split("/", 3)
        timing = Timing(name, setting, min(times), statistics.median(times))
        if timing.best <= best[mode, role].get(name, timing).best:
            best[mode, role][name] = timing

    def having(mode: str, role: str) -> list[Timing]:
        return list(best[mode, role].values())

    return [
        Cell(net, mode, having(mode, "subject"), having(mode, "peer"), bound)
        for mode in MODES
        for bound in having(mode, "bound")
    ]


def by_mode(cells: list[Cell]) -> dict[str, list[Cell]]:
    groups = {mode: [cell for cell in cells if cell.mode == mode] for mode in MODES}
    return {mode: group for mode, group in groups.items() if group}


def peer_names(cells: list[Cell]) -> list[str]:
    return list(dict.fromkeys(peer.name for cell in cells for peer in cell.peers))
