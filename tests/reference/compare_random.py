"""Compares random networks with PyTorch. Needs what generate.py does, and Catch2 2.

    build/torch/bin/python tests/reference/compare_random.py --count 200 --seed 0 -- g++ -O2

The networks have the seeds from --seed on, so `--seed N --count 1` repeats the test random_N.
Sources and recordings stay in build/random. In place of a compiler, `--sample` writes the networks
of the ordinary test suite: random_test.cpp and data/random_*.txt.

With `--graphs` the networks branch, keep values for later, have frozen parts and have rows of up to
four axes. Their tests are named graph_N, and their sample is graph_test.cpp and data/graph_*.txt.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from random_case import Test, draw_test
from recording import DATA

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "random"
SAMPLE_SEEDS = (25, 31, 33, 36, 38, 43, 58, 76)  # chosen for what the nets of generate.py lack
# These are small, and together have every kind of part.
SAMPLE_GRAPH_SEEDS = (3, 18, 69, 150, 205, 271, 342)
NETS_IN_A_PROGRAM = 8

HEAD = """// Random networks against PyTorch. Written by compare_random.py.

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/case.hpp"

using namespace typenet;
using reference::Case;
using reference::Targets;
"""


def source(tests: Sequence[Test], report_errors: bool) -> str:
    text = HEAD
    for test in tests:
        report = f'WARN("{test.number} error " << check.worst_error());\n' if report_errors else ""
        text += f'\nTEST_CASE("{test.recording.name}") {{\n{test.source}\n{report}}}\n'
    return text


def write_sample(graphs: bool) -> None:
    prefix, seeds = ("graph", SAMPLE_GRAPH_SEEDS) if graphs else ("random", SAMPLE_SEEDS)
    tests = [draw_test(seed, graphs) for seed in seeds]
    for stale in DATA.glob(f"{prefix}_*.txt"):
        stale.unlink()
    for test in tests:
        test.recording.save()
    path = DATA.parent / f"{prefix}_test.cpp"
    path.write_text(source(tests, report_errors=False))
    subprocess.run(["clang-format-19", "-i", path], check=True)


def compare(seeds: range, graphs: bool, compiler: Sequence[str]) -> bool:
    """Builds and runs one program. Prints each number type's worst error, or what went wrong."""
    tests = [draw_test(seed, graphs) for seed in seeds]
    data = WORK / "reference" / "data"
    data.mkdir(parents=True, exist_ok=True)
    for test in tests:
        test.recording.save(data)
    path, program = WORK / f"from_{seeds[0]}.cpp", WORK / "program"
    path.write_text(source(tests, report_errors=True))

    title = f"seeds {seeds[0]} to {seeds[-1]}:"
    build = [
        *(*compiler, "-std=c++20", f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests'}"),
        *("-DTYPENET_CATCH_MAJOR=2", f'-DTYPENET_TESTS_DIR="{WORK}"'),
        *(str(path), "-o", str(program), "-lCatch2WithMain"),
    ]
    if subprocess.run(build).returncode != 0:
        print(title, "FAILED to compile", flush=True)
        return False
    run = subprocess.run([program], stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        print(run.stdout, title, "FAILED", flush=True)
        return False
    worst: dict[str, float] = {}
    for number, error in re.findall(r"(\w+) error (\S+)", run.stdout):
        worst[number] = max(worst.get(number, 0), float(error))
    errors = ", ".join(f"{number} {error:.1e}" for number, error in sorted(worst.items()))
    print(title, "passed; worst errors:", errors, flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--graphs", action="store_true")
    parser.add_argument("--sample", action="store_true")
    parser.add_argument("compiler", nargs="*", default=["g++", "-march=native"], help="with flags")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    torch.set_num_threads(1)
    if options.sample:
        write_sample(options.graphs)
        return 0
    seeds = range(options.seed, options.seed + options.count)
    passed = [
        compare(seeds[first : first + NETS_IN_A_PROGRAM], options.graphs, options.compiler)
        for first in range(0, len(seeds), NETS_IN_A_PROGRAM)
    ]
    print(f"{sum(passed)} of {len(passed)} programs passed, with {len(seeds)} networks in all")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
