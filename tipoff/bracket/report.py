"""One request about the bracket and its answer, the same for the page, the API and the command line."""

import datetime
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from tipoff.bracket.board import BoardGame, board
from tipoff.bracket.fill import Method, fill
from tipoff.bracket.link import encode, read
from tipoff.bracket.named import Named, Reopened, paired_tree, place
from tipoff.bracket.notes import field_notes
from tipoff.bracket.odds import reach_odds
from tipoff.bracket.picks import Picks, advance, chances_given, winners_by_round, withdraw
from tipoff.bracket.scorecard import Scorecard, scorecard, tiebreaker
from tipoff.bracket.scoring import SCORING_HELP, parse_scoring
from tipoff.bracket.semifinals import read_pairing
from tipoff.bracket.stages import STAGE_HELP, split_stage
from tipoff.bracket.tree import OPENING, Tree, build_tree, with_regions
from tipoff.errors import TipoffError
from tipoff.forecast.field import Source
from tipoff.forecast.forecast import MOST_MARKED, Forecast
from tipoff.sheets import sheet_text

MOST_PICKS = 200
PICK_HELP = f"A team to advance: {STAGE_HELP} TEAM:0 wins its opening-round game; A/B advances an undecided pair."
SEMIFINALS_HELP = "Two regions that meet, as in East-South. It counts only while the pairing is a guess."
FILL_HELP = "Finish the bracket with favorites, for the most expected points, or by a random draw from the model."


class BracketQuery(Struct, kw_only=True):
    picks: Annotated[str, Meta(description="The code of a bracket to start from, as in a shared link.")] = ""
    pick: Annotated[list[str], Meta(max_length=MOST_PICKS, description=PICK_HELP)] = []
    unpick: Annotated[
        list[str], Meta(max_length=MOST_PICKS, description="TEAM:STAGE takes back the pick in that team's game.")
    ] = []
    fill: Annotated[Method | None, Meta(description=FILL_HELP)] = None
    draw: Annotated[int, Meta(ge=0, le=2**53, description="Which random draw `fill=random` makes.")] = 0
    scoring: Annotated[str, Meta(description=SCORING_HELP)] = "espn"
    without: Annotated[
        list[str], Meta(max_length=MOST_MARKED, description="A player who is out for the whole tournament.")
    ] = []
    playing: Annotated[
        list[str], Meta(max_length=MOST_MARKED, description="A doubtful or listed player who will play in all of it.")
    ] = []
    semifinals: Annotated[str, Meta(max_length=100, description=SEMIFINALS_HELP)] = ""


class TeamOdds(Struct, kw_only=True):
    """`odds` are the chances of winning rounds 1 to 6 given the picks; `forecast_odds` leave the picks aside."""

    id: int
    name: str
    region: str
    seed: int
    guessed: bool
    eliminated: bool
    opening_odds: float | None
    odds: list[float]
    forecast_opening_odds: float | None
    forecast_odds: list[float]


class PlayerOut(Struct):
    id: int
    name: str
    team_id: int
    worth: float


class BracketReport(Struct, kw_only=True):
    """`notes` say what about the field is projected or guessed. `picks` is the code for a link to this bracket, and
    `reopened` lists the given link's picks that this field does not allow. The first two `regions` meet."""

    league: str
    season: int
    as_of: datetime.date
    source: Source
    notes: list[str]
    regions: list[str]
    semifinals_guessed: bool
    without: list[PlayerOut]
    playing: list[PlayerOut]
    teams: list[TeamOdds]
    picks: str
    reopened: list[Reopened]
    rounds: list[list[int | None]]
    games: list[BoardGame]
    scoring: str
    score: Scorecard
    tiebreaker: int


def answer(forecast: Forecast, query: BracketQuery) -> tuple[Tree, BracketReport]:
    tree, picks, reopened = resolve(forecast, query)
    return tree, report(tree, picks, query.scoring, reopened)


