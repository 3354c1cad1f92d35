"""Choosing the field that a forecast carries: the user's, the bundled one, the schedule's or a projection."""

import pandas as pd
from msgspec.structs import replace

from tipoff.bracket.picks import OPEN, contenders, no_picks
from tipoff.bracket.projection import project_field, seed_list
from tipoff.bracket.semifinals import with_known_pairing
from tipoff.bracket.tree import build_tree, with_field
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, UNDECIDED
from tipoff.data.upcoming import known_games
from tipoff.errors import TipoffError
from tipoff.forecast.field import Field, Outcome
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday
from tipoff.publish.field_from_schedule import Schedule, read_schedule
from tipoff.scraper.import_field import bundled_field, stored_field


def choose_field(store: Store, forecast: Forecast) -> Field | None:
    """The best field that was known on the forecast's day, with the results to that day."""
    if not forecast.league.college:
        return None
    if forecast.as_of < selection_sunday(forecast.season):
        return project_field(forecast)
    games = store.read(GAMES, [forecast.season])
    tournament = games[games["tournament"]]
    so_far = tournament[tournament["date"] <= pd.Timestamp(forecast.as_of)]
    coming = known_games(forecast.league, games, forecast.as_of)
    undecided = store.read(UNDECIDED, [forecast.season])
    known = pd.concat([so_far, coming[coming["tournament"]]])
    schedule = read_schedule(known, tournament, undecided[undecided["tournament"]], [t.id for t in seed_list(forecast)])
    field = _best(store, forecast, schedule)
    if field is None:
        return project_field(forecast)
    return _with_walkover(forecast, replace(field, results=_outcomes(so_far[so_far["played"]])))


def _best(store: Store, forecast: Forecast, schedule: Schedule) -> Field | None:
    """An imported field stands only as long as the real games agree with it."""
    bundled, scheduled = bundled_field(forecast.league.code, forecast.season), schedule.field()
    if bundled and (_unknown_teams(bundled, forecast) or schedule.misplaced(bundled) is not None):
        bundled = None
    other = with_known_pairing(bundled, scheduled) if bundled else scheduled
    imported = stored_field(store, forecast.season)
    if imported is None:
        return other
    misplaced = schedule.misplaced(imported)
    if misplaced is None or other is None:
        _require_known_teams(imported, forecast)
    if misplaced is None:
        return with_known_pairing(imported, other)
    verdict = "is set aside" if other else "may be wrong"
    note = (
        f"The imported field {verdict}: the real games disagree with it, starting with {forecast.team(misplaced).name}."
    )
    return replace(other or imported, notes=[note])


def _require_known_teams(imported: Field, forecast: Forecast) -> None:
    if unknown := _unknown_teams(imported, forecast):
        raise TipoffError(
            f"The imported {forecast.season} field has teams that played no Division I schedule that season "
            f"(ids {', '.join(map(str, unknown))}). Import it again corrected, or run: tipoff import --remove-field"
        )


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
