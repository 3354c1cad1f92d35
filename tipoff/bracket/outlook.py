"""The season outlook as every interface gives it: the simulation's chances, until a real field takes their place."""

import datetime
from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from tipoff.bracket.notes import field_notes
from tipoff.bracket.odds import round_odds
from tipoff.bracket.stages import STAGE_NAMES
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.field import SEEDS, field_size
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.season import PLAYOFF_TEAMS, Chances, Outlook, Resume, TeamOutlook
from tipoff.formatting import BLANK, percent

NBA_STAGES = ("Second round", "Conference finals", "Finals", "Champion")
LOCK = 0.99
BUBBLE_GROUP = 4


class NoOutlookError(TipoffError):
    pass


class TeamSeason(Struct, kw_only=True):
    id: int
    name: str
    conference: str
    record: Annotated[tuple[int, int], Meta(description="Wins and losses so far.")]
    wins: Annotated[float, Meta(description="Projected: the games so far and the rest of the regular season.")]
    losses: float
    wins_range: Annotated[tuple[int, int], Meta(description="Four seasons in five end within these.")]
    wins_sd: float
    conference_record: tuple[int, int]
    conference_wins: float
    conference_losses: float
    conference_wins_range: tuple[int, int]
    place: Annotated[float | None, Meta(description="The mean final place in the conference.")]
    p_conference: Annotated[float, Meta(description="Of the regular-season title, with a tie split evenly.")]
    p_conference_share: Annotated[float, Meta(description="Of winning or sharing it.")]
    p_automatic: Annotated[float, Meta(description="Of the automatic bid; in the NBA, of skipping the play-in.")]
    p_bid: Annotated[float, Meta(description="Of any bid; in the NBA, of the playoffs.")]
    p_play_in: Annotated[float, Meta(description="Of the NBA's play-in.")]
    seed: Annotated[int | None, Meta(description="The median seed, given a bid.")]
    seeds: Annotated[list[float], Meta(description="The chance of each seed from 1. They add up to p_bid.")]
    odds: Annotated[list[float], Meta(description="Of winning each round: six from the 64 on, four in the NBA.")]
    eligible: bool
    guessed: Annotated[bool, Meta(description="It stands in a slot of the real field that is not yet settled.")]
    resume: Resume | None

    @property
    def finished(self) -> bool:
        """With its regular season, so that a title or an automatic bid in every simulation has been won."""
        return not self.wins_sd

    @property
    def qualified(self) -> bool:
        return self.finished and self.p_automatic == 1


class TeamSeasonDetail(TeamSeason, kw_only=True):
    win_totals: Annotated[dict[int, float], Meta(description="The chance of each final number of wins.")]
    places: Annotated[dict[int, float], Meta(description="The chance of each final place in the conference.")]
    bid_history: Annotated[list[tuple[datetime.date, float]], Meta(description="p_bid by earlier days' ratings.")]


class Bubble(Struct):
    """Team ids, the strongest claim first."""

    locks: list[int]
    last_in: list[int]
    first_out: list[int]
    next_out: list[int]


class SeasonReport(Struct):
    league: str
    season: int
    as_of: datetime.date
    simulations: int
    selected: Annotated[bool, Meta(description="The field is set, so bids, seeds and odds are the bracket's.")]
    bubble: Annotated[Bubble | None, Meta(description="Until the field is set; not in the NBA.")]
    teams: Annotated[list[TeamSeason], Meta(description="The likeliest bid first.")]
    notes: Annotated[list[str], Meta(description="Whatever is still a guess in a real field.")]

    def chance(self, chance: float, can_be_sure: bool = False) -> str:
        """In words. Until the field is set, what every simulation agreed on is still no certainty."""
        if not chance:
            return BLANK
        return percent(chance if self.selected or can_be_sure else min(chance, 1 - 1 / self.simulations))


def projected_record(wins: float, losses: float) -> str:
    """In whole games that add up to the schedule."""
    return f"{round(wins)}–{round(wins + losses) - round(wins)}"


def span(likely: tuple[int, int]) -> str:
    return " to ".join(map(str, dict.fromkeys(likely)))


def season_notes(forecast: Forecast) -> list[str]:
    """Whatever is still a guess in a real field."""
    field = forecast.dictionary.field
    return field_notes(build_tree(forecast)) if field and field.source != "projected" else []


def narrowed(report: SeasonReport, team_ids: set[int] | None) -> SeasonReport:
    return structs.replace(report, teams=[row for row in report.teams if team_ids is None or row.id in team_ids])


def stages(forecast: Forecast) -> tuple[str, ...]:
    """Where the winners of each round in `odds` get to."""
    return STAGE_NAMES if forecast.league.college else NBA_STAGES


def held_outlook(forecast: Forecast) -> Outlook:
    if forecast.dictionary.outlook is None:
        raise NoOutlookError(
            f"This {forecast.league.code} forecast has no season outlook. "
            f"Make a new one with: tipoff update --league {forecast.league.code}"
        )
    return forecast.dictionary.outlook


