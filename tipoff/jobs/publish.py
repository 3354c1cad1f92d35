"""Fit the model on everything up to a day, and predict every pair of teams into the dictionary."""

import datetime

import numpy as np
import pandas as pd
from msgspec.structs import replace

from tipoff.data.store import Store
from tipoff.data.tables import GAMES, LINES, TEAMS
from tipoff.errors import TipoffError
from tipoff.forecast.files import published_path, write_published
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import FORMAT, Dictionary, Game, Line, Pairs, Venue
from tipoff.jobs.field import choose_field
from tipoff.jobs.ledger import record_forecasts
from tipoff.jobs.lines.expected import expected_lines
from tipoff.jobs.record import track_record
from tipoff.jobs.team_profiles import team_profiles
from tipoff.jobs.upcoming import known_games
from tipoff.model import cache
from tipoff.model.forecaster import Forecaster, fit
from tipoff.model.history import History, PastSeason, training_games
from tipoff.model.pairings import Pairings
from tipoff.model.season import read_season, with_positions
from tipoff.model.settings import stored_settings
from tipoff.model.timeline import Timeline, replay

SUMMER = pd.Timedelta(days=30)  # after a season's last game, the next one's forecast takes over
HORIZON = pd.Timedelta(days=7)  # of upcoming games, from the next day of play
PAIRS_AT_ONCE = 20_000


def day_and_season(store: Store, as_of: datetime.date | None) -> tuple[datetime.date, int]:
    games = store.read(GAMES)
    played = games[games["played"]]
    if played.empty:
        raise TipoffError(f"The store has no played {store.league} games. Run: tipoff scrape --league {store.league}")
    day = pd.Timestamp(as_of) if as_of else played["date"].max()
    if day < played["date"].min():
        raise TipoffError(f"The first stored {store.league} game is on {played['date'].min().date()}, after {as_of}.")
    season = int(played.loc[played["date"] <= day, "season"].max())
    coming = games[games["season"] == games.loc[games["season"] > season, "season"].min()]
    finished = day > games.loc[games["season"] == season, "date"].max() + SUMMER
    if len(coming) and (finished or not as_of):
        season = int(coming["season"].iloc[0])
    if day > games["date"].max() + SUMMER:
        raise TipoffError(
            f"The stored {store.league} schedule ends on {games['date'].max().date()}, long before {as_of}. "
            "Scrape the newer games, or leave out --as-of."
        )
    return day.date(), season


def fitted(
    store: Store, earlier: list[PastSeason], timeline: Timeline, as_of: datetime.date, refit_days: int
) -> Forecaster:
    """The stored fit while it is younger than `refit_days` and saw nothing after `as_of`, else a new one."""
    settings = stored_settings(store)
    path = store.home / "cache" / store.league / "model.npz"
    made_from = cache.fingerprint(settings, timeline.season.year, earlier[-1].fingerprint if earlier else None)
    stored = cache.load(path, made_from)
    if stored and 0 <= as_of.toordinal() - stored.pop("fitted")["day"] < refit_days:
        return Forecaster(**stored)
    model = fit(training_games([*(past.played for past in earlier), timeline.played()]), settings)
    parts = {name: getattr(model, name) for name in ("margin", "total", "network", "constants")}
    cache.save(path, made_from, parts | {"fitted": {"day": np.array(as_of.toordinal())}})
    return model


def every_pair(timeline: Timeline, model: Forecaster) -> Pairs:
    first, second = np.triu_indices(len(timeline.season.teams), 1)
    columns = []
    for start in range(0, len(first), PAIRS_AT_ONCE):
        some = slice(start, start + PAIRS_AT_ONCE)
        pairs = Pairings.unscheduled(timeline.teams_at(-1, first[some]), timeline.teams_at(-1, second[some]))
        columns.append([model.neutral_margin(pairs), model.usual_total(pairs), model.margin_sd(pairs)])
    margin, total, margin_sd = np.hstack(columns)
    return Pairs(margin.round(2).tolist(), total.round(1).tolist(), margin_sd.round(1).tolist())


def home_total(timeline: Timeline, model: Forecaster) -> float:
    teams = timeline.teams_at(-1, np.arange(len(timeline.season.teams)))
    at_home, neutral = (model.usual_total(Pairings.unscheduled(teams, teams, site)).mean() for site in (1, 0))
    return round(float(at_home - neutral), 1)


def upcoming_games(store: Store, timeline: Timeline, model: Forecaster, as_of: datetime.date) -> list[Game]:
    season = timeline.season
    known = known_games(season.league, store.read(GAMES, [season.year]), as_of)
    known = with_positions(known[known["date"] < known["date"].min() + HORIZON], season.teams)
    games = pd.concat([season.games, known], ignore_index=True)
    pairs = timeline.pairings(games, np.full(len(games), -1))
    margin_shift, total_shift = model.schedule_shifts(pairs.take(np.isin(pairs.game["id"], known["game_id"])))
    known = known[(known["home"] >= 0) & (known["away"] >= 0)]
    lines = store.read(LINES, [season.year]).set_index("game_id")[list(Line.__struct_fields__)]
    market = {
        game_id: Line(**{str(name): value for name, value in line.items() if not np.isnan(value)})
        for game_id, line in lines[lines.index.isin(known["game_id"])].to_dict("index").items()
    }
    expected = expected_lines(store, known, as_of)
    return [
        Game(
            id=game["game_id"],
            date=game["date"].date(),
            home_id=game["home_id"],
            away_id=game["away_id"],
            neutral=game["neutral"],
            margin_shift=round(float(margin), 2),
            total_shift=round(float(total), 1),
            market=market.get(game["game_id"]),
            expected_line=None if game["game_id"] in market else expected.get(game["game_id"]),
        )
        for game, margin, total in zip(known.to_dict("records"), margin_shift, total_shift, strict=True)
    ]


def publish(store: Store, as_of: datetime.date | None = None, refit_days: int = 0) -> Dictionary:
    """Write the league's dictionary under the store's home, and enter its upcoming games in the ledger."""
    with store.locked():
        as_of, year = day_and_season(store, as_of)
        season = read_season(store, year, as_of)
        if len(season.teams) < 2:
            raise TipoffError(f"The stored {year} schedule names too few {season.league.name} teams to forecast.")
        settings = stored_settings(store)
        earlier = History(store, settings).before(year)
        timeline = replay(season, earlier[-1].closing if earlier else {}, settings)
        model = fitted(store, earlier, timeline, as_of, refit_days)
        teams = team_profiles(timeline, model, store.read(TEAMS, [year]))
        dictionary = Dictionary(
            format=FORMAT,
            league=store.league,
            season=year,
            as_of=as_of,
            teams=teams,
            pairs=every_pair(timeline, model),
            total_sd=round(float(model.constants["total_sd"]), 1),
            venue=Venue(
                home_edge=round(float(np.mean([team.home_edge for team in teams])), 2),
                home_total=home_total(timeline, model),
            ),
            games=upcoming_games(store, timeline, model, as_of),
            field=None,
            record=track_record(store, as_of, year),
        )
        dictionary = replace(dictionary, field=choose_field(store, Forecast(dictionary)))
        record_forecasts(store, Forecast(dictionary))
        write_published(published_path(store.home, store.league), dictionary)
        return dictionary
