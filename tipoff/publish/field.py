"""Choosing the field that a forecast carries: the user's, the bundled one, the schedule's or a projection."""

import pandas as pd
from msgspec.structs import replace

from tipoff import clock
from tipoff.bracket.projection import project_field, seed_list
from tipoff.bracket.semifinals import with_known_pairing
from tipoff.bracket.tree import OPENING, Tree, build_tree, with_field
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, UNDECIDED
from tipoff.data.upcoming import known_games
from tipoff.errors import TipoffError
from tipoff.forecast.field import Field, Outcome
from tipoff.forecast.forecast import Forecast
from tipoff.leagues import selection_sunday
from tipoff.publish.field_from_schedule import ScheduledField, read_schedule
from tipoff.scraper.import_field import bundled_field, stored_field


def choose_field(store: Store, forecast: Forecast, replay: bool = True) -> Field | None:
    """The best field that was known on the forecast's day, with the results to that day.

    Unless that day is a `replay`, a field that has been announced since counts too, however late the results are.
    """
    if not forecast.league.college:
        return None
    if (forecast.as_of if replay else clock.today()) < selection_sunday(forecast.season):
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
    return _with_walkovers(forecast, replace(field, results=_outcomes(so_far[so_far["played"]])))


def _best(store: Store, forecast: Forecast, schedule: ScheduledField) -> Field | None:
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


def _with_walkovers(forecast: Forecast, field: Field) -> Field:
    """A game that was forfeited (Oregon's men, in 2021) or that the source lacks shows when its winner plays on."""
    while walkover := _next_walkover(tree := build_tree(with_field(forecast, field))):
        field = replace(field, results=[*field.results, walkover])
    if uncounted := len(set(field.results) - set(tree.results.values())):
        note = f"Played games that fit no place in this bracket yet, and are not counted: {uncounted}."
        return replace(field, notes=[*field.notes, note])
    return field


def _next_walkover(tree: Tree) -> Outcome | None:
    next_round = [OPENING if len(tree.slot_teams[slot]) == 2 else 0 for slot in tree.slot]
    for winner, _ in tree.results:
        next_round[winner] += 1
    played_on = set()
    for outcome in tree.field.results:
        if outcome.winner_id in tree.positions and outcome.loser_id in tree.positions:
            pair = tree.positions[outcome.winner_id], tree.positions[outcome.loser_id]
            played_on |= {team for team in pair if tree.meeting[pair] > next_round[team]}
    alive = set(range(len(tree.teams))) - set(tree.losses)
    for team in sorted(played_on & alive):
        for other in alive - played_on:
            if next_round[team] == next_round[other] == tree.meeting[team, other]:
                return Outcome(tree.teams[team].id, tree.teams[other].id)
    return None
