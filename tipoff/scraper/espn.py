"""ESPN's site API: what to ask, and its scoreboards and summaries as plain rows."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import pandas as pd

from tipoff import clock
from tipoff.data.checks import LARGEST_ID
from tipoff.errors import TipoffError
from tipoff.leagues import LEAGUES, League
from tipoff.scraper.espn_box import Box, read_box
from tipoff.scraper.plays import plays_from_summary

ESPN_URL = "https://site.api.espn.com/apis/site/v2/sports/basketball"
DIVISION_ONE, TOURNAMENT_GROUP = 50, 100
TOURNAMENT_MONTHS = (3, 4)
OUTSIDE_DIVISION_ONE = {"51", "52"}
MOST_EVENTS = 500  # ask for more, and the reply is silently cut to 25
FINAL = "STATUS_FINAL"
SEASONS = range(1900, 2101)
Json = dict[str, Any]


@dataclass
class Event:
    """A game as one reply describes it."""

    row: Json  # under the release schedules' column names
    line: dict[str, float] = field(default_factory=dict)
    box: Box | None = None  # only from a finished game's summary
    plays: pd.DataFrame | None = None

    @property
    def id(self) -> int:
        return self.row["game_id"]

    @property
    def final(self) -> bool:
        return self.row["status_type_name"] == FINAL


def scoreboard_paths(league: League, day: date) -> list[str]:
    """One day a request, since ranges are refused. Without a group, a college reply holds only featured games."""
    path = f"{league.espn_path}/scoreboard?dates={day:%Y%m%d}"
    if not league.college:
        return [f"{path}&limit={MOST_EVENTS}"]
    groups = [DIVISION_ONE, TOURNAMENT_GROUP] if day.month in TOURNAMENT_MONTHS else [DIVISION_ONE]
    return [f"{path}&groups={group}&limit={MOST_EVENTS}" for group in groups]


def summary_path(league: League, event_id: int) -> str:
    return f"{league.espn_path}/summary?event={event_id}"


def parse_reply(name: str, body: bytes) -> Json:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise TipoffError(f"{name} is cut off or is not JSON ({error}).") from error
    if not isinstance(reply, dict):
        raise TipoffError(f"{name} is not an ESPN scoreboard or summary.")
    return reply


@contextmanager
def known_format(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise TipoffError(
            f"{name} is not an ESPN {kind} as Tipoff knows them ({cause}). Has the format changed?"
        ) from error


def check_league(name: str, about: Json, league: League) -> None:
    slug = about.get("slug", league.espn_path)
    if slug != league.espn_path:
        hint = "".join(f" Use --league {other.code}." for other in LEAGUES.values() if other.espn_path == slug)
        raise TipoffError(f"{name} is about {slug}, not {league.espn_path}.{hint}")


def read_scoreboard(name: str, reply: Json, league: League) -> list[Event]:
    with known_format(name, "scoreboard"):
        for about in reply.get("leagues", []):
            check_league(name, about, league)
        if not isinstance(reply["events"], list):
            raise TypeError("its events are not a list")
        events = []
        for listed in reply["events"]:
            game = listed["competitions"][0]
            headline = next((note.get("headline") for note in game.get("notes") or []), None)
            events.append(Event(schedule_row(listed, game, game.get("venue"), headline), read_line(game.get("odds"))))
        return events


def featured_only(reply: Json, league: League) -> bool:
    return league.college and bool(reply["events"]) and not reply.get("groups")


def read_summary(name: str, reply: Json, league: League) -> Event:
    """Injuries are left unread: they are as of the request, so they would leak the future into a backtest."""
    with known_format(name, "summary"):
        header = reply["header"]
        check_league(name, header.get("league", {}), league)
        venue = (reply.get("gameInfo") or {}).get("venue")
        row = schedule_row(header, header["competitions"][0], venue, header.get("gameNote"))
        event = Event(row, read_line(reply.get("pickcenter")))
        if event.final:  # until then the box is a roster, season averages or part of a game
            event.box = read_box(reply["boxscore"], {row["home_id"], row["away_id"]})
            event.plays = None if league.college else plays_from_summary(reply)
        return event


def schedule_row(event: Json, game: Json, venue: Json | None, headline: str | None) -> Json:
    status, address = game["status"]["type"]["name"], (venue or {}).get("address", {})
    if not status.startswith("STATUS_"):
        raise ValueError(f"a game's status is {status!r}")
    sides = {side["homeAway"]: side for side in game["competitors"]}
    row = {
        "game_id": int(event["id"]),
        "date": game["date"],
        "time_valid": game.get("timeValid", event.get("timeValid")),
        "broadcast": game.get("broadcast"),
        "broadcast_name": next(filter(None, map(broadcaster, game.get("broadcasts") or [])), None),
        "conference_competition": game.get("conferenceCompetition"),
        "season": int(event["season"]["year"]),
        "season_type": int(event["season"]["type"]),
        "game_date": datetime.fromisoformat(game["date"]).astimezone(clock.EASTERN).date(),
        "neutral_site": bool(game.get("neutralSite")),
        "status_type_name": status,
        "status_period": int(game["status"].get("period") or len(sides["home"].get("linescores", []))),
        "tournament_id": whole(game.get("tournamentId")),
        "type_abbreviation": game.get("type", {}).get("abbreviation"),
        "notes_headline": headline,
        "venue_address_city": address.get("city"),
        "venue_address_state": address.get("state"),
    }
    if not (row["season"] in SEASONS and abs(row["game_date"].year - row["season"]) <= 1):
        raise ValueError(f"a game of the {row['season']} season is dated {row['game_date']}")
    if not 0 < row["game_id"] <= LARGEST_ID:
        raise ValueError(f"a game's id is {row['game_id']}")
    for name in ("home", "away"):
        side, team = sides[name], sides[name]["team"]
        about = {
            "id": int(team["id"]),
            "score": int(side["score"]) if status == FINAL else None,
            "location": team.get("location") or team.get("displayName"),
            "name": team.get("name"),
            "short_display_name": team.get("shortDisplayName") or team.get("nickname"),
            "abbreviation": team.get("abbreviation"),
            "color": team.get("color"),
            "conference_id": conference_of(team),
            "current_rank": whole(side.get("curatedRank", {}).get("current")),
        }
        row |= {f"{name}_{column}": value for column, value in about.items()}
    return row


def broadcaster(broadcast: Json) -> str | None:
    """A scoreboard lists names, and a summary has one."""
    return "/".join(broadcast.get("names") or []) or (broadcast.get("media") or {}).get("shortName")


def whole(value: str | int | None) -> int | None:
    return None if value is None else int(value)


def conference_of(team: Json) -> int | None:
    """None outside Division I. A summary's group may be a division, whose parent is the conference."""
    group = team.get("groups") or {}
    parent = group.get("parent", {}).get("id")
    if OUTSIDE_DIVISION_ONE & {str(group.get("id")), str(parent)}:
        return None
    in_division = group.get("isConference") is False and parent
    return whole(team.get("conferenceId") or (parent if in_division else group.get("id")))


def read_line(providers: list[Json] | None) -> dict[str, float]:
    """Each price from the first provider that has it. In-game odds have seen part of the result."""
    line: dict[str, float] = {}
    for odds in providers or []:
        if "live" in odds.get("provider", {}).get("name", "").lower():
            continue
        prices = {"home_spread": odds.get("spread"), "total": odds.get("overUnder")}
        for side in ("home", "away"):
            closing = (odds.get("moneyline") or {}).get(side, {}).get("close", {}).get("odds")
            prices[f"{side}_moneyline"] = (odds.get(f"{side}TeamOdds") or {}).get("moneyLine") or closing
        for column, price in prices.items():
            number = pd.to_numeric("100" if price == "EVEN" else str(price), errors="coerce")
            if pd.notna(number) and (number or column == "home_spread"):
                line.setdefault(column, float(number))
    return line
