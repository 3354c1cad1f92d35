"""`tipoff games`."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tipoff.cli.options import OUTPUT_FILE, Day, json_option, league_option
from tipoff.cli.sign_off import sign_off
from tipoff.cli.tables import table

if TYPE_CHECKING:
    from tipoff.forecast.slate import Fixture, RecentGame, UpcomingGame


@click.command("games")
@league_option
@click.option("--date", type=Day(), help="Any day of the season.  [default: today, or the nearest day with games]")
@click.option("--team", metavar="TEAM", help="One team's games: its whole season, unless --date is given.")
@click.option("--conference", default="", metavar="NAME", help="Only games that have a team from this conference.")
@click.option("--csv", "out", type=OUTPUT_FILE, help="Write the games to this CSV file.")
@json_option
@click.pass_obj
def games_command(
    home: Path,
    league: str,
    date: datetime.date | None,
    team: str | None,
    conference: str,
    out: Path | None,
    as_json: bool,
) -> None:
    """List a day's games with their forecasts, or its results beside what was forecast.

    \b
    tipoff games
    tipoff games --league wbb --conference "Big Ten" --date 2026-01-10
    tipoff games --team Duke --csv duke.csv
    """
    import msgspec

    from tipoff import clock, load
    from tipoff.forecast.selection import select_teams
    from tipoff.forecast.slate import COLUMNS, Schedule, flat_rows, slate
    from tipoff.formatting import day, season
    from tipoff.sheets.writing import write_sheet

    forecast = load(league, home)
    schedule = Schedule(forecast)
    teams = select_teams(forecast, conference, str(forecast.team(team).id) if team else "")
    days = schedule.days if team and not date else [date or schedule.opening_day() or clock.today()]
    games = slate(forecast, schedule, days, teams)
    if out:
        rows = flat_rows(games)
        write_sheet(out, COLUMNS, (row.values() for row in rows))
        click.echo(f"Wrote {len(rows)} games to {out}.", err=as_json)
    if as_json:
        click.echo(msgspec.json.encode(games))
    if out or as_json:
        return
    sections = [f"The {season(forecast.season)} season is over."] if games.season_over else []
    if len(days) == 1:
        sections.append(click.style(f"{forecast.league.name}, {day(days[0], 'weekday')}, {days[0].year}", bold=True))
    if games.recent:
        sections.append(results(sorted(games.recent, key=lambda game: game.date)))
    if games.upcoming:
        late = "No result in the data yet. What was forecast:\n" if games.upcoming[0].date < clock.today() else ""
        sections.append(late + forecasts(games.upcoming))
    if not games.recent and not games.upcoming:
        span = f" This forecast has games from {schedule.days[0]} to {schedule.days[-1]}." if schedule.days else ""
        sections.append(f"No games listed.{span}")
    click.echo("\n\n".join([*sections, sign_off(forecast)]))


def fixture(game: "Fixture") -> list[str]:
    return [f"{game.date:%b} {game.date.day}", f"{game.away.name} {'vs.' if game.neutral else 'at'} {game.home.name}"]


def favored(game: "Fixture", margin: float | None) -> str:
    if margin is None:
        return ""
    return f"{(game.home if margin > 0 else game.away).abbreviation} {-abs(margin):.1f}" if round(margin, 1) else "Even"


def chance_and_line(game: "UpcomingGame | RecentGame") -> list[str]:
    from tipoff.formatting import percent

    spread = game.market.home_spread if game.market else None
    chance = "" if game.p_home is None else percent(max(game.p_home, 1 - game.p_home))
    return [chance, favored(game, None if spread is None else -spread)]


def filled_columns(header: list[str], rows: list[list[str]], left: int) -> str:
    """The table without its empty columns. The first `left` of them all are set left."""
    kept = [at for at in range(len(header)) if any(row[at] for row in rows)]
    lines = [[line[at] for at in kept] for line in (header, *rows)]
    return table(lines[0], lines[1:], left=range(sum(at < left for at in kept)))


def forecasts(games: list["UpcomingGame"]) -> str:
    from tipoff.formatting import percent

    def stake(game: "UpcomingGame") -> str:
        swing, name = max(
            (game.home_stakes or 0, game.home.abbreviation), (game.away_stakes or 0, game.away.abbreviation)
        )
        return f"{name} {percent(swing)}" if swing >= 0.01 else ""

    rows = [
        [
            *fixture(game),
            f"{game.tip.astimezone():%I:%M %p %Z}".lstrip("0") if game.tip else "",
            game.tv,
            favored(game, game.margin),
            *chance_and_line(game),
            f"{game.total:.0f}",
            stake(game),
            str(game.watch),
        ]
        for game in games
    ]
    return filled_columns(
        ["Day", "Game", "Time", "TV", "Forecast", "Wins", "Line", "Total", "At stake", "Watch"], rows, 4
    )


def results(games: list["RecentGame"]) -> str:
    rows = [
        [
            *fixture(game),
            f"{game.away_score}-{game.home_score}",
            favored(game, game.margin),
            *chance_and_line(game),
            favored(game, game.expected if game.margin is None else None),
        ]
        for game in games
    ]
    return filled_columns(["Day", "Game", "Final", "We said", "Wins", "Line", "Ratings said"], rows, 2)
