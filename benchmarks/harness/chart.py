"""A contest's results as SVG: a panel for each mode, and in it a group of bars for each net."""

from collections.abc import Iterator
from html import escape

from .markdown import figure
from .results import MODES, Cell, by_mode, peer_names

MARGIN, NAMES, PANEL, BAR_ROOM, BAR, TOP = 20, 150, 290, 200, 11, 124
INK, FAINT, SUBJECT = "#1f2328", "#59636e", "#0b5cd5"
PEER_COLOURS = ["#e3a72f", "#63b3a4", "#b794d4", "#d98f8f", "#9aa5b1", "#a9b85c", "#c49a6c"]
VERDICTS = {
    "met": ("#1a7f37", "target met"),
    "short": ("#9a6700", "short of target"),
    "slower": ("#cf222e", "SLOWER"),
}


def text(x: float, y: float, words: str, size: int = 12, fill: str = INK, weight: int = 400) -> str:
    style = f'font-size="{size}" fill="{fill}" font-weight="{weight}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{fill}"/>'


def legend(colours: dict[str, str]) -> Iterator[str]:
    x: float = MARGIN
    for name, colour in colours.items():
        yield box(x, 72, 10, 10, colour)
        yield text(x + 14, 81, name, 11)
        x += 28 + 6.2 * len(name)


def group(cell: Cell, x: float, y: float, colours: dict[str, str]) -> Iterator[str]:
    """A bar's length is its speed, as a share of the fastest in the group."""
    subject = cell.subjects[0]
    colour, verdict = VERDICTS[cell.verdict(subject)]
    standing = f"{cell.ratio(subject):.2f}x, {cell.share(subject):.0%} of bound: {verdict}"
    yield text(x, y + 16, standing, 11, colour, 700)
    fastest = min(subject.best, cell.best_peer.best)
    bars = [(subject, SUBJECT)]
    bars += [(peer, colours[peer.name]) for peer in sorted(cell.peers, key=lambda peer: peer.best)]
    for index, (timing, fill) in enumerate(bars):
        top, length = y + 22 + index * BAR, max(1, BAR_ROOM * fastest / timing.best)
        yield box(x, top, length, BAR - 2, fill)
        yield text(x + length + 4, top + BAR - 3, figure(timing.best), 10, FAINT)


def chart(cells: list[Cell], conditions: str) -> str:
    colours = {"typenet": SUBJECT} | {
        name: PEER_COLOURS[index % len(PEER_COLOURS)]
        for index, name in enumerate(peer_names(cells))
    }
    titles = list(dict.fromkeys(cell.title for cell in cells))
    pitch = 30 + BAR * (1 + max(len(cell.peers) for cell in cells))
    width, height = 2 * MARGIN + NAMES + len(MODES) * PANEL, TOP + len(titles) * pitch + MARGIN
    heading = f"{cells[0].subjects[0].name} beside its peers: a longer bar is faster"
    parts = [
        box(0, 0, width, height, "#ffffff"),
        text(MARGIN, 34, heading, 17, weight=700),
        text(MARGIN, 56, f"{conditions} Each ratio is to the best peer.", 12, FAINT),
        *legend(colours),
    ]
    for row, title in enumerate(titles):
        y = TOP + row * pitch
        widths, _, activations = title.partition(" ")
        parts.append(box(MARGIN, y, width - 2 * MARGIN, 1, "#d1d9e0"))
        parts.append(text(MARGIN, y + 18, widths, weight=700))
        parts.append(text(MARGIN, y + 34, activations, fill=FAINT))
    for column, (mode, panel) in enumerate(by_mode(cells).items()):
        x = MARGIN + NAMES + column * PANEL
        parts.append(text(x, TOP - 10, MODES[mode], 14, weight=700))
        for cell in panel:
            parts += group(cell, x, TOP + titles.index(cell.title) * pitch, colours)
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    font = 'font-family="Helvetica, Arial, sans-serif"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *parts, "</svg>\n"]
    )