def resolve(forecast: Forecast, query: BracketQuery) -> tuple[Tree, Picks, list[Reopened]]:
    """The tree and the picks that a request asks for, and those in its link that had to be reopened."""
    tree = build_tree(forecast, query.without, query.playing)
    scoring = parse_scoring(query.scoring)
    linked = read(tree, query.picks) if query.picks else Named(forecast.league.code, forecast.season, {})
    if query.semifinals and tree.field.semifinals_guessed:
        tree = with_regions(tree, read_pairing(tree.field, query.semifinals))
    else:
        tree = paired_tree(tree, [linked])
    picks, reopened = place(tree, linked)
    for text in query.unpick:
        picks = withdraw(tree, picks, *_team_and_round(tree, text))
    for text in query.pick:
        team, round_ = _team_and_round(tree, text)
        if "/" not in text and len(tree.slot_holders(int(tree.slot[team]))) == 2:
            picks = advance(tree, picks, team, OPENING)
        picks = advance(tree, picks, team, round_)
    if query.fill:
        picks = fill(tree, picks, query.fill, scoring, query.draw)
    return tree, picks, reopened


def report(tree: Tree, picks: Picks, scoring: str = "espn", reopened: Sequence[Reopened] = ()) -> BracketReport:
    reach = reach_odds(tree, chances_given(tree, picks))
    teams = []
    for number, (given, plain) in enumerate(zip(reach.tolist(), reach_odds(tree).tolist(), strict=True)):
        entrant = tree.entrants[number]
        opens = len(tree.slot_teams[tree.slot[number]]) == 2
        teams.append(
            TeamOdds(
                id=entrant.team_id,
                name=tree.teams[number].name,
                region=entrant.region,
                seed=entrant.seed,
                guessed=entrant.guessed,
                eliminated=number in tree.losses,
                opening_odds=given[0] if opens else None,
                odds=given[1:],
                forecast_opening_odds=plain[0] if opens else None,
                forecast_odds=plain[1:],
            )
        )
    return BracketReport(
        league=tree.forecast.league.code,
        season=tree.forecast.season,
        as_of=tree.forecast.as_of,
        source=tree.field.source,
        notes=field_notes(tree),
        regions=tree.field.regions,
        semifinals_guessed=tree.field.semifinals_guessed,
        without=[PlayerOut(player.id, player.name, team.id, player.worth) for team, player in tree.absences],
        playing=[PlayerOut(player.id, player.name, team.id, player.worth) for team, player in tree.playing],
        teams=teams,
        picks=encode(tree, picks),
        reopened=list(reopened),
        rounds=winners_by_round(tree, picks),
        games=board(tree, picks, reach),
        scoring=scoring,
        score=scorecard(tree, picks, parse_scoring(scoring)),
        tiebreaker=tiebreaker(tree, picks),
    )


def best_first(teams: list[TeamOdds], given_picks: bool = True) -> list[TeamOdds]:
    """By the chance of the title, then by expected wins, which tell apart the teams that a pick has ruled out."""

    def standing(team: TeamOdds) -> tuple[float, ...]:
        odds = team.odds if given_picks else team.forecast_odds
        return odds[-1], sum(odds), *team.forecast_odds[::-1]

    return sorted(teams, key=standing, reverse=True)


def odds_csv(answered: BracketReport) -> str:
    rounds = [f"round{number + 1}" for number in range(len(answered.rounds))]
    source = {True: "guessed", False: answered.source}
    pairing = "guessed" if answered.semifinals_guessed or answered.source == "projected" else "known"
    rows = (
        [team.region, team.seed, team.name, team.id, team.opening_odds, *team.odds, source[team.guessed], pairing]
        for team in best_first(answered.teams)
    )
    return sheet_text(["region", "seed", "team", "id", "opening", *rounds, "source", "semifinals"], rows)


def _team_and_round(tree: Tree, text: str) -> tuple[int, int]:
    name, round_ = split_stage(tree, text)
    team = tree.forecast.team(name.partition("/")[0].strip())
    if team.id not in tree.positions:
        raise TipoffError(f"{team.name} is not in the field.")
    return tree.positions[team.id], round_
