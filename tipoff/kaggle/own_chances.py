"""A forecast with the user's own win chances in place of Tipoff's.

Each chance is turned into the margin that gives it, so brackets, pools and pages need not know whose numbers they use.
"""

from itertools import combinations
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.matchup import Site
from tipoff.kaggle.download import downloads_in
from tipoff.kaggle.folder import KaggleLeague
from tipoff.kaggle.rows import COLUMNS, chances_in, sample_of, submission_in, such_as
from tipoff.sheets import Sheet, read_sheet

PAIR_COLUMNS = {
    "team_a": ("a", "team 1", "team"),
    "team_b": ("b", "team 2", "opponent"),
    "p_a": ("p", "p 1", "probability", "prob", "chance", "win probability", "pred"),
}
RATING_COLUMNS = {"team": ("name", "school", "team name", "team id"), "rating": ("power", "power rating", "srs")}
ANY_COLUMNS = COLUMNS | PAIR_COLUMNS | RATING_COLUMNS
DISAGREEMENT = 0.011  # between a pair's two rows, each rounded to a whole percent
WIDEST_RATING_GAP = 130  # points; the women's best and worst are about 90 apart

ByPair = dict[tuple[int, int], float]  # by ESPN's ids, the lower first


def with_chances_file(forecast: Forecast, path: Path, kaggle: Path | None, league: str) -> Forecast:
    """The file is for `league`. A Kaggle submission serves the other league too, if it has its rows."""
    sheet = read_sheet(path, ANY_COLUMNS, required=())
    if forecast.league.code != league:
        held = sample_of(sheet).pairs if is_submission(sheet) else {}
        if (forecast.league.code, forecast.season) not in held:
            return forecast
    beside = path.parent if downloads_in(path.parent, wrappers=0) else None
    return with_own_chances(forecast, sheet, kaggle or beside)


def is_submission(sheet: Sheet) -> bool:
    return sheet.has(*COLUMNS) and not sheet.has(*PAIR_COLUMNS)


def with_own_chances(forecast: Forecast, sheet: Sheet, kaggle: Path | None = None) -> Forecast:
    """`sheet` is a Kaggle submission, a team_a,team_b,p_a table or a team,rating table."""
    name = Path(sheet.name).name
    if is_submission(sheet):
        margins = margins_for(forecast, submitted_chances(forecast, sheet, kaggle))
    elif sheet.has(*PAIR_COLUMNS):
        margins = margins_for(forecast, pair_chances(forecast, sheet))
    elif sheet.has(*RATING_COLUMNS):
        margins = rating_gaps(forecast, sheet)
    else:
        raise TipoffError(f"{name} needs the columns ID,Pred (a Kaggle submission), team_a,team_b,p_a or team,rating.")
    require_the_field(forecast, margins, name)
    dictionary, every_pair = forecast.dictionary, combinations([team.id for team in forecast.teams], 2)
    margin = [margins.get(pair, ours) for pair, ours in zip(every_pair, dictionary.pairs.margin, strict=True)]
    source = name if len(margins) == len(margin) else f"{name} (and Tipoff, for pairs that it lacks)"
    return Forecast(replace(dictionary, pairs=replace(dictionary.pairs, margin=margin), chances_from=source))


def add_chance(chances: ByPair, a: int, b: int, p_a: float) -> bool:
    """False if the pair already has another chance."""
    chance = p_a if a < b else 1 - p_a
    return abs(chances.setdefault((min(a, b), max(a, b)), chance) - chance) <= DISAGREEMENT


def pair_chances(forecast: Forecast, sheet: Sheet) -> ByPair:
    firsts, seconds = (sheet.convert(column, forecast.names.resolve) for column in ("team_a", "team_b"))
    chances: ByPair = {}
    for row, (a, b, p_a) in enumerate(zip(firsts, seconds, chances_in(sheet, "p_a"), strict=True)):
        if a != b and not add_chance(chances, a, b, p_a):  # a full grid has each team against itself
            names = f"{forecast.team(a).name} against {forecast.team(b).name}"
            raise sheet.error(row, f"an earlier row gives {names} another chance.")
    return chances


def submitted_chances(forecast: Forecast, sheet: Sheet, kaggle: Path | None) -> ByPair:
    if not kaggle:
        raise TipoffError(f"{sheet.name} names teams by Kaggle's ids. Give Kaggle's zip or folder too, with --kaggle.")
    rows, given = submission_in(sheet)
    league = forecast.league.code
    if not (pairs := rows.pairs.get((league, forecast.season))):
        held = ", ".join(f"{season} {code}" for code, season in rows.pairs)
        raise TipoffError(f"The forecast is for {forecast.season} {league}, and {sheet.name} has only {held}.")
    ids = KaggleLeague(kaggle, league).match({team for pair in pairs.values() for team in pair}, forecast.names)
    chances: ByPair = {}
    for row_id, (a, b) in pairs.items():
        if not add_chance(chances, ids[a], ids[b], given[row_id]):
            raise sheet.error(rows.ids.index(row_id), "an earlier row gives these two teams another chance.")
    return chances


def margins_for(forecast: Forecast, chances: ByPair) -> ByPair:
    """Neutral-floor margins. A chance is for the game as the bracket would play it, on a host's floor if need be."""
    sites: dict[tuple[int, int], Site] = {}
    if forecast.dictionary.field:
        tree = build_tree(forecast)
        sites = {(tree.teams[a].id, tree.teams[b].id): site for (a, b), site in tree.floors.items()}
    games = [forecast.matchup(*pair, sites.get(pair, "neutral")) for pair in chances]
    margin_sd, home_court = np.array([(game.margin_sd, game.home_court) for game in games]).reshape(-1, 2).T
    margins = forecast.dictionary.shape.margin_for(np.array(list(chances.values())), margin_sd) - home_court
    return dict(zip(chances, margins.tolist(), strict=True))


def rating_gaps(forecast: Forecast, sheet: Sheet) -> ByPair:
    ratings: dict[int, float] = {}
    rows = zip(sheet.convert("team", forecast.names.resolve), sheet.numbers("rating"), strict=True)
    for row, (team, rating) in enumerate(rows):
        if ratings.setdefault(team, rating) != rating:
            raise sheet.error(row, f"an earlier row gives {forecast.team(team).name} another rating.")
    low, high = min(ratings.values()), max(ratings.values())
    ranks = sorted(ratings.values()) == list(range(1, len(ratings) + 1))
    if high - low > WIDEST_RATING_GAP or 0 <= low < high <= 1 or ranks:
        raise TipoffError(
            f"{sheet.name}'s ratings run from {low:g} to {high:g}. They must be in points, so that two teams' gap is "
            "their margin on a neutral floor. For Elo, ranks or winning percentages, give team_a,team_b,p_a instead."
        )
    return {(a, b): ratings[a] - ratings[b] for a, b in combinations(sorted(ratings), 2)}


def require_the_field(forecast: Forecast, margins: ByPair, name: str) -> None:
    """A bracket is never a silent mix of two forecasts."""
    field = forecast.dictionary.field
    entrants = sorted(entrant.team_id for entrant in field.entrants) if field else []
    covered = {team for pair in margins for team in pair}
    if absent := [forecast.team(team).name for team in entrants if team not in covered]:
        raise TipoffError(such_as(f"{name} lacks teams that are in the field", absent))
    if gaps := [pair for pair in combinations(entrants, 2) if pair not in margins]:
        names = [f"{forecast.team(a).name} against {forecast.team(b).name}" for a, b in gaps]
        raise TipoffError(such_as(f"{name} lacks pairs that could meet in the tournament", names))
