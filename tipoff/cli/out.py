"""tipoff out"""

from pathlib import Path

import click

from tipoff import clock
from tipoff.cli.options import league_option
from tipoff.cli.tables import table
from tipoff.errors import TipoffError
from tipoff.forecast.files import forecast_path, read_dictionary
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.out_list import Listing, listing, out_list_path, read_out_list, write_out_list
from tipoff.names.players import PlayerSearch
from tipoff.names.spelling import one_of


@click.command()
@click.argument("players", nargs=-1, metavar="[PLAYER]...")
@league_option
@click.option("--back", multiple=True, metavar="PLAYER", help="Take a player off the list. Repeat for more.")
@click.option("--clear", is_flag=True, help="Start from an empty list.")
@click.pass_obj
def out_command(home: Path, players: tuple[str, ...], league: str, back: tuple[str, ...], clear: bool) -> None:
    """Add players to your list of who is out, or show the list.

    Every page, command and Kaggle file uses it. A player who plays again leaves it.
    """
    forecast = Forecast(read_dictionary(forecast_path(home, league)))
    listed = [] if clear else read_out_list(forecast, home, strict=True)
    for name in back:
        leaving = on_the_list(listed, name)
        listed = [one for one in listed if (one.name, one.id) != leaving]
    for team, player in forecast.absences(players):
        notes = next((one.notes for one in listed if one.id == str(player.id)), {})
        listed = [one for one in listed if one.id != str(player.id)] + [listing(team, player, clock.today(), notes)]
    if changed := players or back or clear:
        write_out_list(home, league, listed)
    click.echo(described(forecast, listed) if listed else f"No {league} player is listed out.")
    if listed:
        click.echo(f"\nThe list is {out_list_path(home, league)}.")
    if changed:
        from tipoff.data.store import Store
        from tipoff.publish.dictionary import take_in_out_list

        if not take_in_out_list(Store(home, league)) and listed and forecast.dictionary.outlook:
            click.echo("The season outlook leaves the list aside, since this forecast was not published from here.")


def on_the_list(listed: list[Listing], text: str) -> tuple[str, str]:
    """The name and id of the one listed player that the text fits."""
    by_name = PlayerSearch(one.name for one in listed).find(text)
    positions = by_name or PlayerSearch(f"{one.name} {one.team} {one.id}" for one in listed).find(text)
    fits = [listed[position] for position in positions]
    exact = [one for one in fits if text.casefold() in (one.name.casefold(), one.id)]
    if len(players := list(dict.fromkeys((one.name, one.id) for one in exact or fits))) == 1:
        return players[0]
    choices = [f"{one.name} ({one.team})" for one in fits]
    raise TipoffError(f"{text!r} could be {one_of(choices)}." if fits else f"{text!r} is not on the list.")


def described(forecast: Forecast, listed: list[Listing]) -> str:
    absences = [one.found for one in listed if one.found]

    def change(one: Listing) -> str:
        return f"{forecast.lineup_shift(one.found[0], absences)[0]:+z.1f}" if one.found else "in no rotation"

    rows = [[one.name, one.team, str(one.since or ""), change(one)] for one in listed]
    return table(["Player", "Team", "Since", "Team's change"], rows, left=(0, 1, 2))
