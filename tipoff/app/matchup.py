"""Any two teams: the matchup page and its API. These are the busiest routes, so all that is per team is remembered."""

import datetime
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, redirect
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec import Meta, Struct, structs

from tipoff.app.addresses import dated_game, played_address
from tipoff.app.assets import static_url
from tipoff.app.routes import api, page
from tipoff.app.standing import best_first, placings
from tipoff.app.templating import fragment, render, script
from tipoff.charts import Bar, Chart, bar_chart, rival_tones
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.markets import Offer
from tipoff.forecast.matchup import PART_LABELS, Matchup, MatchupReport, Site
from tipoff.forecast.matchup_picture import margin_chart
from tipoff.forecast.missing import missing_lately
from tipoff.forecast.remembered import per_forecast
from tipoff.formatting import day
from tipoff.odds import parse_points

MOST_OUT = 40
STYLE = Markup('<link rel="stylesheet" href="{}">').format(static_url("matchup.css"))
SCRIPTS = STYLE + script("picker.js") + script("matchup.js")
SMALLEST_PART = 0.05  # points; less would be written as zero
TYPED_OFFER = attrgetter(*Offer.__struct_fields__)
blueprint = Blueprint("matchup", __name__)

Name = Annotated[str, Meta(max_length=100)]
Typed = Annotated[str, Meta(max_length=20)]  # a line or a price, as it was typed or pasted
Names = Annotated[tuple[Name, ...], Meta(max_length=MOST_OUT)]


class MatchupQuery(Struct, gc=False):
    a: Annotated[Name, Meta(description="The first team's name or id.", examples=["Duke"])]
    b: Annotated[Name, Meta(description="The second team's name or id.", examples=["UNC"])]
    site: Annotated[Site, Meta(description="Whose floor the game is on.")] = "neutral"
    without: Annotated[Names, Meta(description="A player who is out, by name or id. Repeat for more.")] = ()
    playing: Annotated[Names, Meta(description="A doubtful player who will play. Repeat for more.")] = ()
    date: Annotated[
        datetime.date | None, Meta(description="The day of their scheduled game, for its floor, rest and travel.")
    ] = None
    spread: Annotated[Typed | None, Meta(description="A bookmaker's spread for team a, negative if favored.")] = None
    total: Annotated[Typed | None, Meta(description="A bookmaker's over/under.")] = None
    price: Annotated[
        Typed | None, Meta(description="Of the spread and total: American, decimal or fractional. Default -110.")
    ] = None
    price_a: Annotated[Typed | None, Meta(description="Of team a's side of the spread, in place of price.")] = None
    price_b: Annotated[Typed | None, Meta(description="The same for team b.")] = None
    price_over: Annotated[Typed | None, Meta(description="The same for the over.")] = None
    price_under: Annotated[Typed | None, Meta(description="The same for the under.")] = None
    moneyline_a: Annotated[Typed | None, Meta(description="A bookmaker's price on team a to win.")] = None
    moneyline_b: Annotated[Typed | None, Meta(description="The same for team b.")] = None

    def offer(self) -> Offer | None:
        if not any(typed := TYPED_OFFER(self)):
            return None
        given: dict[str, Any] = dict(zip(Offer.__struct_fields__, typed, strict=True))
        return Offer(**given | {name: parse_points(given[name]) for name in ("spread", "total") if given[name]})


class MatchupForm(MatchupQuery, gc=False):
    """The page can be opened before the teams are chosen."""

    a: Name = ""
    b: Name = ""


@api(blueprint, "/<league:league>/matchup", example="a=Duke&b=UNC&site=a&spread=-9.5")
def matchup_api(forecast: Forecast, query: MatchupQuery) -> MatchupReport:
    """Forecast a game between any two teams.

    `parts` sum to the margin. Give a bookmaker's lines, and `bets` has each side's chance, push and value.
    Those chances pool the forecast with the line. A line that looks like a mistake gets a `question`, and no stake.
    """
    matchup = forecast.matchup(query.a, query.b, query.site, query.without, query.date, query.playing)
    return matchup.report(query.offer())


class Corner(NamedTuple):
    """One team's share of the page, as HTML."""

    picker: Markup
    badge: Markup
    rotation: Markup
    measures: list[str]  # its half of each row of the comparison
    missing: dict[int, str]  # a line for each player who has been missing, by id


@per_forecast
def corner(forecast: Forecast, team_id: int, first: bool) -> Corner:
    team, parts = forecast.team(team_id), fragment("matchup_parts.html")
    return Corner(
        parts.picker_half(forecast.league, forecast.names.label(team_id), first),
        parts.badge(forecast.league, team),
        parts.players(forecast, team, (), ()),
        [str(parts.half_row(placing, first)) for placing in placings(forecast, team).values()],
        {player.id: str(parts.missing(team, player)) for _, player in missing_lately([team])},
    )


@cache
def picker_end(site: Site) -> Markup:
    return fragment("matchup_parts.html").picker_end(site)


def corners(forecast: Forecast, matchup: Matchup) -> Iterator[Corner]:
    for team in (matchup.a, matchup.b):
        found = corner(forecast, team.id, team is matchup.a)
        if matchup.without or matchup.playing:
            out, playing = ({player.id for player in marked} for marked in (matchup.without, matchup.playing))
            found = found._replace(rotation=fragment("matchup_parts.html").players(forecast, team, out, playing))
        yield found


