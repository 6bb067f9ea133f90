"""Runs a program that is built on Google Benchmark."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

Repetitions = list[dict[str, Any]]


def run_interleaved(
    command: list[str],
    pattern: str,
    repetitions: int,
    output: Path,
    environment: dict[str, str] | None = None,
) -> dict[str, Repetitions]:
    """The cases that match, in the order of their registration. `output` keeps the raw JSON."""
    options = [
        f"--benchmark_filter={pattern or '.'}",
        f"--benchmark_repetitions={repetitions}",
        "--benchmark_enable_random_interleaving",
        "--benchmark_min_time=0.003",  # Many short repetitions find a quiet moment.
        "--benchmark_format=json",
    ]
    text = subprocess.check_output([*command, *options], env=environment, text=True)
    if not text:
        raise SystemExit(f"No case matches {pattern}.")
    output.write_text(text)
    cases: dict[str, Repetitions] = defaultdict(list)
    for run in sorted(json.loads(text)["benchmarks"], key=lambda run: int(run["family_index"])):
        if run["run_type"] == "iteration":
            cases[run["run_name"]].append(run)
    return cases


def times_a_row(runs: Repetitions) -> list[float]:
    return [run["real_time"] / run["rows"] for run in runs]
