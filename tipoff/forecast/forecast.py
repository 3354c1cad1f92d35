"""A league's published forecast, ready to answer questions."""

import datetime
from collections.abc import Iterable, Sequence
from functools import cached_property

from tipoff.errors import TipoffError
from tipoff.forecast.format import Dictionary, Game, Team
from tipoff.forecast.matchup import Matchup, Site
from tipoff.forecast.players import Player
from tipoff.leagues import find_league
from tipoff.names import PlayerNames, TeamNames

Absences = Sequence[tuple[Team, Player]]


class Forecast:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.league = find_league(dictionary.league)
        self.season = dictionary.season
        self.as_of = dictionary.as_of
        self.teams = dictionary.teams
        self._positions = {team.id: position for position, team in enumerate(self.teams)}
        self._games = {(game.date, game.home_id, game.away_id): game for game in dictionary.games}

    @cached_property
    def names(self) -> TeamNames:
        return TeamNames(self.teams)

    def team(self, team: str | int | Team) -> Team:
        """The team with this id or name. An unknown or ambiguous one raises with suggestions."""
        if isinstance(team, Team):
            return team
        position = self._positions.get(team) if isinstance(team, int) else None
        return self.teams[self._positions[self.names.resolve(team)] if position is None else position]

    def absences(self, players: Iterable[str | int], among: Iterable[Team] | None = None) -> Absences:
        """The named players with their teams, each once, looked up in the rotations of `among` or of every team."""
        players = [players] if isinstance(players, str | int) else list(players)
        if not players:
            return []
        names = PlayerNames((team, team.rotation) for team in (self.teams if among is None else among))
        return list({(team.id, player.id): (team, player) for team, player in map(names.resolve, players)}.values())

    def matchup(
        self,
        a: str | int | Team,
        b: str | int | Team,
        site: Site = "neutral",
        without: Iterable[str | int] = (),
        date: datetime.date | None = None,
    ) -> Matchup:
        """Forecast `a` against `b`. With `date`, it is their scheduled game that day: its floor, rest and travel."""
        a, b = self.team(a), self.team(b)
        return self.matchup_without(a, b, site, self.absences(without, (a, b)) if without else (), date)

    def game_matchup(self, game: Game) -> Matchup:
        return self.matchup(game.home_id, game.away_id, date=game.date)

    def matchup_without(
        self, a: Team, b: Team, site: Site, absences: Absences, date: datetime.date | None = None
    ) -> Matchup:
        """`matchup` for teams and absences already looked up. Other teams' absences are passed over."""
        if a is b:
            raise TipoffError(f"{a.name} cannot play itself. Choose two different teams.")
        if site not in ("neutral", "a", "b"):
            raise TipoffError(f"The site must be neutral, a or b, not {site!r}.")
        schedule = total_shift = 0.0
        if date:
            site, schedule, total_shift = self._scheduled(a, b, date)
        first, second = self._positions[a.id], self._positions[b.id]
        low, high, sign = (first, second, 1) if first < second else (second, first, -1)
        pair = low * (2 * len(self.teams) - low - 3) // 2 + high - 1
        pairs = self.dictionary.pairs
        home_court = a.home_edge if site == "a" else -b.home_edge if site == "b" else 0.0
        total = pairs.total[pair] + total_shift + (0.0 if site == "neutral" else self.dictionary.venue.home_total)
        out = [(team, player) for team, player in absences if team is a or team is b]
        lost = 0.0
        for team, player in out:
            lost += player.chance * (-player.worth if team is a else player.worth)
            total -= player.chance * player.total_worth
        return Matchup(
            a,
            b,
            site,
            self.as_of,
            sign * pairs.margin[pair] + home_court + lost + schedule,
            total,
            pairs.margin_sd[pair],
            self.dictionary.total_sd,
            home_court,
            lost,
            schedule,
            tuple(player for _, player in out),
        )

    def _scheduled(self, a: Team, b: Team, date: datetime.date) -> tuple[Site, float, float]:
        if game := self._games.get((date, a.id, b.id)):
            return "neutral" if game.neutral else "a", game.margin_shift, game.total_shift
        if game := self._games.get((date, b.id, a.id)):
            return "neutral" if game.neutral else "b", -game.margin_shift, game.total_shift
        raise TipoffError(f"This forecast has no upcoming game between {a.name} and {b.name} on {date}.")
