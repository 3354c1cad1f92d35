"""tipoff out"""

from pathlib import Path

import click

from tipoff import clock
from tipoff.cli.options import league_option
from tipoff.cli.tables import table
from tipoff.errors import TipoffError
from tipoff.forecast.files import forecast_path, read_dictionary
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.out_list import Listing, out_list_path, read_out_list, write_out_list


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
    listed = {} if clear else {listing.player.id: listing for listing in read_out_list(forecast, home)}
    for _, player in forecast.absences(back):
        if not listed.pop(player.id, None):
            raise TipoffError(f"{player.name} is not on the list.")
    listed |= {player.id: Listing(team, player, clock.today()) for team, player in forecast.absences(players)}
    if players or back or clear:
        write_out_list(forecast, home, listed.values(), clock.today())
    if not listed:
        click.echo(f"No {league} player is listed out.")
        return
    absences = [(team, player) for team, player, _ in listed.values()]
    rows = [
        [player.name, team.name, str(since or ""), f"{forecast.lineup_shift(team, absences)[0]:+z.1f}"]
        for team, player, since in listed.values()
    ]
    click.echo(table(["Player", "Team", "Since", "Team's change"], rows, left=(0, 1, 2)))
    click.echo(f"\nThe list is {out_list_path(home, league)}.")
