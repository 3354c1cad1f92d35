"""The season's games, day by day: forecasts for those to come, and results beside what was forecast."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from tipoff import clock
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Game, Line, Team
from tipoff.forecast.matchup import TeamLabel
from tipoff.forecast.record import Graded
from tipoff.leagues import selection_sunday

UPCOMING_DAYS = 7
RECENT_DAYS = 2
TO_THE_FINAL = datetime.timedelta(days=22)  # from Selection Sunday
COLUMNS = [
    "id", "date", "tip", "tv", "home_id", "home", "away_id", "away", "neutral", "margin", "total", "p_home",
    "market_home_spread", "market_total", "watch", "home_stakes", "away_stakes", "home_score", "away_score", "expected",
]  # fmt: skip


class Fixture(Struct, kw_only=True):
    id: int
    date: datetime.date
    home: TeamLabel
    away: TeamLabel
    neutral: bool


class UpcomingGame(Fixture, kw_only=True):
    tip: Annotated[datetime.datetime | None, Meta(description="The tip-off, once it is set.")]
    tv: str
    margin: Annotated[float, Meta(description="The home team's score minus the away team's.")]
    total: float
    p_home: float
    home_moneyline: Annotated[int, Meta(description="Fair American odds.")]
    away_moneyline: int
    market: Annotated[Line | None, Meta(description="The bookmakers' line, where known.")]
    expected_line: Annotated[Line | None, Meta(description="The line that Tipoff expects them to post (NBA).")]
    watch: Annotated[int, Meta(description="From 0 to 100: how good the teams are, and how close the game.")]
    home_stakes: Annotated[
        float | None, Meta(description="The chance of a bid (NBA: the playoffs) with a win, less that with a loss.")
    ]
    away_stakes: float | None


class RecentGame(Fixture, kw_only=True):
    home_score: int
    away_score: int
    margin: Annotated[float | None, Meta(description="As published before tip-off, if it was.")]
    total: float | None
    p_home: float | None
    expected: Annotated[float | None, Meta(description="The margin that the day before's ratings gave.")]
    market: Line | None


class Games(Struct):
    as_of: datetime.date
    season_over: Annotated[bool, Meta(description="If so, only a `date` lists `upcoming` games.")]
    days: Annotated[list[datetime.date], Meta(description="Every day that has games in this forecast.")]
    upcoming: Annotated[list[UpcomingGame], Meta(description="By day, and within a day the best to watch first.")]
    recent: Annotated[list[RecentGame], Meta(description="The latest day first, and within a day the best teams.")]

    def involving(self, teams: set[int] | None) -> "Games":
        """The games that any of these teams plays in. None stands for every team."""
        if teams is None:
            return self
        upcoming = [game for game in self.upcoming if game.home.id in teams or game.away.id in teams]
        recent = [game for game in self.recent if game.home.id in teams or game.away.id in teams]
        return structs.replace(self, upcoming=upcoming, recent=recent)


def season_over(forecast: Forecast) -> bool:
    """By the clock, however long before the season's end the forecast's data stops."""
    year = forecast.season
    end = selection_sunday(year) + TO_THE_FINAL if forecast.league.college else datetime.date(year, 6, 30)
    return clock.today() > max(end, forecast.as_of)


class Schedule:
    """A forecast's games, indexed. It has the games between rated teams."""

    def __init__(self, forecast: Forecast) -> None:
        dictionary = forecast.dictionary
        self.by_id: dict[int, Game | Graded] = {game.id: game for game in dictionary.games}
        self.by_id.update((game.id, game) for game in dictionary.record.recent)
        self.by_day: dict[datetime.date, list[Game | Graded]] = defaultdict(list)
        for game in self.by_id.values():
            self.by_day[game.date].append(game)
        self.days = sorted(self.by_day)
        self.ahead = sorted({game.date for game in dictionary.games})
        self.behind = sorted({game.date for game in dictionary.record.recent})

    @cached_property
    def of_team(self) -> dict[int, list[Game | Graded]]:
        """Each team's games, in order."""
        found = defaultdict(list)
        for game in self.on(self.days):
            found[game.home_id].append(game)
            found[game.away_id].append(game)
        return found

    def next_day(self) -> datetime.date | None:
        """Today if it has games to come, else the next day that does."""
        today = clock.today()
        return next((day for day in self.ahead if day >= today), None)

    def opening_day(self) -> datetime.date | None:
        """Today if it has games, else the next day that does, else the last day of results."""
        if (today := clock.today()) in self.by_day:
            return today
        return self.next_day() or next(reversed(self.behind or self.days), None)

    def around_as_of(self) -> list[datetime.date]:
        return sorted({*self.behind[-RECENT_DAYS:], *self.ahead[:UPCOMING_DAYS]})

    def on(self, days: Iterable[datetime.date], teams: set[int] | None = None) -> list[Game | Graded]:
        games = [game for day in days for game in self.by_day.get(day, ())]
        return games if teams is None else [game for game in games if game.home_id in teams or game.away_id in teams]


