"""A bracket report arranged and worded for the page."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from urllib.parse import urlencode

from msgspec import Struct, json

from tipoff.bracket.board import BoardGame, Contender
from tipoff.bracket.named import reopened_heading
from tipoff.bracket.notes import guess_notes
from tipoff.bracket.report import BracketReport, TeamOdds, best_first
from tipoff.bracket.scoring import PRESETS
from tipoff.bracket.tree import ROUND_NAMES, Tree
from tipoff.charts.colors import team_tone
from tipoff.forecast.format import Team
from tipoff.forecast.missing import marks_in_words, missing_lately
from tipoff.forecast.players import Player
from tipoff.formatting import number, percent

ROUND_TITLES = ("Opening round", *ROUND_NAMES[:4], "Final Four")
TAB_TITLES = ("Opening", "1st", "2nd", "Sweet 16", "Elite 8", "Final 4")
REACHED = ("First round", "Second round", "Sweet 16", "Elite Eight", "Final Four", "Final", "Champion")
REACHED_SHORT = ("R64", "R32", "S16", "E8", "F4", "Final", "Title")
LEADERS = 6
MISSING_SHOWN = 6


class Path(Struct):
    """A team's chance of reaching each round and of the title, in words: given the picks, and before them."""

    name: str
    short: str
    seed: int
    detail: str
    tone: str
    ids: list[int]
    slot: int
    lost_in: int | None
    given: list[str]
    before: list[str]
    shares: list[float]


class Held(Struct):
    """The bracket as the page holds it. `picks` are pairs of a team's id and a round that it wins, `options` is the
    rest of the page's query, and `semifinals` is the pairing while that is a guess."""

    code: str
    picks: list[tuple[int, int]]
    options: str
    semifinals: str


@dataclass
class Round:
    number: int
    title: str
    tab: str
    regions: list[tuple[str | None, list[tuple[int, BoardGame]]]]  # each game with its place in the round
    games: int
    settled: int  # picked or played

    @property
    def has_open_sides(self) -> bool:
        return any("likeliest" in (game.top.state, game.bottom.state) for _, games in self.regions for _, game in games)


def reached(team: TeamOdds, given_picks: bool) -> list[float]:
    opening, odds = (team.opening_odds, team.odds) if given_picks else (team.forecast_opening_odds, team.forecast_odds)
    return [1.0 if opening is None else opening, *odds]


def chance(value: float, digits: int = 0) -> str:
    """Sums of chances miss certainty by rounding error, and must not read as "over 99%"."""
    return percent(1.0 if value > 1 - 1e-12 else value, digits)


