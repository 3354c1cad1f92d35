"""Add the game on a saved box-score page, for games that the sources missed."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from tipoff.data.checks import made_up_id, sound_games
from tipoff.data.games import PAGE
from tipoff.data.merge import Batch, merge
from tipoff.data.report import Report
from tipoff.data.store import Store
from tipoff.data.tables import BOX_COUNTS, GAMES, TEAMS
from tipoff.errors import TipoffError, UnknownNameError
from tipoff.leagues import League, find_league, selection_sunday
from tipoff.names import TeamNames
from tipoff.names.spelling import id_in
from tipoff.scraper.batches import checked_boxes
from tipoff.scraper.espn import SEASONS
from tipoff.scraper.espn_box import Box
from tipoff.scraper.pages import Page, TeamTable, read_page
from tipoff.scraper.schedule import season_of

OVERTIME_MINUTES = 5
PLAYERS_ON_COURT = 5
OTHER_LEAGUES_WORD = {"mbb": r"\bwomen", "wbb": r"\bmen\b"}
Game = dict[Any, Any]


@dataclass(frozen=True)
class PageFacts:
    """What the user says of the game. It outranks the page."""

    day: date | None = None
    home_team: str | None = None
    away_team: str | None = None
    neutral: bool | None = None
    season: int | None = None


def import_page(store: Store, name: str, body: bytes, facts: PageFacts, report: Report) -> None:
    league, page = find_league(store.league), read_page(name, body)
    if re.search(OTHER_LEAGUES_WORD.get(league.code, "$^"), page.title, re.IGNORECASE):
        raise TipoffError(f"{name} is not about {league.name.lower()}: its title is {page.title[:80]!r}. Set --league.")
    day = facts.day or page.day
    if not day:
        raise TipoffError(f"{name} does not give one clear date. Give it with --date.")
    season = facts.season or season_of(day)
    if season not in SEASONS or season - day.year not in (0, 1):
        raise TipoffError(f"{name}: {day} is not a day of the {season} season. Check --date and --season.")
    that_day = store.read(GAMES, [season]).loc[lambda games: games["date"].eq(pd.Timestamp(day))]
    teams = store.read(TEAMS).sort_values("season", key=lambda years: (years - season).abs()).drop_duplicates("team_id")
    sides = identify(name, page, facts, teams, that_day, report)
    game = describe_game(name, league, sides, that_day, day, season)
    if facts.home_team or facts.away_team:
        game["away_id"], game["home_id"] = sides
    if facts.neutral is not None or page.neutral:
        game["neutral"] = facts.neutral is not False
    game |= {f"{side}_score": sides[game[f"{side}_id"]].total("points") for side in ("home", "away")}

    games = sound_games(pd.DataFrame([game]), report.aside)
    if games.empty:
        raise TipoffError(f"{name} gives an impossible score, {game['away_score']:.0f}-{game['home_score']:.0f}.")
    tables, faults = checked_boxes({game["game_id"]: box_of(sides)}, GAMES.typed(games), league, report.aside)
    report.warnings += [f"The box score in {name} is set aside: {why}. Its score is kept." for why in faults.values()]
    pair = pd.DataFrame([team_row(teams, team, side.label) for team, side in sides.items()]).assign(season=season)
    added = merge(
        store, Batch(PAGE, season, tables | {GAMES: GAMES.typed(games), TEAMS: TEAMS.typed(pair)}), report.warnings
    )
    report.added.update(added)
    if added["games"] and facts.neutral is None:
        host = pair.set_index("team_id").loc[game["home_id"], "name"]
        venue, option = ("a neutral site", "--not-neutral") if game["neutral"] else (host, "--neutral")
        report.notes.append(f"{name}: stored as played at {venue}. If it was not, import it again with {option}.")


def identify(
    name: str, page: Page, facts: PageFacts, teams: pd.DataFrame, that_day: pd.DataFrame, report: Report
) -> dict[int, TeamTable]:
    """Each table under its team's id, the visitor first."""
    if teams.empty:
        raise TipoffError(f"No teams are stored to match {name} with. Run `tipoff scrape` first.")
    names = TeamNames(teams.rename(columns={"team_id": "id"}).itertuples())  # type: ignore[arg-type]
    sides, ids = page.sides, [names.find(side.label) for side in page.sides]
    given = [team and (id_in(team) or names.resolve(team)) for team in (facts.away_team, facts.home_team)]
    if any(team and team == listed for team, listed in zip(given, ids[::-1], strict=True)):
        sides, ids = sides[::-1], ids[::-1]
    ids = [team or listed for team, listed in zip(given, ids, strict=True)]
    found = {}
    for side, team, other, option in zip(sides, ids, ids[::-1], ("--away-team", "--home-team"), strict=True):
        team = team or (other and opponent_with_score(that_day, other, side.total("points")))
        if not team and other and side.label and not names.suggest(side.label):
            team = made_up_id(side.label)
            report.warnings.append(f"{side.label!r} is like no stored team, so it is stored as a non-member.")
        try:
            found[team or names.resolve(side.label)] = side
        except UnknownNameError as error:
            raise TipoffError(f"{name}: {error} Give the team's name or ESPN id with {option}.") from error
    if len(found) != 2:
        raise TipoffError(f"{name} names the same team twice. Give the teams with --away-team and --home-team.")
    return found


def opponent_with_score(games: pd.DataFrame, team: int, points: float) -> int | None:
    for side, other in [("home", "away"), ("away", "home")]:
        for opponent in games.loc[games[f"{side}_id"].eq(team) & games[f"{other}_score"].eq(points), f"{other}_id"]:
            return int(opponent)
    return None


def describe_game(
    name: str, league: League, sides: dict[int, TeamTable], that_day: pd.DataFrame, day: date, season: int
) -> Game:
    """The schedule's row where it has one, since a page seldom says where or in what event a game was played."""
    away, home = sides
    involved = that_day[["home_id", "away_id"]].isin(list(sides)).sum(axis=1)
    minutes = sides[home].total("minutes") / PLAYERS_ON_COURT
    overtimes = round((minutes - league.minutes) / OVERTIME_MINUTES) if minutes > league.minutes else 0
    result = {"played": True, "status": "final", "overtimes": min(overtimes, 100)}
    if involved.eq(2).any():
        return that_day[involved.eq(2)].dropna(axis=1).to_dict("records")[0] | result
    if (involved.eq(1) & that_day["played"]).any():
        raise TipoffError(f"{name}: one of its teams played someone else on {day}. Check --date and the teams.")
    postseason = league.college and day > selection_sunday(season)
    return result | {
        "game_id": made_up_id(day, *sorted(sides)),
        "season": season,
        "date": pd.Timestamp(day),
        "home_id": home,
        "away_id": away,
        "neutral": postseason and not league.host_seeds(season),
        "postseason": postseason,
        **dict.fromkeys(["tournament", "event"], False),
        **dict.fromkeys(["headline", "city", "state"], ""),
    }


def box_of(sides: dict[int, TeamTable]) -> Box:
    teams = [{"team_id": team, **{name: side.total(name) for name in BOX_COUNTS}} for team, side in sides.items()]
    return Box(teams, [{"team_id": team, **player} for team, side in sides.items() for player in side.players])


def team_row(teams: pd.DataFrame, team_id: int, label: str) -> Game:
    blank = dict.fromkeys(["mascot", "abbreviation", "color"], "")
    stranger = {"team_id": team_id, "name": label, "short_name": label, "member": False, **blank}
    return next(iter(teams[teams["team_id"].eq(team_id)].to_dict("records")), stranger)
