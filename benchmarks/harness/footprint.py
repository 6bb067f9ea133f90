"""What typenet costs to compile, and the code that it leaves."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator

from .builds import OUTPUT, PEERS, Build, note
from .contest import SUITES
from .markdown import table

# Each target of benchmarks/footprint, and what it holds.
FILES = {
    "small_inference": "3-4-1, one row",
    "small_training": "3-4-1 with training",
    "deep_training": "50 distinct Linear layers with training",
    "depth_50": "50 Linear layers of seven sizes, with training",
    "depth_120": "120 of them",
    "depth_250": "250 of them",
    "suite_typenet": "The seven nets in all modes: typenet",
    "suite_eigen": "The seven nets in all modes: Eigen",
}
OBJECT = OUTPUT / "footprint.o"


def compile_alone(build: Build, target: str) -> tuple[float, float]:
    """Compiles the target's file to OBJECT. Returns processor seconds and peak megabytes."""
    listing = subprocess.check_output(["ninja", "-C", build.folder, "-t", "commands", target])
    words = shlex.split(listing.decode().splitlines()[0])
    for option, path in (("-o", OBJECT), ("-MF", OBJECT.with_suffix(".d"))):
        words[words.index(option) + 1] = str(path)
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ), 0)
    if status:
        raise SystemExit(f"{target} does not compile.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def code_bytes() -> int:
    sections = subprocess.check_output(["size", "-A", OBJECT], text=True)
    return sum(map(int, re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE)))


def control_flow() -> str:
    """Of OBJECT, for x86 and Arm."""
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", OBJECT], text=True)
    mnemonics = re.findall(r"^\s+[0-9a-f]+:\t(\S+)", listing, re.MULTILINE)
    calls = sum(bool(re.fullmatch(r"call\w*|blr?", name)) for name in mnemonics)
    branches = sum(bool(re.fullmatch(r"j\w+|br?|b\.\w+|[ct]bn?z", name)) for name in mnemonics)
    return f"{len(mnemonics)} instructions, {calls} calls, {branches} branches"


def rows(build: Build, pattern: str) -> Iterator[list[str]]:
    targets = build.configure(
        TYPENET_BENCH_SUITE=";".join(SUITES["main"]), TYPENET_BENCH_PEERS=str(PEERS)
    )
    for target, title in FILES.items():
        if target in targets and re.search(pattern, f"{target} {title}"):
            note(f"Compiling {title}")
            seconds, megabytes = compile_alone(build, target)
            flow = control_flow() if target == "small_inference" else ""
            yield [title, f"{seconds:.1f}", f"{megabytes:,.0f}", f"{code_bytes():,}", flow]


def footprint(build: Build, pattern: str) -> str:
    head = ["File", "Seconds", "Peak MB", "Bytes of code", "Control flow"]
    return f"Each file compiled once, {build}.\n\n{table(head, rows(build, pattern))}\n"