def label(team: Team) -> TeamLabel:
    return TeamLabel(team.id, team.name, team.mascot, team.abbreviation)


def watchability(home: Team, away: Team, p_home: float, teams: int) -> int:
    """The product of the share of the league that each team outranks, times a closeness that is 1 for a toss-up."""
    quality = (1 - (home.rank - 1) / teams) * (1 - (away.rank - 1) / teams)
    return round(100 * quality * 2 * math.sqrt(p_home * (1 - p_home)))


def upcoming_game(forecast: Forecast, game: Game) -> UpcomingGame:
    matchup = forecast.game_matchup(game)
    home, away, p_home = matchup.a, matchup.b, matchup.p_a
    home_moneyline, away_moneyline = matchup.moneylines
    outlook = forecast.dictionary.outlook
    stakes = outlook.stakes.get(game.id) if outlook else None
    return UpcomingGame(
        id=game.id,
        date=game.date,
        home=label(home),
        away=label(away),
        neutral=game.neutral,
        tip=game.tip,
        tv=game.tv,
        margin=matchup.margin,
        total=matchup.total,
        p_home=p_home,
        home_moneyline=home_moneyline,
        away_moneyline=away_moneyline,
        market=game.market,
        expected_line=game.expected_line,
        watch=watchability(home, away, p_home, len(forecast.teams)),
        home_stakes=round(stakes.home_with_win - stakes.home_with_loss, 3) if stakes else None,
        away_stakes=round(stakes.away_with_win - stakes.away_with_loss, 3) if stakes else None,
    )


def recent_game(forecast: Forecast, game: Graded) -> RecentGame:
    home, away = forecast.team(game.home_id), forecast.team(game.away_id)
    priced = game.home_spread is not None or game.market_total is not None
    return RecentGame(
        id=game.id,
        date=game.date,
        home=label(home),
        away=label(away),
        neutral=game.neutral,
        home_score=game.home_score,
        away_score=game.away_score,
        margin=game.margin,
        total=game.total,
        p_home=game.p_home,
        expected=next((r.expected for r in home.results if r.date == game.date and r.opponent_id == away.id), None),
        market=Line(home_spread=game.home_spread, total=game.market_total) if priced else None,
    )


def slate(forecast: Forecast, schedule: Schedule, days: Iterable[datetime.date], teams: set[int] | None) -> Games:
    """The games of those days, or with `teams` the ones that any of them plays in."""

    def billing(game: RecentGame) -> int:
        return forecast.team(game.home.id).rank + forecast.team(game.away.id).rank

    games = schedule.on(days, teams)
    upcoming = [upcoming_game(forecast, game) for game in games if isinstance(game, Game)]
    recent = [recent_game(forecast, game) for game in games if isinstance(game, Graded)]
    upcoming.sort(key=lambda game: (game.date, -game.watch, game.id))
    recent.sort(key=lambda game: (-game.date.toordinal(), billing(game), game.id))
    return Games(forecast.as_of, season_over(forecast), schedule.days, upcoming, recent)


def flat(game: UpcomingGame | RecentGame) -> dict[str, Any]:
    """A column that this kind of game lacks is None."""
    market = game.market or Line()
    return {name: getattr(game, name, None) for name in COLUMNS} | {
        "home_id": game.home.id,
        "home": game.home.name,
        "away_id": game.away.id,
        "away": game.away.name,
        "margin": game.margin and round(game.margin, 2),
        "total": game.total and round(game.total, 2),
        "p_home": game.p_home and round(game.p_home, 4),
        "market_home_spread": market.home_spread,
        "market_total": market.total,
    }


def flat_rows(games: Games) -> list[dict[str, Any]]:
    return sorted([*map(flat, games.recent), *map(flat, games.upcoming)], key=lambda row: row["date"])


def game_rows(forecast: Forecast) -> list[dict[str, Any]]:
    """The whole season as flat rows, in order of date, for a CSV file or a DataFrame."""
    schedule = Schedule(forecast)
    return flat_rows(slate(forecast, schedule, schedule.days, None))
