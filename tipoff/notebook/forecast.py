"""A forecast that also gives DataFrames and brackets, and takes the user's own chances."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tipoff.forecast.forecast import Forecast

if TYPE_CHECKING:
    import pandas as pd

    from tipoff.notebook.bracket import Bracket

TableName = Literal["teams", "players", "games", "season", "bracket"]


class NotebookForecast(Forecast):
    # The imports wait in the methods, since the command line loads this class for a single matchup too.

    def table(self, name: TableName) -> pd.DataFrame:
        """A row for each team, player or game, with names beside ids. `season` and `bracket` have a row a team."""
        from tipoff.notebook.tables import table

        return table(self, name)

    def bracket(self, picks: str = "", **options: Any) -> Bracket:
        """The bracket in a link or code, else the one with the most expected points. `options` are the API's."""
        from tipoff.notebook.bracket import Bracket

        return Bracket(self, {"picks": picks, "fill": None if picks else "points"} | options)

    def with_chances(self, chances: pd.DataFrame | str | Path, kaggle: str | Path | None = None) -> NotebookForecast:
        """This forecast with your own: a Kaggle submission, `team_a,team_b,p_a` or `team,rating`."""
        from tipoff.kaggle.own_chances import ANY_COLUMNS, with_own_chances
        from tipoff.notebook.tables import sheet_of

        sheet = sheet_of(chances, ANY_COLUMNS, required=())
        return NotebookForecast(with_own_chances(self, sheet, Path(kaggle) if kaggle else None).dictionary)

    def __repr__(self) -> str:
        return f"<Forecast {self.league.code} {self.season} as of {self.as_of}: {len(self.teams)} teams>"
