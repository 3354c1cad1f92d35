"""One game's forecast: the single source of every number shown for it."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from tipoff.forecast.format import Dictionary, Game, Team
from tipoff.forecast.margins import total_chances
from tipoff.forecast.markets import Bet, Offer, fair_moneyline
from tipoff.forecast.players import Player
from tipoff.forecast.pricing import price_offer

Site = Literal["neutral", "a", "b"]
PART_LABELS = {
    "offence": "Offense",
    "defence": "Defense",
    "home_court": "Home court",
    "who_is_playing": "Who is playing",
    "rest_and_travel": "Rest and travel",
    "postseason": "Postseason",
    "market": "Earlier lines",
    "other": "The rest",
}


class TeamLabel(Struct, frozen=True, gc=False):
    id: int
    name: str
    mascot: str
    abbreviation: str


class Absent(Struct, frozen=True, gc=False):
    id: int
    name: str
    worth: float


class Meeting(Struct, frozen=True, gc=False):
    """A game that the two teams have coming."""

    id: int
    date: datetime.date
    site: Site


class MatchupReport(Struct, frozen=True, gc=False):
    """A matchup as JSON. Margins are team `a`'s score minus team `b`'s."""

    a: TeamLabel
    b: TeamLabel
    site: Site
    as_of: datetime.date
    margin: float
    total: float
    margin_sd: float
    total_sd: float
    p_a: float
    p_b: float
    score_a: int
    score_b: int
    moneyline_a: int
    moneyline_b: int
    parts: dict[str, float]
    without: list[Absent]
    bets: list[Bet]
    playing: list[Absent]
    model: str  # default, or market if the forecast has also learned from betting lines


@dataclass(slots=True, repr=False)
class Matchup:
    """Margins are team `a`'s score minus team `b`'s."""

    a: Team
    b: Team
    site: Site
    dictionary: Dictionary
    margin: float
    total: float
    margin_sd: float
    total_sd: float
    home_court: float = 0.0
    absences: float = 0.0
    schedule: float = 0.0
    without: tuple[Player, ...] = ()
    playing: tuple[Player, ...] = ()
    postseason: float = 0.0  # the part of `schedule` that is owed to the occasion
    games_of_a: Sequence[Game] = ()  # those to come

    @property
    def as_of(self) -> datetime.date:
        return self.dictionary.as_of

    @property
    def meetings(self) -> list[Meeting]:
        """The games that these teams have coming, the soonest first."""
        hosts: dict[tuple[int, int], Site] = {(self.a.id, self.b.id): "a", (self.b.id, self.a.id): "b"}
        games = [(game, host) for game in self.games_of_a if (host := hosts.get((game.home_id, game.away_id)))]
        found = [Meeting(game.id, game.date, "neutral" if game.neutral else host) for game, host in games]
        return sorted(found, key=lambda meeting: meeting.date)

    def floor(self, site: Site | None = None) -> str:
        """Where the game is, in words."""
        return {"neutral": "on a neutral floor", "a": f"at {self.a.name}", "b": f"at {self.b.name}"}[site or self.site]

    @property
    def p_a(self) -> float:
        return self.dictionary.shape.win_chance(self.margin, self.margin_sd)

    @property
    def p_b(self) -> float:
        return self.dictionary.shape.win_chance(-self.margin, self.margin_sd)

    @property
    def favorite(self) -> Team:
        """The likelier winner. A dead heat goes to the better rank, whichever way round the teams are given."""
        if self.margin:
            return self.a if self.margin > 0 else self.b
        return min(self.a, self.b, key=lambda team: (team.rank, team.id))

    @property
    def scores(self) -> tuple[int, int]:
        """Whole-number scores for `a` and `b`, which the favorite wins."""
        gap = round(abs(self.margin)) or 1
        winner = round((self.total + gap) / 2)
        return (winner, winner - gap) if self.favorite is self.a else (winner - gap, winner)

    @property
    def score_a(self) -> int:
        return self.scores[0]

    @property
    def score_b(self) -> int:
        return self.scores[1]

    @property
    def moneylines(self) -> tuple[int, int]:
        """Fair American odds for `a` and `b`."""
        underdog = fair_moneyline(self.p_b if self.margin > 0 else self.p_a)
        favorite = -underdog if underdog > 100 else underdog  # even money is written +100
        return (favorite, underdog) if self.margin > 0 else (underdog, favorite)

    @property
    def parts(self) -> dict[str, float]:
        """The margin in parts that sum to it."""
        hundreds_of_possessions = (self.a.pace + self.b.pace) / 200
        named = {
            "offence": (self.a.offence - self.b.offence) * hundreds_of_possessions,
            "defence": (self.b.defence - self.a.defence) * hundreds_of_possessions,
            "home_court": self.home_court,
            "who_is_playing": self.a.lineup - self.b.lineup + self.absences,
            "rest_and_travel": self.schedule - self.postseason,
        }
        if self.postseason:
            named["postseason"] = self.postseason
        if self.dictionary.model == "market":
            named["market"] = self.a.market - self.b.market
        return {**named, "other": self.margin - sum(named.values())}

    def cover(self, spread: float) -> tuple[float, float, float]:
        """The forecast's own chances that `a` covers a spread (negative when favored), of a push, and that `b` does."""
        return self.dictionary.shape.spread_chances(self.margin, self.margin_sd, spread)

    def over(self, total: float) -> tuple[float, float, float]:
        """The forecast's own chances of the over, of a push and of the under."""
        return total_chances(self.total, self.total_sd, total)

    def bets(self, offer: Offer) -> list[Bet]:
        """Each side of each line on offer. A line is evidence too, so the chances pool it with the forecast."""
        return price_offer(self, offer)

    def report(self, offer: Offer | None = None) -> MatchupReport:
        a, b = self.a, self.b
        return MatchupReport(
            TeamLabel(a.id, a.name, a.mascot, a.abbreviation),
            TeamLabel(b.id, b.name, b.mascot, b.abbreviation),
            self.site,
            self.as_of,
            self.margin,
            self.total,
            self.margin_sd,
            self.total_sd,
            self.p_a,
            self.p_b,
            *self.scores,
            *self.moneylines,
            self.parts,
            [Absent(player.id, player.name, player.worth) for player in self.without],
            self.bets(offer) if offer else [],
            [Absent(player.id, player.name, player.worth) for player in self.playing],
            self.dictionary.model,
        )

    def _repr_svg_(self) -> str:
        from tipoff.forecast.matchup_picture import matchup_svg  # only Jupyter asks for this

        return matchup_svg(self)

    def __repr__(self) -> str:
        return (
            f"<Matchup {self.a.name} {self.score_a}, {self.b.name} {self.score_b}: "
            f"margin={self.margin:.1f} total={self.total:.1f} p_a={self.p_a:.3f}>"
        )