@dataclass
class View:
    tree: Tree
    report: BracketReport
    odds: str
    link: str  # the code for the page's address; empty when there is nothing to hold

    presets = PRESETS
    reached_names = tuple(zip(REACHED, REACHED_SHORT, strict=True))
    column_titles = ROUND_NAMES[:4]
    chance = staticmethod(chance)

    @cached_property
    def teams(self) -> dict[int, Team]:
        return {team.id: team for team in self.tree.teams}

    @cached_property
    def entries(self) -> dict[int, TeamOdds]:
        return {team.id: team for team in self.report.teams}

    @cached_property
    def has_picks(self) -> bool:
        return bool(self.picked)

    @cached_property
    def picked(self) -> set[tuple[int, int]]:
        return {(game.pick, game.round) for game in self.report.games if game.pick is not None}

    @property
    def given_picks(self) -> bool:
        """Whether the table's odds take the picks as given. With every game picked, that would leave only ticks."""
        return self.odds == "picks" and self.report.score.open > 0

    @property
    def held(self) -> Held:
        semifinals = "-".join(self.report.regions[:2]) if self.report.semifinals_guessed else ""
        return Held(self.link, sorted(self.picked), self.query(picks=None), semifinals)

    @property
    def held_json(self) -> str:
        return json.encode(self.held).decode()

    @property
    def pairings(self) -> list[str]:
        """The regions that a visitor may put against the first."""
        settable = self.report.semifinals_guessed and not self.tree.field.regions_guessed
        return sorted(self.report.regions[1:]) if settable else []

    @property
    def notes(self) -> list[str]:
        return guess_notes(self.tree)

    @property
    def reopened_heading(self) -> str:
        return reopened_heading(self.report.reopened)

    def state(self, **changes: object) -> list[tuple[str, object]]:
        """The parameters that reopen this bracket, without those at their defaults."""
        state = {
            "picks": self.link or None,
            "scoring": None if self.report.scoring == "espn" else self.report.scoring,
            "odds": None if self.odds == "picks" else self.odds,
            **changes,
        }
        players = [(mark, player.id) for mark, _, player in self.marks if mark not in changes]
        return [(name, value) for name, value in state.items() if value is not None] + [*players]

    @cached_property
    def marks(self) -> list[tuple[str, Team, Player]]:
        """Each marked player, with the parameter that marks them."""
        by_mark = {"without": self.tree.absences, "playing": self.tree.playing}
        return [(mark, team, player) for mark, marked in by_mark.items() for team, player in marked]

    @property
    def marks_in_words(self) -> str:
        return marks_in_words(self.report.without, self.report.playing)

    def query(self, **changes: object) -> str:
        return urlencode(self.state(**changes))

    def address(self, path: str, **changes: object) -> str:
        return f"{path}?{self.query(**changes)}".removesuffix("?")

    @property
    def twin(self) -> str:
        return self.address(f"/api/v1/{self.report.league}/bracket", odds=None)

    @property
    def csv(self) -> str:
        picks = {} if self.given_picks else {"picks": None}
        return self.address(f"/api/v1/{self.report.league}/bracket.csv", odds=None, **picks)

    @cached_property
    def rounds(self) -> list[Round]:
        """The rounds as the phone pages through them: the final shares the semifinals' page."""
        rounds = []
        for round_, grouped in groupby(self.report.games, lambda game: min(game.round, len(ROUND_TITLES) - 1)):
            games = list(enumerate(grouped))
            regions = [(name, list(part)) for name, part in groupby(games, lambda placed: placed[1].region)]
            settled = sum(game.winner is not None or game.pick is not None for _, game in games)
            rounds.append(Round(round_, ROUND_TITLES[round_], TAB_TITLES[round_], regions, len(games), settled))
        return rounds

    @property
    def first_round(self) -> int:
        """The round to open at: the first full one with a game still to be played."""
        return next((game.round for game in self.report.games[:-1] if game.round and game.winner is None), 5)

    def name(self, side: Contender, kind: str = "short_name") -> str:
        return " / ".join(getattr(self.teams[team], kind) for team in side.ids)

    def matchup(self, game: BoardGame) -> tuple[str, str]:
        """The address of a game's matchup page, and its spread in words."""
        a, b = (max(side.ids, key=lambda id_: self.entries[id_].opening_odds or 0) for side in (game.top, game.bottom))
        query = f"a={a}&b={b}" + (f"&site={game.site}" if game.site != "neutral" else "")
        query += "".join(f"&{mark}={player.id}" for mark, team, player in self.marks if team.id in (a, b))
        address = f"/{self.report.league}/matchup?{query}"
        if game.margin is None or not round(game.margin, 1):
            return address, "Matchup" if game.margin is None else "Even"
        favorite, own_floor = (game.top, "a") if game.margin > 0 else (game.bottom, "b")
        floor = "" if game.site == "neutral" else " at home" if game.site == own_floor else " away"
        return (
            address,
            f"{self.name(favorite, 'abbreviation').replace(' / ', '/')} by {number(abs(game.margin))}{floor}",
        )

    @cached_property
    def champion(self) -> tuple[Team, str, str] | None:
        """The real champion, else the picked one, with its name (both of an undecided pair) and a word on which."""
        final, picked = self.report.games[-1], self.report.rounds[-1][0]
        if final.winner is not None:
            return self.teams[final.winner], self.teams[final.winner].name, "National champion"
        if picked is None:
            return None
        side = next((side for side in (final.top, final.bottom) if side.picked), None)
        return self.teams[picked], self.name(side, "name") if side else self.teams[picked].name, "Your champion"

    @cached_property
    def leaders(self) -> list[tuple[TeamOdds, float]]:
        """Once a champion is picked, odds given the picks would say nothing, so these leave the picks aside."""
        odds = [(team, reached(team, not self.champion)[-1]) for team in self.report.teams]
        return [leader for leader in sorted(odds, key=lambda leader: -leader[1])[:LEADERS] if leader[1] > 0]

    @property
    def rows(self) -> list[tuple[TeamOdds, list[float]]]:
        given = self.given_picks
        return [(team, reached(team, given)) for team in best_first(self.report.teams, given)]

    @cached_property
    def paths(self) -> dict[str, Path]:
        """By team id, and for an undecided opening-round pair by both ids."""
        holders = map(self.tree.slot_holders, range(len(self.tree.slot_teams)))
        groups = [[team] for team in range(len(self.tree.teams))] + [pair for pair in holders if len(pair) == 2]
        return {"-".join(str(self.tree.teams[team].id) for team in group): self._path(group) for group in groups}

    @property
    def paths_json(self) -> str:
        return json.encode(self.paths).decode()

    def _path(self, group: list[int]) -> Path:
        entries = [self.report.teams[team] for team in group]
        team, entry = self.tree.teams[group[0]], entries[0]
        given, before = (
            list(map(sum, zip(*(reached(entry, picks) for entry in entries), strict=True))) for picks in (True, False)
        )
        lost_in = self.tree.losses.get(group[0])
        return Path(
            name=" / ".join(self.tree.teams[team].short_name for team in group),
            short="/".join(self.tree.teams[team].abbreviation for team in group),
            seed=entry.seed,
            detail=f"{entry.seed} seed, {entry.region}" + (f" · {team.wins}–{team.losses}" if len(group) == 1 else ""),
            tone=team_tone(team) if len(group) == 1 else "ink",
            ids=[entry.id for entry in entries],
            slot=int(self.tree.slot[group[0]]),
            lost_in=None if lost_in is None else lost_in + 1,
            given=list(map(chance, given)),
            before=list(map(chance, before)),
            shares=[round(share, 2) for share in before],
        )

    @property
    def absent(self) -> list[tuple[Team, Player, str]]:
        """Those listed out or missing lately, then any others marked, each with the mark. A tick moves nobody."""
        missing = missing_lately(team for number, team in enumerate(self.tree.teams) if number not in self.tree.losses)
        shown = MISSING_SHOWN + sum(player.listed_out for _, player in missing)
        listed = {player.id: (team, player, "") for team, player in missing[:shown]}
        return list((listed | {player.id: (team, player, mark) for mark, team, player in self.marks}).values())

    @property
    def summary(self) -> str:
        score = self.report.score
        return f"{score.picked} picked, {score.open} to go. Expected score {number(score.expected)}."
