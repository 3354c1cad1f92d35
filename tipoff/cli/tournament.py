"""What `bracket`, `pool`, `standings` and `serve` share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tipoff.cli.options import INPUT_FILE
from tipoff.errors import TipoffError

if TYPE_CHECKING:
    from tipoff.forecast.forecast import Forecast
    from tipoff.sheets.sheet import Columns

MOST_FILE_BYTES = 20_000_000
LOCAL_SITE = "http://127.0.0.1:8000"

field_option = click.option(
    "--field", type=INPUT_FILE, help="A CSV or .xlsx file of region,seed,team to use in place of the published field."
)
semifinals_option = click.option(
    "--semifinals",
    default="",
    metavar="REGION-REGION",
    envvar="TIPOFF_SEMIFINALS",
    help="Two regions that meet, while the schedule does not say: East-South, or mbb:East-South,wbb:1-4 for both "
    "leagues. Default: TIPOFF_SEMIFINALS.",
)
scoring_option = click.option(
    "--scoring",
    default="espn",
    show_default=True,
    help="espn, yahoo, cbs, linear, fibonacci or six rounds' points, then any house rules: 1-2-4-8-16-32,upset=2",
)
payouts_option = click.option(
    "--payouts", default="", metavar="PRIZES", help="The prize for each place, as in 70,20,10. Default: first only."
)
STAGE_HELP = "Take a team to the title, or to round-of-32, sweet-16, elite-8, final-four or final. Repeat for more."


def load_with_field(league: str, home: Path, field: Path | None, semifinals: str = "") -> "Forecast":
    from tipoff import load
    from tipoff.bracket.field_file import with_field_file
    from tipoff.bracket.semifinals import by_league, with_semifinals

    return with_semifinals(with_field_file(load(league, home), field), by_league(semifinals, league).get(league))


def file_text(path: Path, columns: "Columns | None" = None) -> str:
    """Of a workbook, the tab that has the `columns`."""
    from tipoff.sheets.reading import decode

    with path.open("rb") as file:
        content = file.read(MOST_FILE_BYTES + 1)
    if len(content) > MOST_FILE_BYTES:
        raise TipoffError(f"{path} is larger than {MOST_FILE_BYTES // 1_000_000} MB.")
    if not content.strip():
        raise TipoffError(f"{path} is empty.")
    return decode(content, str(path), columns)
