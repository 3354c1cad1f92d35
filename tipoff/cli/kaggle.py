"""`tipoff kaggle`."""

from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tipoff.cli.options import INPUT_FILE, OUTPUT_FILE, Seasons, playing_option, without_option
from tipoff.cli.tables import table
from tipoff.errors import TipoffError
from tipoff.leagues import LEAGUES, selection_sunday

if TYPE_CHECKING:
    from tipoff.kaggle.submission import Section

folder_argument = click.argument("folder", type=click.Path(exists=True, path_type=Path))
sample_option = click.option("--sample", type=INPUT_FILE, help="A sample submission to follow in place of FOLDER's.")
stage_option = click.option(
    "--stage", type=click.IntRange(1, 2), help="Follow this stage's sample. Default: FOLDER's latest stage."
)


class WriteByDefault(click.Group):
    """`tipoff kaggle FOLDER` is `tipoff kaggle write FOLDER`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["write", *args])


@click.group("kaggle", cls=WriteByDefault)
def kaggle_command() -> None:
    """Write, check and score March Mania submissions. FOLDER is Kaggle's zip, or the folder that holds its files.

    `tipoff kaggle FOLDER` is short for `tipoff kaggle write FOLDER`.
    """


@kaggle_command.command("write")
@folder_argument
@click.option("--out", type=OUTPUT_FILE, default="submission.csv", show_default=True, help="The file to write.")
@sample_option
@stage_option
@click.option("--seasons", type=Seasons(), help="Write every pair of these seasons, as in 2022-2025, with no sample.")
@without_option
@playing_option
@click.option("--blend", multiple=True, metavar="FILE[=WEIGHT]", help="Mix in another submission. Repeat for more.")
@click.option(
    "--override",
    multiple=True,
    metavar="GAME",
    help="Set a game or a run: 'mbb:Duke over UNC=0.8', 'wbb:UConn=final-four'. Repeat for more.",
)
@click.pass_obj
def write_command(
    home: Path,
    folder: Path,
    out: Path,
    sample: Path | None,
    stage: int | None,
    seasons: range | None,
    without: tuple[str, ...],
    playing: tuple[str, ...],
    blend: tuple[str, ...],
    override: tuple[str, ...],
) -> None:
    """Write a submission, men's and women's."""
    from tipoff.kaggle import adjust
    from tipoff.kaggle.download import Download
    from tipoff.kaggle.rows import every_pair, read_sample
    from tipoff.kaggle.submission import find_players, make_submission, sections_of
    from tipoff.publish.entry.forecasts import entry_forecasts
    from tipoff.sheets import write_sheet

    our_weight, weights = adjust.blend_weights(blend)
    if sum(map(bool, (sample, stage, seasons))) > 1:
        raise click.UsageError("--sample, --stage and --seasons each say which rows to write. Give one of them.")
    rows = every_pair(folder, seasons) if seasons else read_sample(folder, sample, stage)
    inputs = [folder, sample, *weights, *(file for file in Download(folder).named("Sample") if isinstance(file, Path))]
    if out.exists() and any(file and file.exists() and out.samefile(file) for file in inputs):
        raise click.UsageError("--out would overwrite the sample submission or a blended file. Choose another file.")
    sections = sections_of(folder, rows, entry_forecasts(home, list(rows.pairs), folder))
    absences, back = find_players(sections, without), find_players(sections, playing)
    overridden = adjust.overrides(override, sections)
    chances = adjust.blend(make_submission(rows, sections, absences, back), our_weight, weights) | overridden
    write_sheet(out, ["ID", "Pred"], chances.items())

    click.echo(f"Wrote {len(chances):,} rows to {out}.")
    for section in sections:
        click.echo(describe(section))
        for team in section.forecast.teams:
            marks = [f"without {player.name}" for own, player in absences if own is team]
            if marks := marks + [f"with {player.name}" for own, player in back if own is team]:
                shift, _ = section.forecast.lineup_shift(team, absences, back)
                click.echo(f"{team.name} {' and '.join(marks)}: {shift:+z.1f} points a game.")
    if weights:
        shares = ", ".join(f"{weight:.0%} {path.name}" for path, weight in weights.items())
        click.echo(f"Blended {our_weight:.0%} Tipoff, {shares}.")
    if overridden:
        click.echo(f"Overrode {len(overridden):,} {'rows' if len(overridden) > 1 else 'row'}.")


def describe(section: "Section") -> str:
    """Where a section's chances come from, and whatever in them is still a guess."""
    from tipoff.bracket.notes import field_notes

    forecast = section.forecast
    name = f"{forecast.league.short_name}, {forecast.season}"
    words = [f"{name}: {len(section.pairs):,} pairs, from data to {forecast.as_of}."]
    if forecast.dictionary.model == "market":
        words.append("This is the market model, which also learns from betting lines.")
    if forecast.league.host_seeds(forecast.season):
        hosts = f"{len(section.sites)} are on a host's floor."
        words.append(hosts if section.sites else "No hosts are known yet, so all are on a neutral floor.")
    if section.tree:
        words += field_notes(section.tree)
    if forecast.as_of < (sunday := selection_sunday(forecast.season)):
        words.append(f"After Selection Sunday ({sunday}), run tipoff update and write this again.")
    return " ".join(words)


