"""`--probabilities`, for `bracket`, `pool`, `standings` and `serve`."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tipoff.cli.options import INPUT_FILE

if TYPE_CHECKING:
    from tipoff.forecast.forecast import Forecast

WithOwn = Callable[["Forecast"], "Forecast"]


def own_chances_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `with_own`, which puts the user's chances, if any, in a forecast that has its field."""

    @click.option(
        "--probabilities",
        type=INPUT_FILE,
        help="Your own win chances in place of Tipoff's: a Kaggle submission, team_a,team_b,p_a or team,rating.",
    )
    @click.option(
        "--kaggle", type=click.Path(exists=True, path_type=Path), help="Kaggle's zip or folder, for a submission's ids."
    )
    @wraps(command)
    def with_options(*arguments: Any, probabilities: Path | None, kaggle: Path | None, **options: Any) -> None:
        if kaggle and not probabilities:
            raise click.UsageError("--kaggle goes with --probabilities.")
        command(*arguments, with_own=partial(applied, probabilities, kaggle, options["league"]), **options)

    return with_options


def applied(probabilities: Path | None, kaggle: Path | None, league: str, forecast: "Forecast") -> "Forecast":
    if not probabilities:
        return forecast
    from tipoff.kaggle.own_chances import with_chances_file

    return with_chances_file(forecast, probabilities, kaggle, league)