def missing_lines(matchup: Matchup, lines: dict[int, str]) -> Markup | None:
    if not lines:
        return None
    missing = missing_lately((matchup.a, matchup.b), [player.id for player in matchup.without + matchup.playing])
    return Markup("".join([lines[player.id] for _, player in missing]))


def parts_chart(matchup: Matchup, tones: tuple[str, str]) -> Chart:
    """Each bar points to the team that it favors, and team a stands on the left."""
    a, b = matchup.a.abbreviation, matchup.b.abbreviation
    parts = [(PART_LABELS[key], points) for key, points in matchup.parts.items() if abs(points) >= SMALLEST_PART]
    bars = [Bar(name, -points, tones[points < 0]) for name, points in [*parts, ("Margin", matchup.margin)]]

    def to_whom(points: float) -> str:
        return f"{b if points > 0 else a} {abs(points):.1f}" if abs(points) >= SMALLEST_PART else "Even"

    return bar_chart("The margin in parts", bars, to_whom, total=True)


def chosen_teams(forecast: Forecast, query: MatchupForm) -> tuple[Team, Team]:
    """The teams asked for. The best of the rest stand in for any that are not chosen yet."""
    a, b = (forecast.team(name) if name else None for name in (query.a, query.b))
    if a and b:
        return a, b
    best = (team for team in best_first(forecast, None) if team is not a and team is not b)
    return a or next(best), b or next(best)


def address(forecast: Forecast, query: MatchupForm, **changes: object) -> str:
    given = {name: value for name, value in (structs.asdict(query) | changes).items() if value not in (None, "", ())}
    return f"/{forecast.league.code}/matchup?{urlencode(given, doseq=True)}"


def refusal(forecast: Forecast, query: MatchupForm, error: TipoffError) -> tuple[str, int]:
    """The form again as it was typed, with the cause, and a link for each team that may have been meant."""
    unknown = [side for side in "ab" if (name := getattr(query, side)) and forecast.names.find(name) is None]
    meant = getattr(error, "suggestions", []) if unknown else []
    links = {name: address(forecast, query, **{unknown[0]: name}) for name in meant}
    return render("matchup_refused.html", forecast=forecast, query=query, error=str(error), links=links), 400


def still_listed(forecast: Forecast, teams: tuple[Team, Team], query: MatchupForm) -> tuple[MatchupForm, list[str]]:
    """The query less the players who are in neither rotation, and a note on each. A link outlasts a rotation."""
    notes = forecast.not_in_rotation([*query.without, *query.playing], teams)
    kept = {key: tuple(name for name in getattr(query, key) if name not in notes) for key in ("without", "playing")}
    return structs.replace(query, **kept), list(dict.fromkeys(notes.values()))


@page(blueprint, "/<league:league>/matchup")
def matchup_page(forecast: Forecast, query: MatchupForm) -> ResponseReturnValue:
    if query.date and (result := played_address(forecast, query.a, query.b, query.date)):
        return redirect(result)
    if query.date and not dated_game(forecast, query.a, query.b, query.date):
        notice = f"These teams have no game on {day(query.date)} in this forecast, so this is a plain matchup."
        query = structs.replace(query, date=None)
        return draw(forecast, query, notice=notice, twin="/api/v1" + address(forecast, query))
    return draw(forecast, query)


def draw(
    forecast: Forecast, query: MatchupForm, template: str = "matchup.html", **context: Any
) -> str | tuple[str, int]:
    """The matchup page, or a template that extends it."""
    notes: list[str] = []
    try:
        a, b = chosen_teams(forecast, query)
        if query.without or query.playing:
            query, notes = still_listed(forecast, (a, b), query)
        matchup = forecast.matchup(a, b, query.site, query.without, query.date, query.playing)
        offer = query.offer()
        bets = matchup.bets(offer) if offer else []
    except TipoffError as error:
        return refusal(forecast, query, error)
    if notes or not (query.a and query.b):
        context.setdefault("twin", "/api/v1" + address(forecast, query, a=a.id, b=b.id))
    # A line is for a real game, so each of theirs is a click away with the same line.
    meetings = {
        address(forecast, query, a=a.id, b=b.id, site=None, date=meeting.date): meeting
        for meeting in (matchup.meetings if bets and not query.date else ())
    }
    tones = rival_tones(a, b)
    left, right = corners(forecast, matchup)
    return render(
        template,
        forecast=forecast,
        query=query,
        game=matchup,
        notes=notes,
        before=forecast.matchup(a, b, query.site, (), query.date) if matchup.without or matchup.playing else None,
        bets=fragment("matchup_parts.html").priced(matchup, bets, meetings) if bets else "",
        picker=Markup(f"{left.picker}{right.picker}{picker_end(matchup.site)}"),
        scripts=SCRIPTS,
        tones=tones,
        left=left,
        right=right,
        missing=missing_lines(matchup, left.missing | right.missing),
        comparison=Markup("".join(map(str.__add__, left.measures, right.measures))),
        margin_chart=margin_chart(matchup, tones),
        parts_chart=parts_chart(matchup, tones),
        **context,
    )
