"""`tipoff kaggle`."""

from pathlib import Path

import click

from tipoff.cli.options import INPUT_FILE, OUTPUT_FILE, without_option


@click.command("kaggle")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=OUTPUT_FILE, default="submission.csv", show_default=True, help="The file to write.")
@click.option("--sample", type=INPUT_FILE, help="The sample submission to follow. Default: the folder's latest stage.")
@without_option
@click.pass_obj
def kaggle_command(home: Path, folder: Path, out: Path, sample: Path | None, without: tuple[str, ...]) -> None:
    """Write a March Mania submission, men's and women's, from the FOLDER of Kaggle's data."""
    from tipoff import load
    from tipoff.kaggle.submission import find_sample, make_submission, read_sample
    from tipoff.leagues import selection_sunday
    from tipoff.sheets import write_sheet

    rows = read_sample(sample or find_sample(folder))
    if out.exists() and out.samefile(rows.path):
        raise click.UsageError("--out would overwrite the sample submission. Choose another file.")
    forecasts = {league: load(league, home) for league in rows.pairs}
    submission = make_submission(folder, rows, forecasts, without)
    write_sheet(out, ["ID", "Pred"], submission.chances.items())

    click.echo(f"Wrote {len(submission.chances):,} rows to {out}.")
    for league, forecast in forecasts.items():
        line = f"{forecast.league.short_name}: {len(rows.pairs[league]):,} pairs, from data to {forecast.as_of}."
        if hosted := submission.hosted.get(league):
            line += f" {hosted} are on a host's floor."
        elif hosted == 0:
            line += " No hosts are known yet, so all are on a neutral floor."
        if forecast.as_of < (sunday := selection_sunday(forecast.season)):
            line += f" After Selection Sunday ({sunday}), run tipoff update and write this again."
        click.echo(line)
    for team, player in submission.absences:
        click.echo(f"Without {player.name} ({team.name}): {-player.chance * player.worth:+z.1f} points a game.")
