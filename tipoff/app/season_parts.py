"""The parts of the season outlook that the front, team and record pages show. Each is empty when there is none."""

from markupsafe import Markup

from tipoff.app.season import by_id, report
from tipoff.app.standing import team_links
from tipoff.app.templating import fragment
from tipoff.bracket.outlook import TeamSeasonDetail, detailed, stages
from tipoff.charts import Axis, Bar, Chart, Series, calibration_chart, column_chart, line_chart, team_tone
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.remembered import per_forecast
from tipoff.forecast.season import Calibration
from tipoff.formatting import day, percent
from tipoff.leagues import selection_sunday

WORTH_DRAWING = 0.005  # the chance from which a number of wins, or having any seed, is charted
CONTENDERS = 8


def team_season(forecast: Forecast, team_id: int) -> TeamSeasonDetail | None:
    return detailed(forecast, [by_id(forecast)[team_id]])[0] if forecast.dictionary.outlook else None


def season_calibration(forecast: Forecast) -> Calibration | None:
    return forecast.dictionary.outlook.calibration if forecast.dictionary.outlook else None


def chance_columns(title: str, chances: dict[str, float], tone: str) -> Chart:
    bars = [Bar(name, chance, tone, f"{name}: {percent(chance, 1)}") for name, chance in chances.items()]
    return column_chart(title, bars, y=Axis("Chance", label=percent), height=150)


def team_charts(forecast: Forecast, team: Team, row: TeamSeasonDetail) -> dict[str, Chart]:
    tone, games, charts = team_tone(team), round(row.wins + row.losses), {}
    if row.wins_sd:
        records = {
            f"{wins}–{games - wins}": chance for wins, chance in row.win_totals.items() if chance >= WORTH_DRAWING
        }
        charts["Final record"] = chance_columns("The chance of each final record", records, tone)
    if row.p_bid >= WORTH_DRAWING and max(row.seeds) < 1:
        seeds = {str(seed): chance for seed, chance in enumerate(row.seeds, 1)}
        charts["Seed"] = chance_columns("The chance of each seed", seeds, tone)
    if row.bid_history:
        last = min(forecast.as_of, selection_sunday(forecast.season)) if forecast.league.college else forecast.as_of
        points = [*row.bid_history, (last, row.p_bid)]
        name = "Chance of a bid" if forecast.league.college else "Chance of the playoffs"
        line = Series(
            name, points, tone, dots=True, notes=[f"{day(on, 'short')}: {percent(chance)}" for on, chance in points]
        )
        charts[f"{name} over the season"] = line_chart(
            f"{name} over the season", [line], y=Axis("Chance", 0, 1, (0, 0.5, 1), percent), height=150
        )
    return charts


def team_outlook(forecast: Forecast, team: Team) -> Markup:
    if (row := team_season(forecast, team.id)) is None:
        return Markup()
    draw = fragment("season/parts.html").team_outlook
    return draw(forecast, report(forecast), row, stages(forecast), team_charts(forecast, team, row))


@per_forecast
def front_lead(forecast: Forecast) -> Markup:
    """Until the field is set."""
    if forecast.dictionary.outlook is None or report(forecast).selected:
        return Markup()
    teams = report(forecast).teams
    contenders = sorted(teams, key=lambda row: -row.odds[-1])[:CONTENDERS]
    closest = sorted(sorted(teams, key=lambda row: abs(row.p_bid - 0.5))[:CONTENDERS], key=lambda row: -row.p_bid)
    draw = fragment("season/parts.html").front_lead
    return draw(forecast, report(forecast), by_id(forecast), team_links(forecast), contenders, closest)


@per_forecast
def calibration_section(forecast: Forecast) -> Markup:
    if (calibration := season_calibration(forecast)) is None:
        return Markup()
    kinds = {
        "A bid" if forecast.league.college else "The playoffs": calibration.p_bid,
        "Finishing first": calibration.p_conference,
        "The automatic bid"
        if forecast.league.college
        else "The playoffs, without the play-in": calibration.p_automatic,
    }
    charts = {
        name: calibration_chart(
            f"{name}: chances against how often they came true",
            [(band.forecast, band.happened, band.games) for band in kind.bands],
            220,
        )
        for name, kind in kinds.items()
    }
    return fragment("season/parts.html").calibration(calibration, kinds, charts)
