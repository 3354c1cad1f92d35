"""The result of a user's backtest: their forecasts beside Tipoff's and the line's, on the same games."""

from dataclasses import dataclass

import pandas as pd

from tipoff.evaluate.grading import losses, opponents
from tipoff.evaluate.measures import mean_interval
from tipoff.forecast.margins import SHAPES
from tipoff.forecast.record import LINE

MEASURES = ["mae", "winners", "brier", "log_loss"]


@dataclass(frozen=True, repr=False)
class Comparison:
    """`games` has Tipoff's `margin` and `p_home`, `your_margin` and `your_p_home`, the line and the result."""

    league: str
    games: pd.DataFrame
    notes: list[str]

    @property
    def scores(self) -> pd.DataFrame:
        """Each forecaster's measures, and its gap to Tipoff with a paired 95% interval. A lower gap is better."""
        games = self.games.set_index("game_id").astype({"home_score": float, "away_score": float})
        yours = games[["your_margin", "your_p_home"]].set_axis(["margin", "p_home"], axis=1)
        forecasts = {"Yours": yours, "Tipoff": games}
        groups = {"All": (games.index, forecasts)}
        for source, measure, line in opponents(games, None, SHAPES[self.league]):
            if source == LINE and measure == "mae":
                groups["With a line"] = (line.index, forecasts | {"The line": line})
        rows = {}
        for label, (covered, rivals) in groups.items():
            ours = losses(games.loc[covered], games.loc[covered])
            for name, forecast in rivals.items():
                theirs = losses(forecast.loc[covered], games.loc[covered])[MEASURES]
                rows[label, name] = {"games": len(covered), **theirs.mean()}
                for measure in ("mae", "brier") if name != "Tipoff" else ():
                    gap = mean_interval(theirs[measure] - ours[measure])
                    rows[label, name] |= {f"{measure}_gap": gap.value, f"{measure}_low": gap.low}
                    rows[label, name] |= {f"{measure}_high": gap.high}
        return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows))

    def _repr_html_(self) -> str:
        notes = pd.Series(self.notes).to_frame().to_html(header=False, index=False, border=0) if self.notes else ""
        return self.scores.round(4).to_html(na_rep="", border=0) + notes

    def __repr__(self) -> str:
        return "\n".join([self.scores.round(4).to_string(na_rep=""), *self.notes])