@kaggle_command.command("check")
@folder_argument
@click.argument("file", type=INPUT_FILE)
@sample_option
@stage_option
def check_command(folder: Path, file: Path, sample: Path | None, stage: int | None) -> None:
    """Check FILE against the sample submission before you upload it."""
    from tipoff.kaggle.rows import read_sample, upload_problems

    rows = read_sample(folder, sample, stage)
    if problems := upload_problems(file, rows):
        raise TipoffError("\n  ".join([f"{file} does not fit {rows.name}:", *problems]))
    click.echo(f"{file} has all {len(rows.ids):,} rows of {rows.name}, each with a chance from 0 to 1.")


@kaggle_command.command("score")
@folder_argument
@click.argument("file", type=INPUT_FILE)
@click.pass_obj
def score_command(home: Path, folder: Path, file: Path) -> None:
    """Score FILE on the tournament results at hand, beside Tipoff's own submission."""
    from tipoff.kaggle.rows import read_submission
    from tipoff.publish.entry.scores import score_submission

    scores, notes = score_submission(home, folder, *read_submission(file))
    rows = []
    for league, season, games, brier, ours, gap, low, high in scores.itertuples(index=False):
        verdict = "Yours is better" if high < 0 else "Tipoff is better" if low > 0 else "Too close to call"
        verdict = "The same" if max(abs(low), abs(high)) < 5e-5 else verdict
        beside = [f"{ours:.4f}", f"{gap:+z.4f}", f"{low:+z.4f} to {high:+z.4f}", verdict]
        name = LEAGUES[league].short_name if league in LEAGUES else league
        rows.append([name, season, f"{games:,}", f"{brier:.4f}", *(["-", "-", "-", ""] if isnan(ours) else beside)])
    click.echo(f"Brier scores of {file.name}, from the round of 64 on. Lower is better.\n")
    click.echo(table(["League", "Season", "Games", "Yours", "Tipoff", "Gap", "95% interval", ""], rows, left=(0, 1, 7)))
    for note in notes:
        click.echo(note)


@kaggle_command.command("features")
@folder_argument
@click.option("--out", type=OUTPUT_FILE, default="features.csv", show_default=True, help="The file to write.")
@click.option("--seasons", type=Seasons(), help="Such as 2025 or 2016-2025. Default: all that are stored.")
@click.pass_obj
def features_command(home: Path, folder: Path, out: Path, seasons: range | None) -> None:
    """Write each team's features on Selection Sunday, by Season and TeamID."""
    from tipoff.data.report import spans
    from tipoff.publish.entry.features import kaggle_features
    from tipoff.sheets import write_sheet

    rows = kaggle_features(home, folder, seasons).round(4)
    write_sheet(out, list(rows.columns), rows.itertuples(index=False))
    click.echo(f"Wrote {len(rows):,} rows to {out}.")
    for league, seasons_written in rows.groupby("league")["Season"]:
        click.echo(f"{league}: {spans(set(seasons_written))}")
