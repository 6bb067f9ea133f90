"""Fashion-MNIST from start to finish: the example beside the same in Python's libraries."""

import re
import subprocess
import sys
from pathlib import Path

from .builds import OUTPUT, ROOT, Build, note, peer_environment
from .markdown import table

DATA = Path("/usr/share/datasets/fashion-mnist")
# What the example prints, and so the script too.
FIGURES = {
    "Training, seconds": r"Training:.* in (\S+) s",
    "Training, rows a second": r"Training:.* (\d+) rows a second",
    "One row at a time, rows a second": r"Inference:.* (\d+) rows a second",
    "Test accuracy": r"Accuracy: +(\S+%)",
}


def install_python() -> str:
    environment = OUTPUT / "python"
    subprocess.run([ROOT / "dev", "install", "python3-venv"], check=True)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin/pip", "install", "-q", "torch", "scikit-learn"], check=True)
    return str(environment / "bin/python")


def end_to_end(build: Build, python: str | None) -> str:
    subprocess.run([ROOT / "dev", "install", "dataset-fashion-mnist"], check=True)
    if not DATA.exists():
        raise SystemExit(f"Fashion-MNIST is not in {DATA}.")
    build.configure(TYPENET_BUILD_EXAMPLES="ON")
    build.make(["fashion_mnist"])
    script = [python or install_python(), str(ROOT / "benchmarks/fashion_mnist_peers.py")]
    commands = [[str(build.folder / "examples/fashion_mnist/fashion_mnist")]]
    commands += [[*script, library] for library in ("torch", "sklearn")]

    rows = []
    for command in commands:
        note(f"Running {Path(command[-1]).name}")
        text = subprocess.check_output(
            [*command, DATA], env=peer_environment(build.arch), text=True
        )
        name = re.findall(r"Library: +(.*)", text) or ["typenet"]
        rows.append([*name, *(re.findall(pattern, text)[0] for pattern in FIGURES.values())])
    return f"Fashion-MNIST, one thread, one run, {build}.\n\n{table(['', *FIGURES], rows)}\n"
