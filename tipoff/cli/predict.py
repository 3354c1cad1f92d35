"""`tipoff predict`."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.cli.options import Day, json_option, league_option, playing_option, without_option
from tipoff.cli.sign_off import sign_off
from tipoff.cli.tables import table
from tipoff.errors import UnknownNameError

if TYPE_CHECKING:
    from tipoff.forecast.markets import Bet
    from tipoff.forecast.matchup import Matchup, Site


class Points(click.ParamType):
    name = "points"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        from tipoff.odds import parse_points

        return parse_points(value)


@click.command("predict")
@click.argument("team_a")
@click.argument("team_b")
@league_option
@click.option(
    "--site",
    type=click.Choice(["neutral", "a", "b"], case_sensitive=False),
    help="Whose floor it is.  [default: neutral]",
)
@without_option
@playing_option
@click.option("--date", type=Day(), help="Forecast their scheduled game that day, with its floor, rest and travel.")
@click.option("--spread", type=Points(), help="A bookmaker's spread for TEAM_A, negative when it is favored.")
@click.option("--total", type=Points(), help="A bookmaker's total.")
@click.option("--price", metavar="ODDS", help="The price of the spread and the total.  [default: -110]")
@click.option("--price-a", metavar="ODDS", help="The price of TEAM_A's side of the spread.")
@click.option("--price-b", metavar="ODDS", help="The price of TEAM_B's side of the spread.")
@click.option("--price-over", metavar="ODDS", help="The price of the over.")
@click.option("--price-under", metavar="ODDS", help="The price of the under.")
@click.option("--moneyline-a", metavar="ODDS", help="The price of TEAM_A to win: -150, 1.67 or 4/6.")
@click.option("--moneyline-b", metavar="ODDS", help="The price of TEAM_B to win.")
@json_option
@click.pass_obj
def predict_command(
    home: Path,
    team_a: str,
    team_b: str,
    league: str,
    site: "Site | None",
    without: tuple[str, ...],
    playing: tuple[str, ...],
    date: datetime.date | None,
    as_json: bool,
    **lines: Any,
) -> None:
    """Forecast a game between any two teams, by name or id.

    \b
    tipoff predict Duke UNC --site a
    tipoff predict UConn "South Carolina" --league wbb --spread -3.5 --total 141
    """
    import msgspec

    from tipoff import load
    from tipoff.forecast.markets import Offer

    if site and date:
        raise click.UsageError("A scheduled game has its own floor. Give --site or --date, not both.")
    offer = Offer(**lines)
    forecast = load(league, home)
    try:
        matchup = forecast.matchup(team_a, team_b, site or "neutral", without, date, playing)
    except UnknownNameError as error:
        if league != "nba" and all(map(load("nba", home).names.find, (team_a, team_b))) and not without + playing:
            raise UnknownNameError(f"{error} For the NBA's teams, add --league nba.") from error
        raise
    if as_json:
        click.echo(msgspec.json.encode(matchup.report(offer)))
        return
    sections = [headline(matchup), sides(matchup), reasons(matchup), players(matchup), "" if date else coming(matchup)]
    if bets := matchup.bets(offer):
        sections.append(bets_table(matchup, bets))
    click.echo("\n\n".join([*filter(None, sections), sign_off(forecast)]))


def headline(matchup: "Matchup") -> str:
    edge = abs(round(matchup.margin, 1))
    verdict = click.style(f"{matchup.favorite.name} by {edge}" if edge else "Dead even", bold=True)
    return f"{verdict} {matchup.floor()}, total {matchup.total:.1f}"


def coming(matchup: "Matchup") -> str:
    games = (f"For their game {matchup.floor(game.site)}, use --date {game.date}" for game in matchup.meetings)
    return "\n".join(games)


def sides(matchup: "Matchup") -> str:
    from tipoff.formatting import percent

    columns = [(matchup.a, matchup.b), matchup.scores, (matchup.p_a, matchup.p_b), (-1, 1), matchup.moneylines]
    rows = [
        [
            team.name,
            f"{team.wins}-{team.losses}",
            str(team.rank),
            str(score),
            percent(wins, 1),
            f"{sign * matchup.margin:+z.1f}",
            f"{moneyline:+}",
        ]
        for team, score, wins, sign, moneyline in zip(*columns, strict=True)
    ]
    return table(["Team", "Record", "Rank", "Score", "Wins", "Spread", "Fair moneyline"], rows)


def reasons(matchup: "Matchup") -> str:
    from tipoff.forecast.matchup import PART_LABELS

    rows = [
        [PART_LABELS[part], f"{abs(points):.1f}", (matchup.a if points > 0 else matchup.b).name]
        for part, points in matchup.parts.items()
        if round(points, 1)
    ]
    return table(["Why", "Points", "To"], rows, left=(0, 2)) if rows else ""


def players(matchup: "Matchup") -> str:
    from tipoff.forecast.missing import missing_lately, status

    teams = matchup.a, matchup.b
    marks = {player.id: "marked out" for player in matchup.without} | {each.id: "marked in" for each in matchup.playing}
    listed = [(team, player, marks[player.id]) for team in teams for player in team.rotation if player.id in marks]
    listed += [(team, player, status(player)) for team, player in missing_lately(teams, marks)]
    rows = [[player.name, team.name, f"{player.worth:+z.1f}", words] for team, player, words in listed]
    return table(["Player", "Team", "Worth", "Status"], rows, left=(0, 1, 3)) if rows else ""


def bets_table(matchup: "Matchup", bets: list["Bet"]) -> str:
    from tipoff.formatting import percent

    def name(bet: "Bet") -> str:
        side = {"a": matchup.a.name, "b": matchup.b.name}.get(bet.side, bet.side.title())
        return f"{side} to win" if bet.line is None else f"{side} {bet.line:{'+zg' if bet.market == 'spread' else 'g'}}"

    def figures(bet: "Bet") -> list[str]:
        push, stake = percent(bet.push, 1) if bet.push else "-", percent(bet.kelly, 1) if bet.kelly else "-"
        return (
            ["?"] * 3 + ["-"] if bet.question else [percent(bet.chance, 1), push, f"{bet.expected_value:+z.1%}", stake]
        )

    rows = [[name(bet), f"{bet.american:+}", *figures(bet)] for bet in bets]
    notes = list(dict.fromkeys(bet.question for bet in bets if bet.question))
    if not notes:
        edge = "" if any(bet.kelly for bet in bets) else "No edge here. "
        notes = [f"{edge}These chances start from the bookmaker's, and move only part of the way to the forecast's."]
    return "\n".join([table(["Bet", "Price", "Wins", "Push", "Expected value", "Full Kelly"], rows), *notes])
