"""Installs the peers and keeps a build folder for each compiler and set of flags."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = ROOT / "build/bench"
PEERS = ROOT / "build/peers"
PACKAGES = {
    "eigen": ">=5",
    "xsimd": ">=14",
    "libxsmm": "=1.17",  # The build of 2.0 needs a newer C library than Debian 12 has.
    "onnxruntime-cpp": "=*=*cpu",
    "libtorch": "=*=cpu*",
}
CLANG = next(filter(shutil.which, ["clang++-19", "clang++"]), "c++")


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def install_peers() -> None:
    """Installs what it can from conda-forge. The rest is skipped later."""
    for package, version in PACKAGES.items():
        if shutil.which("micromamba") and not any(PEERS.glob(f"conda-meta/{package}-[0-9]*")):
            note(f"Installing {package}")
            verb = "install" if (PEERS / "conda-meta").exists() else "create"
            options = ["--yes", "--quiet", "--prefix", str(PEERS), "--channel", "conda-forge"]
            subprocess.run(["micromamba", verb, *options, package + version], check=False)


@dataclass(frozen=True)
class Build:
    compiler: str
    level: str = "O3"
    arch: str = "native"
    packages: str = "system"
    """Whose xsimd and Eigen to use: the system's, or the newest."""

    @property
    def folder(self) -> Path:
        return OUTPUT / f"{Path(self.compiler).name}_{self.level}_{self.arch}_{self.packages}"

    @property
    def flags(self) -> list[str]:
        return [f"-march={self.arch}", f"-{self.level}", "-DNDEBUG"]

    def __str__(self) -> str:
        flags = f"-{self.level} -march={self.arch}"
        return f"{self.compiler} {flags} with the {self.packages} packages on {processor()}"

    def configure(self, **settings: str) -> set[str]:
        """Returns the targets."""
        settings |= {
            "CMAKE_CXX_COMPILER": self.compiler,
            "CMAKE_CXX_FLAGS": "",
            "CMAKE_CXX_FLAGS_RELEASE": " ".join(self.flags),
            "CMAKE_PREFIX_PATH": str(PEERS) if self.packages == "newest" else "",
            "TYPENET_BENCH_BUILD": f"{Path(self.compiler).name} -{self.level}",
        }
        command = ["cmake", "--preset", "bench", "-B", str(self.folder)]
        command += [f"-D{name}={value}" for name, value in settings.items()]
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        listing = subprocess.check_output(["ninja", "-C", self.folder, "-t", "targets", "all"])
        return {line.partition(":")[0] for line in listing.decode().splitlines()}

    def make(self, targets: Iterable[str]) -> None:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        command = ["ninja", "-C", str(self.folder), "-j", jobs, *targets]
        subprocess.run(command, check=True, stdout=sys.stderr)


def peer_environment(arch: str) -> dict[str, str]:
    """One thread for every library, on the instruction set of the compiled contestants."""
    environment = {key: value for key, value in os.environ.items() if "OPENBLAS" not in key}
    environment |= {f"{name}_NUM_THREADS": "1" for name in ("OMP", "MKL", "OPENBLAS")}
    if arch == "x86-64-v3":
        environment |= {
            "LIBXSMM_TARGET": "hsw",
            "ATEN_CPU_CAPABILITY": "avx2",
            "MKL_ENABLE_INSTRUCTIONS": "AVX2",
            "ONEDNN_MAX_CPU_ISA": "AVX2",
            "OPENBLAS_CORETYPE": "Haswell",
        }
    return environment


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, os.uname().machine)
