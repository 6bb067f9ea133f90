"""A contest's results in Markdown."""

import statistics

from .markdown import figure, table
from .results import MODES, TARGET_RATIO, TARGET_SHARE, Cell, Timing, by_mode, peer_names


def timed(timing: Timing | None) -> str:
    return f"{figure(timing.best)} +{timing.spread:.0%}" if timing else "-"


def standing(cell: Cell, subject: Timing) -> list[str]:
    verdict = cell.verdict(subject)
    shown = verdict if verdict == "met" else f"**{verdict}**"
    return [f"{cell.ratio(subject):.2f}x", f"{cell.share(subject):.0%}", shown]


def mode_table(cells: list[Cell]) -> str:
    names = peer_names(cells)

    def row(cell: Cell) -> list[str]:
        peers = {peer.name: peer for peer in cell.peers}
        times = [cell.subjects[0], *map(peers.get, names), cell.bound]
        return [cell.title, *map(timed, times), *standing(cell, cell.subjects[0])]

    head = ["Net", "typenet", *names, "Bound", "To best peer", "Of bound", "Target"]
    return table(head, map(row, cells))


def builds_table(cells: list[Cell]) -> str:
    names = [subject.name.removeprefix("typenet ").strip("()") for subject in cells[0].subjects]
    rows = (
        [cell.title, *(" ".join(standing(cell, subject)) for subject in cell.subjects)]
        for cell in cells
    )
    return table(["Net", *names], rows)


def summary(cells: list[Cell], build: int) -> str:
    verdicts = [cell.verdict(cell.subjects[build]) for cell in cells]
    mean = statistics.geometric_mean(cell.ratio(cell.subjects[build]) for cell in cells)
    return (
        f"- {cells[0].subjects[build].name}: {mean:.2f}x the best peer by geometric mean. "
        f"Of {len(cells)} cells, {verdicts.count('met')} meet the target, "
        f"{verdicts.count('short')} fall short and {verdicts.count('slower')} lose to a peer."
    )


def report(cells: list[Cell], conditions: str, skipped: list[str]) -> str:
    builds = range(len(cells[0].subjects))
    parts = [f"{conditions} After each time stands how far the median lay above it."]
    parts += [f"Skipped: {reason}." for reason in skipped]
    for mode, group in by_mode(cells).items():
        target = f"{TARGET_RATIO}x the best peer or {TARGET_SHARE[mode]:.0%} of the bound"
        parts += [f"### {MODES[mode]}", f"The target is {target}.", mode_table(group)]
        if len(builds) > 1:
            parts.append(builds_table(group))
    parts += ["### Summary", "\n".join(summary(cells, build) for build in builds)]
    return "\n\n".join(parts) + "\n"
