"""`tipoff pool`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from tipoff.bracket.pool import ONE_THREAD
from tipoff.cli.options import INPUT_FILE, college_option, json_option, playing_option, without_option
from tipoff.cli.own_chances import WithOwn, own_chances_options
from tipoff.cli.sign_off import sign_off
from tipoff.cli.standings import rooting
from tipoff.cli.tables import table
from tipoff.cli.tournament import (
    LOCAL_SITE,
    STAGE_HELP,
    field_option,
    file_text,
    load_with_field,
    payouts_option,
    scoring_option,
    semifinals_option,
)
from tipoff.errors import TipoffError

if TYPE_CHECKING:
    from tipoff.bracket.pool.advice import Advice, Chances, Entry
    from tipoff.forecast.forecast import Forecast


@click.command("pool")
@college_option
@click.option("--size", type=click.IntRange(2, 100_000), required=True, help="Entries in the pool, yours included.")
@click.option("--entries", type=click.IntRange(1, 25), default=1, help="How many are yours. They are chosen together.")
@field_option
@semifinals_option
@own_chances_options
@click.option(
    "--shares", "--picks", "shares", type=INPUT_FILE, help="The public's pick shares: CSV or .xlsx, a column a round."
)
@scoring_option
@payouts_option
@click.option("--lock", multiple=True, metavar="TEAM[:STAGE]", help=STAGE_HELP)
@click.option("--keep", "picks", default="", metavar="LINK", help="Lock every pick in a bracket link.")
@click.option("--chance", "bracket", default="", metavar="LINK", help="Only say how likely this bracket is to win.")
@without_option
@playing_option
@click.option(
    "--favorite", "--favourite", "favourite", multiple=True, metavar="TEAM", help="A local team that rivals overpick."
)
@click.option("--boost", type=float, default=2.0, show_default=True, help="Multiplies rivals' odds on a favorite.")
@json_option
@click.pass_obj
def pool_command(
    home: Path,
    league: str,
    field: Path | None,
    shares: Path | None,
    bracket: str,
    with_own: WithOwn,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the bracket most likely to win your pool.

    \b
    tipoff pool --size 100
    tipoff pool --size 500 --entries 3 --payouts 70,20,10 --scoring yahoo,upset=2 --lock Duke:final-four
    tipoff pool --size 100 --chance LINK
    """
    os.environ.update(ONE_THREAD)  # before numpy loads
    import msgspec

    from tipoff.bracket.pool.advice import advise
    from tipoff.bracket.pool.request import PoolRequest, checked
    from tipoff.bracket.pool.shares_file import COLUMNS

    forecast = with_own(load_with_field(league, home, field, options.pop("semifinals")))
    options["shares"] = file_text(shares, COLUMNS) if shares else ""
    if bracket:
        echo_outlook(forecast, bracket, options, str(shares), as_json)
        return
    advice = advise(forecast, checked(PoolRequest, options), str(shares))
    if as_json:
        click.echo(msgspec.json.encode(advice))
        return
    brackets = [describe(forecast, advice, entry) for entry in advice.brackets]
    click.echo("\n\n".join([*brackets, summary(advice), sign_off(forecast)]))


def echo_outlook(forecast: "Forecast", link: str, options: dict[str, Any], shares_name: str, as_json: bool) -> None:
    import msgspec

    from tipoff.bracket.pool.chance import outlook
    from tipoff.bracket.pool.labels import chance, with_error
    from tipoff.bracket.pool.request import ChanceRequest, checked
    from tipoff.formatting import ordinal

    if options["lock"] or options["picks"] or options["favourite"] or options["entries"] > 1:
        raise TipoffError("--chance takes one bracket as it stands, with no --entries, --lock, --keep or --favorite.")
    asked = {name: options[name] for name in ChanceRequest.__struct_fields__} | {"picks": link}
    if click.get_current_context().get_parameter_source("scoring") is ParameterSource.DEFAULT:
        del asked["scoring"]  # the link's own then holds
    found = outlook(forecast, checked(ChanceRequest, asked), shares_name)
    lines = [f"Your bracket wins {chance(found.p_win, found.p_win_error)} of pools of {found.size:,}."]
    if found.payouts != [1]:
        lines.append(f"Its expected payout is {with_error(found.payout, found.payout_error)}.")
    if found.games_played:
        score = f"{found.score.points:,.10g} points of a possible {found.score.possible:,.10g}"
        lines.append(f"It has {score}, and would stand about {ordinal(found.place)} today.")
    notes = "\n".join(found.notes)
    sections = ["\n".join(lines), rooting(found, "Your bracket"), notes, sign_off(forecast)]
    click.echo(msgspec.json.encode(found) if as_json else "\n\n".join(filter(None, sections)))


def describe(forecast: "Forecast", advice: "Advice", entry: "Entry") -> str:
    from tipoff.bracket.stages import stage_names
    from tipoff.bracket.tree import build_tree
    from tipoff.formatting import percent

    tree = build_tree(forecast)
    rounds = [[int(tree.slot[tree.positions[team]]) for team in teams] for teams in entry.rounds]
    title = f"Entry {advice.brackets.index(entry) + 1}" if len(advice.brackets) > 1 else "Your bracket"
    lines = [click.style(f"{title}: {forecast.team(entry.rounds[-1][0]).name} to win it all", bold=True)]
    for stage, slots in list(zip(stage_names(tree), rounds, strict=True))[-2::-1]:
        names = ", ".join(f"{tree.seeds[tree.slot_team(s)]} {tree.slot_name(s)}".replace(" ", "\xa0") for s in slots)
        lines.append(click.wrap_text(names, 110, f"{stage:13}", " " * 13).replace("\xa0", " "))
    lines += [f"{'Tiebreaker':13}{entry.tiebreaker} points in the final", f"{'Open it':13}{LOCAL_SITE}{entry.url}"]
    rows = [
        [
            f"{left.pick.name}: {left.stage}",
            percent(left.pick.chance, 1),
            percent(left.pick.share, 1),
            f"{left.crowd.name} ({percent(left.crowd.chance, 1)}, picked by {percent(left.crowd.share, 1)})",
            left.why,
        ]
        for left in entry.departures
    ]
    if rows and len(advice.brackets) == 1:
        lines += ["", table(["Against the crowd", "Chance", "Picked", "Crowd's pick", "Why"], rows, left=(0, 3, 4))]
    return "\n".join(lines)


def summary(advice: "Advice") -> str:
    from tipoff.bracket.pool.labels import chance, with_error

    count = len(advice.brackets)
    compared: dict[str, Chances] = {f"Entry {n}": entry for n, entry in enumerate(advice.brackets, 1) if count > 1}
    compared["Your bracket" if count == 1 else f"Your {count} together"] = advice.together
    compared["All favorites" if count == 1 else "All favorites, one entry"] = advice.favourites
    compared["An average entry" if count == 1 else f"{count} average entries"] = advice.average
    columns = 2 if advice.payouts == [1] else 3
    rows = [
        [name, chance(each.p_win, each.p_win_error), with_error(each.payout, each.payout_error)][:columns]
        for name, each in compared.items()
    ]
    header = [f"In a pool of {advice.size:,}", "Chance of winning", "Expected payout"][:columns]
    return "\n".join([table(header, rows), "", *advice.notes])
