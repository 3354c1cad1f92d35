"""A league's published forecast, ready to answer questions."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from tipoff.errors import TipoffError
from tipoff.forecast import lineups
from tipoff.forecast.careers import Career
from tipoff.forecast.format import Dictionary, Game, Team
from tipoff.forecast.matchup import Matchup, Site
from tipoff.forecast.players import Player
from tipoff.forecast.remembered import per_forecast
from tipoff.leagues import find_league, selection_sunday
from tipoff.names import PlayerNames, TeamNames
from tipoff.names.players import PlayerSearch

Absences = Sequence[tuple[Team, Player]]
MOST_MARKED = 100  # players named in one question
DAYS_A_GAME = 3.5


def marked(players: Iterable[str | int]) -> list[str | int]:
    names: list[str | int] = [players] if isinstance(players, str | int) else list(dict.fromkeys(players))
    if len(names) > MOST_MARKED:
        raise TipoffError(f"At most {MOST_MARKED} players can be marked at once.")
    return names


class Forecast:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.league = find_league(dictionary.league)
        self.season = dictionary.season
        self.as_of = dictionary.as_of
        self.teams = dictionary.teams
        self._positions = {team.id: position for position, team in enumerate(self.teams)}
        self._games = {(game.date, game.home_id, game.away_id): game for game in dictionary.games}
        self._games_of: dict[int, list[Game]] = defaultdict(list)
        for game in dictionary.games:
            self._games_of[game.home_id].append(game)
            self._games_of[game.away_id].append(game)
        self._unmarked_shifts: dict[tuple[int, int | None], tuple[float, float]] = {}

    @cached_property
    def names(self) -> TeamNames:
        return TeamNames(sorted(self.teams, key=lambda team: team.rank))

    def team(self, team: str | int | Team) -> Team:
        """The team with this id or name. An unknown or ambiguous one raises with suggestions."""
        if isinstance(team, Team):
            return team
        position = self._positions.get(team) if isinstance(team, int) else None
        return self.teams[self._positions[self.names.resolve(team)] if position is None else position]

    @cached_property
    def careers(self) -> list[Career]:
        """Every player who has played, the most valuable first."""
        return self.dictionary.players.players if self.dictionary.players else []

    @cached_property
    def player_ranks(self) -> dict[int, int]:
        return {career.id: rank for rank, career in enumerate(self.careers, 1)}

    @cached_property
    def _player_search(self) -> PlayerSearch:
        return PlayerSearch(career.name for career in self.careers)

    def find_players(self, text: str, limit: int | None = 8) -> list[tuple[Team, Career]]:
        """Those whose names have words that begin as these do: whole words first, then the most valuable."""
        found = [self.careers[position] for position in self._player_search.find(text)[:limit]]
        return [(self.team(career.stints[0].team_id), career) for career in found]

    def has_page(self, player_id: int) -> bool:
        return player_id in self.player_ranks

    def absences(self, players: Iterable[str | int], among: Iterable[Team] | None = None) -> Absences:
        """The named players with their teams, each once, looked up in the rotations of `among` or of every team."""
        if not (names := marked(players)):
            return []
        found = map(self._rotation_names(among).resolve, names)
        return list({(team.id, player.id): (team, player) for team, player in found}.values())

    def not_in_rotation(self, names: Iterable[str], among: Iterable[Team]) -> dict[str, str]:
        """The names that `absences` would refuse, each with why. A link may name players who have since left."""
        return self._rotation_names(among).refusals(names)

    def _rotation_names(self, among: Iterable[Team] | None) -> PlayerNames[Team, Player]:
        ids = tuple(team.id for team in (self.teams if among is None else among))
        return self._names_of(ids) if len(ids) <= 2 else self._field_names(tuple(sorted(ids)))

    def _names_of(self, team_ids: Iterable[int]) -> PlayerNames[Team, Player]:
        return PlayerNames((team, team.rotation) for team in map(self.team, team_ids))

    _field_names = per_forecast(_names_of)  # pairs are too many to remember, and quick to index

    @cached_property
    def replacement_costs(self) -> dict[int, float]:
        costs = lineups.replacement_costs([team.rating - team.lineup for team in self.teams])
        return dict(zip(self._positions, costs, strict=True))

    def lineup_shift(
        self, team: Team, absences: Absences = (), playing: Absences = (), bracket_round: int | None = None
    ) -> tuple[float, float]:
        """What the team's margin and its games' totals gain with these players out and those in.

        By a `bracket_round` (0 is the first full one), others who have been missing are likelier to be back.
        """
        out = {player.id for their, player in absences if their is team}
        back = {player.id for their, player in playing if their is team}
        if both := out & back:
            name = next(player.name for player in team.rotation if player.id in both)
            raise TipoffError(f"{name} is marked both out and playing.")
        if not (out or back) and (known := self._unmarked_shifts.get((team.id, bracket_round))):
            return known
        games_ahead = self._games_before(team, bracket_round)
        shift = lineups.shift(team.rotation, self.replacement_costs[team.id], out, back, games_ahead)
        return shift if out or back else self._unmarked_shifts.setdefault((team.id, bracket_round), shift)

    def _games_before(self, team: Team, bracket_round: int | None) -> float:
        """About how many games the team plays before that round. A user's own chances stand as they were given."""
        if bracket_round is None or self.dictionary.chances_from:
            return 0
        sunday = selection_sunday(self.season)
        played = sum(result.date > sunday for result in team.results[-7:])
        return max(0, (sunday - self.as_of).days / DAYS_A_GAME) + max(0, bracket_round - played)

    def matchup(
        self,
        a: str | int | Team,
        b: str | int | Team,
        site: Site = "neutral",
        without: Iterable[str | int] = (),
        date: datetime.date | None = None,
        playing: Iterable[str | int] = (),
    ) -> Matchup:
        """Forecast `a` against `b`, with the players of `without` out and those of `playing` in.

        With `date`, it is their scheduled game that day: its floor, rest and travel.
        """
        a, b = self.team(a), self.team(b)
        out = self.absences(without, (a, b)) if without else ()
        return self.matchup_without(a, b, site, out, date, self.absences(playing, (a, b)) if playing else ())

    def game_matchup(self, game: Game) -> Matchup:
        return self.matchup(game.home_id, game.away_id, date=game.date)

    def matchup_without(
        self,
        a: Team,
        b: Team,
        site: Site,
        absences: Absences,
        date: datetime.date | None = None,
        playing: Absences = (),
        bracket_round: int | None = None,
    ) -> Matchup:
        """`matchup` for teams and players already looked up. Other teams' players are passed over."""
        if a is b:
            raise TipoffError(f"{a.name} cannot play itself. Choose two different teams.")
        if site not in ("neutral", "a", "b"):
            raise TipoffError(f"The site must be neutral, a or b, not {site!r}.")
        schedule = total_shift = postseason = 0.0
        if date:
            site, schedule, total_shift, postseason = self._scheduled(a, b, date)
        first, second = self._positions[a.id], self._positions[b.id]
        low, high, sign = (first, second, 1) if first < second else (second, first, -1)
        pair = low * (2 * len(self.teams) - low - 3) // 2 + high - 1
        pairs = self.dictionary.pairs
        home_court = a.home_edge if site == "a" else -b.home_edge if site == "b" else 0.0
        total = pairs.total[pair] + total_shift + (0.0 if site == "neutral" else self.dictionary.venue.home_total)
        lost = 0.0
        if absences or playing or bracket_round is not None:
            a_margin, a_total = self.lineup_shift(a, absences, playing, bracket_round)
            b_margin, b_total = self.lineup_shift(b, absences, playing, bracket_round)
            lost, total = a_margin - b_margin, total + a_total + b_total
        return Matchup(
            a,
            b,
            site,
            self.dictionary,
            sign * pairs.margin[pair] + home_court + lost + schedule,
            total,
            pairs.margin_sd[pair],
            self.dictionary.total_sd,
            home_court,
            lost,
            schedule,
            tuple(player for team, player in absences if team is a or team is b) if absences else (),
            tuple(player for team, player in playing if team is a or team is b) if playing else (),
            postseason,
            self._games_of[a.id],
        )

    def _scheduled(self, a: Team, b: Team, date: datetime.date) -> tuple[Site, float, float, float]:
        if game := self._games.get((date, a.id, b.id)):
            return "neutral" if game.neutral else "a", game.margin_shift, game.total_shift, game.postseason_shift
        if game := self._games.get((date, b.id, a.id)):
            return "neutral" if game.neutral else "b", -game.margin_shift, game.total_shift, -game.postseason_shift
        raise TipoffError(f"This forecast has no upcoming game between {a.name} and {b.name} on {date}.")
