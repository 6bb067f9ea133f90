"""Tables that read as well in a terminal as on a page."""

from collections.abc import Iterable


def figure(value: float) -> str:
    """At least three digits."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def table(head: list[str], body: Iterable[list[str]]) -> str:
    """The first column is aligned left and the others right."""
    rows = [head, *body]
    first, *others = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    padded = ([row[0].ljust(first), *map(str.rjust, row[1:], others)] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
