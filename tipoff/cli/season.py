"""`tipoff season`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tipoff.cli.options import OUTPUT_FILE, json_option, league_option
from tipoff.cli.sign_off import sign_off
from tipoff.cli.tables import table

if TYPE_CHECKING:
    from tipoff.bracket.outlook import SeasonReport, TeamSeason
    from tipoff.forecast.forecast import Forecast

WORTH_LISTING = 0.1  # the chance of a bid from which a college team is listed unasked


@click.command("season")
@league_option
@click.option("--team", metavar="TEAM", help="One team, with its résumé and its chance of each seed and round.")
@click.option("--conference", default="", metavar="NAME", help="One conference's teams, by projected finish.")
@click.option("--all", "everyone", is_flag=True, help="List the college teams with under a 10% chance of a bid too.")
@click.option("--csv", "out", type=OUTPUT_FILE, help="Write every column to this CSV file.")
@json_option
@click.pass_obj
def season_command(
    home: Path, league: str, team: str | None, conference: str, everyone: bool, out: Path | None, as_json: bool
) -> None:
    """Show where each team will finish, and its chance of getting in.

    \b
    tipoff season
    tipoff season --league wbb --conference "Big Ten"
    tipoff season --team Indiana
    """
    import msgspec

    from tipoff import load
    from tipoff.bracket.outlook import flat_rows, narrowed, season_report
    from tipoff.forecast.selection import select_teams
    from tipoff.formatting import season
    from tipoff.sheets.writing import write_sheet

    forecast = load(league, home)
    chosen = select_teams(forecast, conference, str(forecast.team(team).id) if team else "")
    report = narrowed(season_report(forecast), chosen)
    if not report.teams:
        raise click.UsageError(f"{team} is not in the {conference}. Give --team or --conference alone.")
    if out:
        rows = flat_rows(forecast, report.teams)
        write_sheet(out, list(rows[0]), (row.values() for row in rows))
        click.echo(f"Wrote {len(rows)} teams to {out}.", err=as_json)
    if as_json:
        click.echo(msgspec.json.encode(report))
    if out or as_json:
        return
    teams = report.teams
    if conference:
        teams = sorted(teams, key=lambda row: row.place or 0)
    elif forecast.league.college and not (team or everyone):
        teams = [row for row in teams if row.p_bid >= WORTH_LISTING]
    state = "the regular season is over" if report.selected else f"{report.simulations:,} simulated seasons"
    title = f"{forecast.league.name}, {season(forecast.season)}: {state}"
    sections = [click.style(title, bold=True), chances_table(forecast, report, teams)]
    if team:
        sections.append(one_team(forecast, teams[0]))
    elif report.bubble and not conference:
        groups = {"Last four in": report.bubble.last_in, "First four out": report.bubble.first_out}
        sections.append(
            "\n".join(f"{name}: {', '.join(forecast.team(one).name for one in ids)}" for name, ids in groups.items())
        )
    click.echo("\n\n".join([*sections, *report.notes, sign_off(forecast)]))


def chances_table(forecast: "Forecast", report: "SeasonReport", teams: list["TeamSeason"]) -> str:
    from tipoff.bracket.outlook import projected_record, span
    from tipoff.formatting import percent

    def cells(row: "TeamSeason") -> list[str]:
        ways_in = [row.p_automatic] if forecast.league.college else [row.p_automatic, row.p_play_in]
        return [
            row.name + (" (a guess)" if row.guessed else "" if row.eligible else " (ineligible)"),
            row.conference,
            "{}–{}".format(*row.record),
            projected_record(row.wins, row.losses),
            span(row.wins_range),
            projected_record(row.conference_wins, row.conference_losses),
            *(report.chance(chance, row.finished) for chance in (row.p_conference, *ways_in)),
            report.chance(row.p_bid, row.qualified),
            str(row.seed or ""),
            percent(row.odds[-1] or None, 1),
        ]

    ways_in = ["Auto bid", "Bid"] if forecast.league.college else ["Direct", "Play-in", "Playoffs"]
    header = [
        "Team",
        "Conference",
        "Now",
        "Projected",
        "Wins, 80%",
        "In conf.",
        "Conf. title",
        *ways_in,
        "Seed",
        "Title",
    ]
    return table(header, list(map(cells, teams)), left=(0, 1))


def one_team(forecast: "Forecast", row: "TeamSeason") -> str:
    from tipoff.bracket.outlook import stages
    from tipoff.formatting import ordinal, percent, signed

    lines = []
    if resume := row.resume:
        quadrants = ", ".join(f"Q{number} {wins}–{losses}" for number, (wins, losses) in enumerate(resume.quadrants, 1))
        lines.append(
            f"Résumé: {signed(resume.wins_above_bubble)} wins above bubble, "
            f"{ordinal(resume.strength_of_record)} in strength of record; {quadrants}"
        )
    if seeds := [f"No. {seed} {percent(chance)}" for seed, chance in enumerate(row.seeds, 1) if chance > 0.005]:
        lines.append(f"Seed: {', '.join(seeds)}")
    rounds = (f"{name} {percent(chance, 1)}" for name, chance in zip(stages(forecast), row.odds, strict=True))
    return "\n".join([*lines, f"Rounds: {', '.join(rounds)}"])
