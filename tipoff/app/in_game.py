"""The NBA's live win-probability charts, which the offline job precomputes."""

from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint
from msgspec.structs import replace

from tipoff.app.published import current, current_forecast
from tipoff.app.routes import api, page
from tipoff.app.templating import fragment, render
from tipoff.charts import rival_tones
from tipoff.forecast.files import read_published
from tipoff.forecast.remembered import per_forecast
from tipoff.nba.in_game.published import CHARTS_FILE, InGameCharts, chance_chart

blueprint = Blueprint("live", __name__)


@dataclass(eq=False)
class Published:
    """Holds the charts, and whatever has been drawn from them."""

    charts: InGameCharts


def load(path: Path) -> Published:
    return Published(read_published(path, InGameCharts))


@per_forecast
def game_cards(published: Published, colors: tuple[tuple[int, str], ...]) -> dict[int, str]:
    """Teams wear the forecast's colors, since those are the ones that the page has styles for."""
    cards, color = {}, dict(colors)
    for game in published.charts.games:
        home, away = (replace(side, color=color.get(side.id, "")) for side in (game.home, game.away))
        tones = rival_tones(home, away) if home.color and away.color else ("accent", "second")
        chart = chance_chart(game, tones, height=200)
        cards[game.id] = fragment("live_game.html").card(replace(game, home=home, away=away), chart)
    return cards


@page(blueprint, "/nba/live")
def live_page() -> str:
    published, forecast = current(CHARTS_FILE, load), current_forecast("nba")
    cards = game_cards(published, tuple((team.id, team.color) for team in forecast.teams))
    charts = published.charts
    return render("live.html", forecast=forecast, as_of=charts.as_of, charts=charts, cards=cards)


@api(blueprint, "/nba/live")
def live_api() -> InGameCharts:
    """The latest NBA games that have plays: the home team's chance after each play, and the biggest swings."""
    return current(CHARTS_FILE, load).charts
