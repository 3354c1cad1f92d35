"""Choosing the field that a forecast carries: the user's, the bundled one, the schedule's or a projection."""

import msgspec
import pandas as pd
from msgspec.structs import replace

from tipoff.bracket.picks import OPEN, contenders, no_picks
from tipoff.bracket.projection import project_field, seed_list
from tipoff.bracket.tree import build_tree, with_field
from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.data.upcoming import known_games
from tipoff.errors import TipoffError
from tipoff.forecast.field import Field, Outcome
from tipoff.forecast.files import bundled_path, read_published
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday
from tipoff.publish.field_from_schedule import field_from_schedule
from tipoff.scraper.import_field import stored_field


class BundledField(msgspec.Struct):
    season: int
    field: Field | None


def choose_field(store: Store, forecast: Forecast) -> Field | None:
    """The best field that was known on the forecast's day, with the results to that day."""
    if not forecast.league.college:
        return None
    if forecast.as_of < selection_sunday(forecast.season):
        return project_field(forecast)
    games = store.read(GAMES, [forecast.season])
    so_far = games[games["tournament"] & (games["date"] <= pd.Timestamp(forecast.as_of))]
    field = _imported(store, forecast) or _bundled(forecast)
    if field is None:
        coming = known_games(forecast.league, games, forecast.as_of)
        known = pd.concat([so_far, coming[coming["tournament"]]])
        field = field_from_schedule(known, [team.id for team in seed_list(forecast)])
    if field is None:
        return project_field(forecast)
    return _with_walkover(forecast, replace(field, results=_outcomes(so_far[so_far["played"]])))


def _imported(store: Store, forecast: Forecast) -> Field | None:
    field = stored_field(store, forecast.season)
    if field and (unknown := _unknown_teams(field, forecast)):
        raise TipoffError(
            f"The imported {forecast.season} field has teams that played no Division I schedule that season "
            f"(ids {', '.join(map(str, unknown))}). Correct the field and import it again."
        )
    return field


def _bundled(forecast: Forecast) -> Field | None:
    path = bundled_path(forecast.league.code)
    bundled = read_published(path, BundledField) if path.exists() else None
    if not bundled or not bundled.field or bundled.season != forecast.season:
        return None
    usable = bundled.field.source in ("imported", "bundled") and not _unknown_teams(bundled.field, forecast)
    return replace(bundled.field, source="bundled") if usable else None


def _unknown_teams(field: Field, forecast: Forecast) -> list[int]:
    return sorted({entrant.team_id for entrant in field.entrants} - {team.id for team in forecast.teams})


def _outcomes(played: pd.DataFrame) -> list[Outcome]:
    played = played.sort_values(["date", "home_id"])
    columns = (played[name].tolist() for name in ("home_id", "away_id", "home_score", "away_score"))
    return [
        Outcome(home, away, scored, allowed) if scored > allowed else Outcome(away, home, allowed, scored)
        for home, away, scored, allowed in zip(*columns, strict=True)
    ]


def _with_walkover(forecast: Forecast, field: Field) -> Field:
    """A forfeited game leaves no result, and shows only when its winner plays on (Oregon's men, in 2021)."""
    tree = build_tree(with_field(forecast, field))
    stranded = {outcome for outcome in field.results if outcome not in tree.results.values()}
    played_on = {team for outcome in stranded for team in (outcome.winner_id, outcome.loser_id)}
    for game in tree.games:
        slots = contenders(tree, no_picks(tree).slots, game)
        if game.number in tree.played or OPEN in slots:
            continue
        ids = [tree.teams[tree.slot_team(slot)].id for slot in slots]
        if (ids[0] in played_on) != (ids[1] in played_on):
            walkover = Outcome(*(ids if ids[0] in played_on else ids[::-1]))
            mended = replace(field, results=[*field.results, walkover])
            if len(build_tree(with_field(forecast, mended)).results) == len(mended.results):
                return mended
    return field
