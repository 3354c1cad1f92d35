"""What betting lines know that box scores do not: a Kalman filter on each line's gap from the default forecast.

The gap is modeled as an offset for each team, one for the league's home court (or scoring), and a stretch of every
forecast margin. Lines have little noise, so two or three of them pin a team's offset down. Each game played then
wears the offset away, as the default model learns the same thing from the box score.
"""

import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tipoff.leagues import selection_sunday
from tipoff.model.kalman import kalman_update

STRETCH_DRIFT = 1e-5
WILDEST_MISS = 25  # points; a result counts for no more


@dataclass(frozen=True)
class GapSettings:
    """Variances are in points squared. Chosen on the men's 2020-2021 lines and the NBA's 2016-2021."""

    sign: int  # how the away team's offset counts: against a margin, toward a total
    team: float  # the variance of a team's offset at the start of a season
    drift: float  # added to it each day
    league: float
    league_drift: float
    noise: float  # of one line: the absences and quirks of that game alone
    outlier: float  # a surprise adds its square over this to the noise, so that a wrong line does little harm
    # A game wears away this share of an offset, and adds this share of the default forecast's miss to it. The second
    # of each pair is added early in the season, when the default model moves faster than the market does.
    wear: tuple[float, float]
    reaction: tuple[float, float]
    early_games: float  # after which half of the early part is left
    stretch: float = 1e-3  # the variance of the stretch at the start of a season
    kept: float = 0.9  # the share of the offsets that results bear out
    carried: float = 0.0  # the share of a team's last offset that it starts the next season with


COLLEGE_MARGIN = GapSettings(-1, 5.4, 0.01, 0.3, 0.001, 0.28, 68, (0.039, 0.103), (0.015, -0.026), 2.7, 0.01, carried=1)
COLLEGE_TOTAL = GapSettings(1, 4.0, 0.1, 2.0, 0.04, 2.0, 90, (0.06, 0.16), (0.0, -0.028), 3.1)
NBA_MARGIN = GapSettings(-1, 6.3, 0.15, 0.3, 0.001, 7.2, 9, (0.03, 0.09), (-0.003, -0.003), 10, kept=1)
NBA_TOTAL = GapSettings(1, 2.2, 0.18, 2.0, 0.04, 2.0, 16, (0.1, 0.05), (-0.005, -0.003), 10)


def gap_settings(league: str) -> tuple[GapSettings, GapSettings]:
    """The margin's and the total's."""
    return (NBA_MARGIN, NBA_TOTAL) if league == "nba" else (COLLEGE_MARGIN, COLLEGE_TOTAL)