def season_report(forecast: Forecast) -> SeasonReport:
    outlook, field = held_outlook(forecast), forecast.dictionary.field
    real_field = field is not None and field.source != "projected"
    chances = _in_real_field(forecast, outlook) if real_field else outlook.teams
    most_seeds = SEEDS if forecast.league.college else PLAYOFF_TEAMS
    guessed = {one.team_id for one in field.entrants if one.guessed} if field else set()
    rows = [_row(team, one, most_seeds, team.id in guessed) for team, one in zip(forecast.teams, chances, strict=True)]
    rank = {team.id: team.rank for team in forecast.teams}
    # Among near certainties the seed says more than the last simulation does.
    rows.sort(key=lambda row: (-min(row.p_bid, LOCK), row.seed if row.p_bid >= LOCK else 0, rank[row.id]))
    selected = real_field or all(row.p_bid in (0, 1) for row in rows)
    bubble = None if selected else _bubble(forecast, outlook, rows)
    notes = season_notes(forecast)
    return SeasonReport(
        forecast.league.code, forecast.season, forecast.as_of, outlook.simulations, selected, bubble, rows, notes
    )


def detailed(forecast: Forecast, rows: Iterable[TeamSeason]) -> list[TeamSeasonDetail]:
    outlook = held_outlook(forecast)
    by_id = {team.id: team for team in outlook.teams}
    return [
        TeamSeasonDetail(
            **structs.asdict(row),
            win_totals=by_id[row.id].win_totals.by_value(),
            places=by_id[row.id].places.by_value(),
            bid_history=list(zip(outlook.history_days, by_id[row.id].bid_history, strict=True)),
        )
        for row in rows
    ]


def season_rows(forecast: Forecast) -> list[dict[str, Any]]:
    """One flat row a team, for a CSV file or a DataFrame."""
    return flat_rows(forecast, season_report(forecast).teams)


def flat_rows(forecast: Forecast, teams: Iterable[TeamSeason]) -> list[dict[str, Any]]:
    rounds = [f"p_{name.lower().replace(' ', '_')}" for name in stages(forecast)]

    def flat(team: TeamSeason) -> dict[str, Any]:
        row: dict[str, Any] = {}
        for name, value in structs.asdict(team).items():
            if name.endswith("record"):
                row |= {
                    name.replace("record", f"{part}_so_far"): n
                    for part, n in zip(("wins", "losses"), value, strict=True)
                }
            elif name.endswith("range"):
                row |= {name.replace("range", end): n for end, n in zip(("low", "high"), value, strict=True)}
            elif name not in ("seeds", "odds", "resume"):
                row[name] = value
        row |= zip(rounds, team.odds, strict=True)
        if forecast.league.college:
            resume = team.resume or Resume(0.0, len(forecast.teams), [(0, 0)] * 4)
            row |= {
                "wins_above_bubble": resume.wins_above_bubble,
                "strength_of_record": team.resume and resume.strength_of_record,
            }
            for number, (wins, losses) in enumerate(resume.quadrants, 1):
                row |= {f"quadrant_{number}_wins": wins, f"quadrant_{number}_losses": losses}
        return row | {f"p_seed_{seed}": chance for seed, chance in enumerate(team.seeds, 1)}

    return list(map(flat, teams))


def _row(team: Team, one: TeamOutlook, most_seeds: int, guessed: bool) -> TeamSeason:
    seeds = one.seeds
    return TeamSeason(
        id=team.id,
        name=team.name,
        conference=team.conference,
        record=one.record,
        wins=one.wins,
        losses=one.losses,
        wins_range=one.wins_range,
        wins_sd=one.wins_sd,
        conference_record=one.conference_record,
        conference_wins=one.conference_wins,
        conference_losses=one.conference_losses,
        conference_wins_range=one.conference_wins_range,
        place=round(one.places.mean, 2) if one.places.chances else None,
        p_conference=one.p_conference,
        p_conference_share=one.p_conference_share,
        p_automatic=one.p_automatic,
        p_bid=one.p_bid,
        p_play_in=one.p_play_in,
        seed=seeds.quantile(0.5) if seeds.chances else None,
        seeds=([0.0] * (seeds.first - 1) + seeds.chances + [0.0] * most_seeds)[:most_seeds],
        odds=one.odds,
        eligible=one.eligible,
        guessed=guessed,
        resume=one.resume,
    )


def _in_real_field(forecast: Forecast, outlook: Outlook) -> list[TeamOutlook]:
    tree = build_tree(forecast)
    odds = round_odds(tree).tolist()
    # A conference's automatic bid went to one of its teams in the field, whatever the stored results lack.
    automatic: dict[int | None, float] = {}
    for team, one in zip(forecast.teams, outlook.teams, strict=True):
        automatic[team.conference_id] = automatic.get(team.conference_id, 0) + one.p_automatic * (
            team.id in tree.positions
        )

    def settled(team: Team, one: TeamOutlook) -> TeamOutlook:
        if (number := tree.positions.get(team.id)) is None:
            return structs.replace(one, p_automatic=0.0, p_bid=0.0, seeds=Chances(1, []), odds=[0.0] * len(one.odds))
        return structs.replace(
            one,
            p_automatic=one.p_automatic and round(one.p_automatic / automatic[team.conference_id], 4),
            p_bid=1.0,
            seeds=Chances(tree.entrants[number].seed, [1.0]),
            odds=([1.0] * len(one.odds) + odds[number])[-len(one.odds) :],
        )

    return list(map(settled, forecast.teams, outlook.teams))


def _bubble(forecast: Forecast, outlook: Outlook, rows: list[TeamSeason]) -> Bubble | None:
    if (projection := outlook.projection) is None:
        return None
    at_large = [team for team in projection.selection if team not in projection.champions]
    cut = field_size(forecast.league.code, forecast.season) - len(projection.champions)
    groups = (at_large[cut + step * BUBBLE_GROUP :][:BUBBLE_GROUP] for step in (-1, 0, 1))
    return Bubble([row.id for row in rows if row.p_bid >= LOCK], *groups)
