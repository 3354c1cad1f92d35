"""What a scrape or an import has to tell its user."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby


@dataclass
class Report:
    progress: Callable[[str, int, int], None] = lambda step, done, total: None
    added: Counter[str] = field(default_factory=Counter)
    aside: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the rest of the work was done, but the command has failed

    def sentences(self) -> list[str]:
        added = [f"{count:,} {what if count > 1 else singular(what)}" for what, count in (+self.added).items()]
        aside = [f"Set aside {reason}: {count:,}." for reason, count in self.aside.items()]
        summary = [f"Added {', '.join(added)}."] if added else ["No new games, boxes or lines."] if self.added else []
        return [*summary, *aside, *self.notes] or ["Nothing to add."]


def singular(plural: str) -> str:
    return plural.removesuffix("es" if plural.endswith("xes") else "s")


def spans(numbers: Iterable[int], write: Callable[[int], str] = str, dash: str = "-") -> str:
    """2008-2015, 2018"""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ", ".join(dash.join(map(write, sorted({run[0], run[-1]}))) for run in runs)
