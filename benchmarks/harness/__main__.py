"""Times typenet beside its peers and the machine's bounds. See benchmarks/README.md."""

import argparse
import itertools
import re
import subprocess
import sys

from .builds import CLANG, OUTPUT, Build, install_peers, note
from .contest import SUITES, Contest
from .results import MODES


def net_name(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*(-[1-9]\d*){1,7}(_(relu|tanh|sigmoid|elu)){1,2}", text):
        raise argparse.ArgumentTypeError("expected a name such as 3-4-1_relu_sigmoid")
    return text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="only the nets or cases that match")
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
    add("--repetitions", type=int, default=25)
    return parser.parse_args()


def builds(options: argparse.Namespace) -> list[Build]:
    arch = ["x86-64-v3" if options.avx2 else "native"]
    choices = [options.compiler, options.level, arch, options.xsimd]
    if options.variants:
        choices = [["g++", CLANG], ["O3", "O2"], arch, ["system", "newest"]]
    return list(itertools.starmap(Build, itertools.product(*choices)))


def main() -> None:
    options = parse_options()
    name = options.name or options.suite + ("_avx2" if options.avx2 else "")
    nets = [net for net in options.net or SUITES[options.suite] if re.search(options.filter, net)]
    if not nets:
        sys.exit(f"No net matches {options.filter}.")
    install_peers()
    text = Contest(nets, options.mode, builds(options), options.module, options.repetitions).run(
        name
    )
    print(text)
    (OUTPUT / f"{name}.md").write_text(text)
    note(f"Wrote {OUTPUT / name}.md")


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"{error.cmd[0]} failed with status {error.returncode}.")
