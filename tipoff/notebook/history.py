"""A league's stored seasons as DataFrames, and the user's own model tried on them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from tipoff.data.export import stored_seasons, with_names
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, PLAYER_BOXES, TEAM_BOXES, Table
from tipoff.errors import TipoffError
from tipoff.evaluate.backtest import run_backtest
from tipoff.kaggle.rows import COLUMNS, every_pair, submission_in
from tipoff.kaggle.submission import Section, make_submission, sections_of
from tipoff.model.exports import FEATURES, pregame_features, selection_sundays
from tipoff.model.history import History
from tipoff.notebook.comparison import Comparison
from tipoff.notebook.own_model import Estimator, OwnModel
from tipoff.notebook.tables import sheet_of
from tipoff.publish.entry.features import team_features
from tipoff.publish.entry.forecasts import entry_forecasts
from tipoff.publish.entry.scores import score_submission

Seasons = int | Iterable[int] | None  # by their ending years; None is all that are stored


def listed(seasons: Seasons) -> list[int] | None:
    return None if seasons is None else sorted(map(int, seasons if isinstance(seasons, Iterable) else [seasons]))


class StoredSeasons:
    FEATURES = FEATURES

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def seasons(self) -> list[int]:
        return self.store.seasons()

    def games(self, seasons: Seasons = None) -> pd.DataFrame:
        """Every listed game, played or not."""
        return self._read(GAMES, seasons)

    def boxes(self, seasons: Seasons = None) -> pd.DataFrame:
        """Each team's totals in each game."""
        return self._read(TEAM_BOXES, seasons)

    def player_boxes(self, seasons: Seasons = None) -> pd.DataFrame:
        return self._read(PLAYER_BOXES, seasons)

    def lines(self, seasons: Seasons = None) -> pd.DataFrame:
        return self._read(LINES, seasons)

    def features(self, seasons: Seasons = None) -> pd.DataFrame:
        """Each played game between members, with `home_` and `away_` `FEATURES` as they were known the day before."""
        stored = stored_seasons(self.store, listed(seasons))
        return with_names(self.store, pregame_features(self.store, sorted({*stored} & {*History(self.store).years})))

    def team_features(self, seasons: Seasons = None, kaggle: str | Path | None = None) -> pd.DataFrame:
        """Each team's `FEATURES` on Selection Sunday. Kaggle's zip or folder adds its `TeamID`."""
        return team_features(self.store, listed(seasons), Path(kaggle) if kaggle else None)

    def backtest(
        self,
        estimator: Estimator,
        seasons: Seasons = None,
        features: Sequence[str] | None = None,
        tournament: bool = False,
        lines: str | Path | None = None,
    ) -> Comparison:
        """Forecast each season by a copy of `estimator` fitted on earlier ones. The rest is as in `tipoff backtest`."""
        ours, notes = run_backtest(
            self.store, listed(seasons), tournament=tournament, lines=Path(lines) if lines else None
        )
        known, parts = self.features(), []
        for year in sorted(set(ours.games["season"].tolist())):
            games = ours.games[ours.games["season"] == year]
            if tournament:
                inputs = self._on_selection_sunday(games, year)
            else:
                inputs = known.set_index("game_id").loc[games["game_id"]].set_axis(games.index)
            parts.append(self._fitted(estimator, known, year, features).forecast(inputs))
        games = with_names(self.store, ours.games).join(pd.concat(parts).add_prefix("your_"))
        return Comparison(self.store.league, games.reset_index(drop=True), notes)

    def submission(
        self, estimator: Estimator | None, kaggle: str | Path, seasons: Seasons, features: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """This league's rows of a Kaggle entry, by a copy of `estimator` fitted on earlier seasons, or by Tipoff."""
        folder, league = Path(kaggle), self.store.league
        sample = every_pair(folder, listed(seasons) or self.seasons[1:], [league])
        sections = sections_of(folder, sample, entry_forecasts(self.store.home, sample.pairs, folder))
        if estimator is None:
            chances = pd.Series(make_submission(sample, sections))
        else:
            known = self.features()
            chances = pd.concat(
                self._rows(section, self._fitted(estimator, known, section.forecast.season, features))
                for section in sections
            )
        return chances.rename_axis("ID").reset_index(name="Pred")

    def score(self, submission: pd.DataFrame | str | Path, kaggle: str | Path) -> pd.DataFrame:
        """What `tipoff kaggle score` prints."""
        return score_submission(self.store.home, Path(kaggle), *submission_in(sheet_of(submission, COLUMNS)))[0]

    def _read(self, table: Table, seasons: Seasons) -> pd.DataFrame:
        return with_names(self.store, self.store.read(table, stored_seasons(self.store, listed(seasons))))

    def _fitted(self, estimator: Estimator, known: pd.DataFrame, year: int, features: Sequence[str] | None) -> OwnModel:
        if not (earlier := known["season"] < year).any():
            raise TipoffError(f"The store has no {self.store.league} season before {year} to learn from.")
        return OwnModel(estimator, self.store.league, known[earlier], features)

    def _rows(self, section: Section, model: OwnModel) -> pd.Series:
        teams = [(section.teams[a].id, section.teams[b].id) for a, b in section.pairs.values()]
        games = pd.DataFrame(teams, list(section.pairs), ["home_id", "away_id"])
        site = pd.Series(section.sites, games.index, object)
        visits = site == "b"
        games[visits] = games[visits].to_numpy()[:, ::-1]
        inputs = self._on_selection_sunday(games.assign(neutral=site.isna()), section.forecast.season)
        p_home = model.forecast(inputs)["p_home"]
        return p_home.mask(visits, 1 - p_home)

    def _on_selection_sunday(self, games: pd.DataFrame, year: int) -> pd.DataFrame:
        teams = selection_sundays(self.store, [year]).set_index("team_id")[list(FEATURES)]
        for side in ("home", "away"):
            games = games.join(teams.add_prefix(f"{side}_"), f"{side}_id")
        return games

    def __repr__(self) -> str:
        return f"<StoredSeasons {self.store.league}: {len(self.seasons)} seasons>"
