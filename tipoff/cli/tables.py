"""Plain-text tables, for commands that must run without the training libraries."""

from collections.abc import Sequence

import click


def table(header: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """Columns are set right, except those numbered in `left`."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (cell.ljust(widths[at]) if at in left else cell.rjust(widths[at]) for at, cell in enumerate(cells))
        return "  ".join(padded).rstrip()

    return "\n".join([click.style(line(header), bold=True), *map(line, rows)])
