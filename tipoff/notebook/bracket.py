"""A bracket that draws itself in Jupyter."""

from typing import Any

import msgspec

from tipoff.bracket.drawing import bracket_svg
from tipoff.bracket.report import BracketQuery, report, resolve
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast

LISTS = ("pick", "unpick", "without")


class Bracket:
    """`report` has all that the bracket's API returns."""

    def __init__(self, forecast: Forecast, options: dict[str, Any]) -> None:
        if unknown := set(options) - set(BracketQuery.__struct_fields__):
            raise TipoffError(f"There is no option {min(unknown)!r}: use {', '.join(BracketQuery.__struct_fields__)}.")
        listed = {name: [options[name]] for name in LISTS if isinstance(options.get(name), str)}
        try:
            query = msgspec.convert(options | listed, BracketQuery)
        except msgspec.ValidationError as error:
            raise TipoffError(f"Cannot read the bracket's options: {error}.") from None
        self.tree, self.picks, reopened = resolve(forecast, query)
        self.report = report(self.tree, self.picks, query.scoring, reopened)

    @property
    def link(self) -> str:
        """Its address on any Tipoff site."""
        return f"/{self.report.league}/bracket?picks={self.report.picks}"

    def _repr_svg_(self) -> str:
        return bracket_svg(self.tree, self.picks)

    def __repr__(self) -> str:
        return f"<Bracket {self.link}>"
