"""Builds the contestants and runs the contest, one net at a time."""

import math
import resource
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from .builds import CLANG, OUTPUT, PEERS, Build, note, peer_environment, processor
from .chart import chart
from .report import report
from .results import Cell, cells_of
from .timing import run_interleaved

SUITES = {
    "main": [
        "3-4-1_relu_sigmoid",
        "8-16-16-1_tanh",
        "16-32-32-4_relu",
        "17-64-64-6_tanh",
        "17-256-256-6_relu",
        "48-512-256-128-12_elu",
        "784-128-10_relu",
    ],
    "awkward": [
        "5-12-1_tanh",
        "12-5-5-3_relu_sigmoid",
        "7-50-50-2_relu",
        "50-133-30_tanh",
        "235-133-50-12_elu",
        "133-235-235-17_relu",
        "1024-1024-1024-10_relu",
    ],
}
# "{net}" marks a module that is compiled for each net.
PEER_MODULES = {
    "Eigen": "eigen_{net}",
    "LIBXSMM": "libxsmm_{net}",
    "ONNX Runtime": "onnxruntime",
    "LibTorch": "libtorch",
}
PROGRAMS = "benchmarks/contest"


@dataclass
class Contest:
    nets: list[str]
    modes: list[str]
    subjects: list[Build]
    extra_modules: list[str]
    repetitions: int

    @property
    def host(self) -> Build:
        """Of the driver, the bounds and the peers: Eigen is at its fastest under clang."""
        return Build(CLANG, arch=self.subjects[0].arch, packages="newest")

    def configure(self, build: Build) -> set[str]:
        # All nets stay configured, so that a filter costs no rebuilding later.
        nets = dict.fromkeys([*SUITES["main"], *SUITES["awkward"], *self.nets])
        return build.configure(TYPENET_BENCH_NETS=";".join(nets))

    def make(self, build: Build, modules: list[str]) -> list[str]:
        build.make({module.format(net=net): 0 for net in self.nets for module in modules})
        return [str(build.folder / PROGRAMS / f"{module}.so") for module in modules]

    def build(self) -> tuple[list[str], list[str]]:
        """Returns the paths of the modules, and the peers that were skipped."""
        modules, peers, skipped = [], [], []
        for subject in self.subjects:
            self.configure(subject)
            modules += self.make(subject, ["typenet_{net}"])
        targets = self.configure(self.host)
        for name, module in PEER_MODULES.items():
            if module.format(net=self.nets[0]) not in targets:
                skipped.append(f"{name}, which is not installed")
            elif module == "onnxruntime" and self.host.arch != "native":
                skipped.append(f"{name}, which cannot be held to {self.host.arch}")
            else:
                peers.append(module)
        if not peers:
            raise SystemExit("No peer is installed. Install micromamba, or at least Eigen.")
        self.host.make(["contest"])
        return modules + self.make(self.host, ["bounds", *peers]) + self.extra_modules, skipped

    def measure(self, net: str, modules: list[str], output: Path) -> list[Cell]:
        note(f"Timing {net}")
        environment = peer_environment(self.host.arch)
        # The peers may need a newer C++ library than the system's.
        environment["LD_PRELOAD"] = " ".join(map(str, PEERS.glob("lib/libstdc++.so.6")))
        # A very large net would take minutes, so it is repeated less often.
        weights = sum(a * b for a, b in pairwise(map(int, net.split("_")[0].split("-"))))
        repetitions = math.ceil(self.repetitions / (1 + weights // 500_000))
        command = [str(self.host.folder / PROGRAMS / "contest"), net]
        command += [module.replace("{net}", net) for module in modules]
        pattern = f"^({'|'.join(self.modes)})/"
        return cells_of(net, run_interleaved(command, pattern, repetitions, output, environment))

    def run(self, name: str) -> str:
        """Writes the chart and the raw timings, and returns the tables."""
        modules, skipped = self.build()
        # A product of fixed size packs its operands on the stack in Eigen.
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (hard if hard > 0 else 1 << 28, hard))
        raw = OUTPUT / name
        raw.mkdir(exist_ok=True)
        cells = [c for net in self.nets for c in self.measure(net, modules, raw / f"{net}.json")]
        conditions = (
            f"Nanoseconds a row: float, one thread, best of up to {self.repetitions} interleaved "
            f"repetitions, -march={self.host.arch} on {processor()}."
        )
        (OUTPUT / f"{name}.svg").write_text(chart(cells, conditions))
        note(f"Wrote {OUTPUT / name}.svg")
        return report(cells, conditions, skipped)
