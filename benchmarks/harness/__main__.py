"""Times typenet beside its peers and the machine's bounds. See benchmarks/README.md."""

import argparse
import itertools
import re
import subprocess
import sys

from .breadth import breadth
from .builds import CLANG, OUTPUT, Build, install_peers, note
from .contest import SUITES, Contest
from .end_to_end import end_to_end
from .footprint import footprint
from .results import MODES

PARTS = {
    "breadth": "time each feature through the public calls",
    "footprint": "measure compile time, compiler memory and code size",
    "fashion-mnist": "train the example beside PyTorch and scikit-learn",
}


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("expected at least 1")
    return int(text)


def net_name(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*(-[1-9]\d*){1,7}(_(relu|tanh|sigmoid|elu)){1,2}", text):
        raise argparse.ArgumentTypeError("expected a name such as 3-4-1_relu_sigmoid")
    return text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="only the nets or cases that match")
    add("--repetitions", type=count, default=50)
    add("--name", help="of the files written to build/bench")

    add = parser.add_argument_group("builds of typenet: every combination is measured").add_argument
    add("--compiler", nargs="+", default=["g++"])
    add("--level", nargs="+", default=["O3"], choices=["O2", "O3"])
    add("--xsimd", nargs="+", default=["system"], choices=["system", "newest"])
    add("--variants", action="store_true", help="g++ and clang, both levels, both xsimds")
    add("--avx2", action="store_true", help="hold all contestants and the bounds to x86-64-v3")

    add = parser.add_argument_group("the contest").add_argument
    add("--suite", default="main", choices=SUITES)
    add("--net", nargs="+", type=net_name, help="in place of a suite, such as 9-40-2_tanh")
    add("--mode", nargs="+", default=list(MODES), choices=MODES)
    add("--module", nargs="+", default=[], help="more contestants; {net} is the net's name")

    instead = parser.add_argument_group("in place of the contest").add_mutually_exclusive_group()
    for part, about in PARTS.items():
        instead.add_argument(f"--{part}", dest="part", action="store_const", const=part, help=about)
    parser.add_argument("--python", help="one with torch and scikit-learn, for --fashion-mnist")
    return parser.parse_args()


def builds(options: argparse.Namespace) -> list[Build]:
    arch = ["x86-64-v3" if options.avx2 else "native"]
    choices = [options.compiler, options.level, arch, options.xsimd]
    if options.variants:
        choices = [["g++", CLANG], ["O3", "O2"], arch, ["system", "newest"]]
    return list(itertools.starmap(Build, itertools.product(*choices)))


def contest(options: argparse.Namespace, name: str) -> str:
    nets = [net for net in options.net or SUITES[options.suite] if re.search(options.filter, net)]
    if not nets:
        sys.exit(f"No net matches {options.filter}.")
    return Contest(nets, options.mode, builds(options), options.module, options.repetitions).run(
        name
    )


def other_part(options: argparse.Namespace, build: Build) -> str:
    if options.part == "breadth":
        return breadth(build, options.filter, options.repetitions)
    if options.part == "footprint":
        return footprint(build, options.filter)
    return end_to_end(build, options.python)


def main() -> None:
    options = parse_options()
    name = options.name or (options.part or options.suite) + ("_avx2" if options.avx2 else "")
    install_peers()
    if options.part:
        text = "\n".join(other_part(options, build) for build in builds(options))
    else:
        text = contest(options, name)
    print(text)
    (OUTPUT / f"{name}.md").write_text(text)
    note(f"Wrote {OUTPUT / name}.md")


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"{error.cmd[0]} failed with status {error.returncode}.")
