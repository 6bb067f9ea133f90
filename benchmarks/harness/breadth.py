"""Runs the breadth benchmark, whose cases are named "table/row/column", and lays out its tables."""

import statistics
from collections import defaultdict

from .builds import OUTPUT, Build
from .markdown import figure, table
from .timing import Repetitions, run_interleaved, times_a_row


def figures(column: str, runs: Repetitions) -> dict[str, float]:
    if column:
        return {column: min(times_a_row(runs))}
    percentiles = ["median", "99.9th percentile"]
    return {name: statistics.median(run[name] for run in runs) for name in percentiles}


def breadth(build: Build, pattern: str, repetitions: int) -> str:
    build.configure()
    build.make(["breadth"])
    program = str(build.folder / "benchmarks/breadth/breadth")
    cases = run_interleaved([program], pattern, repetitions, OUTPUT / "breadth.json")

    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for name, runs in cases.items():
        title, row, column, *_ = name.split("/")
        tables[title][row] |= figures(column, runs)

    parts = [f"Nanoseconds a row, best of {repetitions} interleaved repetitions, {build}."]
    for title, rows in tables.items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        body = (
            [name, *(figure(row[column]) if column in row else "-" for column in columns)]
            for name, row in rows.items()
        )
        parts += [f"### {title}", table(["", *columns], body)]
    return "\n\n".join(parts) + "\n"
