"""Past seasons' forecasts as of their Selection Sundays. Nothing is published, and the ledger is left alone."""

from pathlib import Path

from msgspec.structs import replace

from tipoff.data.store import Store
from tipoff.data.tables import TEAMS
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import FORMAT, Dictionary, Venue
from tipoff.forecast.margins import SHAPES
from tipoff.forecast.record import Record
from tipoff.leagues import selection_sunday
from tipoff.model.history import History
from tipoff.model.profiles import Profiles
from tipoff.publish.pairs import every_pair
from tipoff.publish.teams import team_profiles


class FrozenSeasons:
    def __init__(self, home: Path, league: str) -> None:
        self.store = Store(home, league)
        self.history = History(self.store)

    def __contains__(self, season: int) -> bool:
        """The first stored season has none to learn from."""
        return season in self.history.years[1:]

    def forecast(self, season: int) -> Forecast:
        """By the model of `tipoff backtest --tournament`, which has learned from earlier seasons alone."""
        day, model = selection_sunday(season), self.history.model(season)
        profiles = Profiles(self.history.timeline(season, day), model)
        teams = team_profiles(profiles, self.store.read(TEAMS, [season]))
        return Forecast(
            Dictionary(
                format=FORMAT,
                league=self.store.league,
                season=season,
                as_of=day,
                teams=[replace(team, rotation=[]) for team in teams],  # so that nobody returns in a later round
                pairs=every_pair(profiles),
                total_sd=model.total_sd,
                venue=Venue(home_edge=0.0, home_total=0.0),
                games=[],
                field=None,
                record=Record(),
                shape=SHAPES[self.store.league],
            )
        )