class GapFilter:
    """The state is each team's offset, then the league's, then the stretch. Games come as `Market` prepares them."""

    def __init__(self, count: int, settings: GapSettings) -> None:
        self.settings = settings
        self.state, self.played = np.zeros(count + 2), np.zeros(count)
        self.covariance = np.diag([*[settings.team] * count, settings.league, settings.stretch])
        self.drift = np.diag([*[settings.drift] * count, settings.league_drift, STRETCH_DRIFT])
        self.has_lines = False

    @property
    def trusted(self) -> np.ndarray:
        """The part of the state that goes into forecasts."""
        return self.settings.kept * self.state

    def expect(self, games: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
        """The games' gaps under the state, or under each column of a matrix with the state's rows."""
        of_margin = self.settings.sign < 0
        teams = rows[games["home"]] + self.settings.sign * rows[games["away"]]
        league = np.multiply.outer(~(games["neutral"] & of_margin), rows[-2])
        return teams + league + np.multiply.outer(games["margin"] * of_margin, rows[-1])

    def see_lines(self, games: dict[str, np.ndarray], gaps: np.ndarray) -> None:
        if (lined := ~np.isnan(gaps)).any():
            games = {name: column[lined] for name, column in games.items()}
            surprise = gaps[lined] - self.expect(games, self.state)
            with_state = self.expect(games, self.covariance)
            noise = np.diag(self.settings.noise + surprise**2 / self.settings.outlier)
            self.state += (
                kalman_update(self.covariance, with_state, self.expect(games, with_state.T) + noise) @ surprise
            )
            self.has_lines = True

    def see_results(self, games: dict[str, np.ndarray], misses: np.ndarray) -> None:
        settings, misses = self.settings, misses.clip(-WILDEST_MISS, WILDEST_MISS)
        for teams, sign in ((games["home"], 1), (games["away"], settings.sign)):
            early = 1 / (1 + self.played[teams] / settings.early_games)
            self.state[teams] *= 1 - settings.wear[0] - settings.wear[1] * early
            if self.has_lines:  # with none, the market model is the default model
                self.state[teams] += sign * misses * (settings.reaction[0] + settings.reaction[1] * early)
            self.played[teams] += 1


class Market:
    """One season's lines, taken in a day at a time.

    Games have `date`, `home_id`, `away_id`, `neutral`, the default model's `margin` and `total`, the line's
    `home_spread` and `market_total`, and once played, their scores.
    """

    def __init__(self, league: str, team_ids: list[int], last_season: "Market | None" = None) -> None:
        self.teams = pd.Index(team_ids)
        self.margin, self.total = (GapFilter(len(team_ids), each) for each in gap_settings(league))
        if last_season:
            closing = pd.Series(last_season.margin.state[:-2], last_season.teams).reindex(self.teams, fill_value=0)
            self.margin.state[:-2] = self.margin.settings.carried * closing
        self.states_by_day = {datetime.date.min: self.margin.trusted}  # the margin's, at the end of each day of play

    @property
    def has_learned(self) -> bool:
        return bool(self.margin.state.any() or self.total.state.any())

    @threadpool_limits.wrap(1, "blas")
    def follow(self, played: pd.DataFrame) -> pd.DataFrame:
        """Learn from the played games, and return them with the forecasts that the days before each gave."""
        columns, forecasts = self._columns(played), played[["margin", "total"]].to_numpy(float, copy=True)
        margins, totals = (played["home_score"] + sign * played["away_score"] for sign in (-1, 1))
        misses = np.column_stack([margins.to_numpy(float), totals.to_numpy(float)]) - forecasts
        dates, last_day = played["date"].to_numpy(), played["date"].min()
        for day in played["date"].drop_duplicates().sort_values():
            rows = np.flatnonzero(dates == day)
            games = {name: column[rows] for name, column in columns.items()}
            for part, (gaps, gap) in enumerate([(self.margin, "margin_gap"), (self.total, "total_gap")]):
                forecasts[rows, part] += gaps.expect(games, gaps.trusted)
                gaps.covariance += gaps.drift * (day - last_day).days
                gaps.see_lines(games, games[gap])
                gaps.see_results(games, misses[rows, part])
            last_day, self.states_by_day[day.date()] = day, self.margin.trusted
        return played.assign(margin=forecasts[:, 0], total=forecasts[:, 1])

    def see_lines(self, coming: pd.DataFrame) -> None:
        games = self._columns(coming)
        self.margin.see_lines(games, games["margin_gap"])
        self.total.see_lines(games, games["total_gap"])

    def corrected(self, games: pd.DataFrame) -> pd.DataFrame:
        """The games with today's offsets on their forecasts."""
        columns = self._columns(games)
        margin, total = (gaps.expect(columns, gaps.trusted) for gaps in (self.margin, self.total))
        return games.assign(margin=games["margin"] + margin, total=games["total"] + total)

    def _columns(self, games: pd.DataFrame) -> dict[str, np.ndarray]:
        return {
            "home": self.teams.get_indexer(pd.Index(games["home_id"])),
            "away": self.teams.get_indexer(pd.Index(games["away_id"])),
            "neutral": games["neutral"].to_numpy(bool),
            "margin": games["margin"].to_numpy(float),
            "margin_gap": (-games["home_spread"] - games["margin"]).to_numpy(float),
            "total_gap": (games["market_total"] - games["total"]).to_numpy(float),
        }


def first_round_ids(games: pd.DataFrame, season: int) -> pd.Series:
    """The tournament games that are some team's first. Their lines are posted before brackets and entries close."""
    games = games[games["tournament"] & games["date"].gt(pd.Timestamp(selection_sunday(season)))].sort_values("date")
    debut = ~pd.Series(games[["home_id", "away_id"]].to_numpy().ravel()).duplicated().to_numpy()
    return games["game_id"].iloc[np.unique(np.flatnonzero(debut) // 2)]
