"""`tipoff bracket`."""

import secrets
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.cli.options import college_option, json_option, playing_option, without_option
from tipoff.cli.own_chances import WithOwn, own_chances_options
from tipoff.cli.sign_off import sign_off
from tipoff.cli.tables import table
from tipoff.cli.tournament import (
    LOCAL_SITE,
    STAGE_HELP,
    field_option,
    load_with_field,
    scoring_option,
    semifinals_option,
)

if TYPE_CHECKING:
    from tipoff.bracket.report import BracketReport


@click.command("bracket")
@college_option
@field_option
@semifinals_option
@own_chances_options
@without_option
@playing_option
@click.option("--picks", default="", metavar="LINK", help="A bracket to start from: a Tipoff link, or its code.")
@click.option("--pick", multiple=True, metavar="TEAM[:STAGE]", help=STAGE_HELP)
@click.option(
    "--fill",
    type=click.Choice(["points", "favourites", "favorites", "random"], case_sensitive=False),
    metavar="[points|favorites|random]",
    help="Finish the bracket for the most expected points, with favorites, or by a random draw.  "
    "[default: points; none with --json or --csv]",
)
@click.option("--draw", type=click.IntRange(min=0), help="Which random draw to make.  [default: a new one]")
@scoring_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the round odds as CSV.")
@json_option
@click.pass_obj
def bracket_command(
    home: Path, league: str, with_own: WithOwn, draw: int | None, as_csv: bool, as_json: bool, **asked: Any
) -> None:
    """Print each team's odds of reaching each round, and a filled bracket.

    \b
    tipoff bracket --league wbb
    tipoff bracket --pick Houston --pick Duke:final-four --scoring yahoo,upset=2
    """
    import msgspec

    from tipoff.bracket.named import reopened_note
    from tipoff.bracket.report import BracketQuery, answer, odds_csv
    from tipoff.forecast.missing import marks_in_words

    if as_csv and as_json:
        raise click.UsageError("Give --csv or --json, not both.")
    forecast = with_own(load_with_field(league, home, asked.pop("field"), asked.pop("semifinals")))
    query = BracketQuery(draw=secrets.randbits(32) if draw is None else draw, **asked)
    if as_csv or as_json:
        _, report = answer(forecast, query)
        if as_csv:
            for note in filter(None, [*report.notes, reopened_note(report.reopened)]):
                click.echo(note, err=True)
        click.echo(odds_csv(report).rstrip() if as_csv else msgspec.json.encode(report))
        return
    # The odds follow the user's own picks, but not the ones filled in, which would leave nothing to chance.
    _, before = answer(forecast, msgspec.structs.replace(query, fill=None))
    _, filled = answer(forecast, msgspec.structs.replace(query, fill=query.fill or "points"))
    title = click.style(f"{forecast.league.name}, {filled.season} tournament", bold=True)
    marks = marks_in_words(filled.without, filled.playing)
    notes = [*filled.notes, reopened_note(filled.reopened), marks and f"W{marks[1:]}."]
    sections = [title, *notes, odds_table(before), *regions(filled), standing(filled)]
    click.echo("\n\n".join([*filter(None, sections), sign_off(forecast)]))


def odds_table(report: "BracketReport") -> str:
    from tipoff.bracket.report import best_first
    from tipoff.bracket.stages import STAGE_NAMES
    from tipoff.formatting import percent

    rows = [
        [team.name + " (guess)" * team.guessed, str(team.seed), team.region]
        + [percent(chance, 1) if chance else "-" for chance in team.odds]
        for team in best_first(report.teams)
    ]
    return table(["Team", "Seed", "Region", *STAGE_NAMES], rows, left=(0, 2))


def regions(report: "BracketReport") -> list[str]:
    """A block for each region, with each winner beside the games that lead to it, then the Final Four."""
    from tipoff.bracket.stages import STAGE_NAMES

    teams = {team.id: team for team in report.teams}

    def name(*ids: int | None) -> str:
        named = [teams[team] for team in ids if team is not None]
        return f"{named[0].seed:>2} {' / '.join(team.name for team in named)}"

    blocks = []
    first_round = (game for game in report.games if game.round == 1)
    for number, (region, games) in enumerate(groupby(first_round, lambda game: game.region)):
        slots = [name(*side.ids) for game in games for side in (game.top, game.bottom)]
        rows = [[slot, "", "", "", ""] for slot in slots]
        for round_, winners in enumerate(report.rounds[:4], 1):
            count = len(slots) >> round_
            for place, winner in enumerate(winners[number * count : (number + 1) * count]):
                rows[(place << round_) + (1 << round_ - 1) - 1][round_] = name(winner)
        blocks.append(table([str(region), *STAGE_NAMES[:4]], rows, left=range(5)))
    semifinalists, finalists, (champion,) = report.rounds[3:]
    last = [
        [name(team), name(finalists[place // 2]) * (place % 2 == 0), name(champion) * (place == 1)]
        for place, team in enumerate(semifinalists)
    ]
    return [*blocks, table(list(STAGE_NAMES[3:]), last, left=range(3))]


def standing(report: "BracketReport") -> str:
    score = report.score
    lines = [f"Expected score {score.expected:,.1f} of a possible {score.possible:,g} ({report.scoring})."]
    if score.right or score.wrong:
        lines.append(f"So far {score.points:,g} points: {score.right} right, {score.wrong} wrong.")
    lines.append(f"Tiebreaker: {report.tiebreaker} points in the final.")
    lines.append(f"With `tipoff serve` running: {LOCAL_SITE}/{report.league}/bracket?picks={report.picks}")
    return "\n".join(lines)
