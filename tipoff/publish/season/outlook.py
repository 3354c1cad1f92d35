"""Counting up the simulated seasons into the dictionary's outlook."""

import datetime
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np

from tipoff.data.store import Store
from tipoff.data.tables import GAMES
from tipoff.forecast.field import field_size
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.season import (
    FIRST_PLAY_IN_SEASON,
    LAST_PLAY_IN_PLACE,
    Calibration,
    Chances,
    Outlook,
    Projection,
    TeamOutlook,
    direct_places,
)
from tipoff.leagues import selection_sunday
from tipoff.publish.season.college import CollegePostseason
from tipoff.publish.season.regular_season import title_chances
from tipoff.publish.season.resume import resumes_so_far
from tipoff.publish.season.rules import conference_members, eligible, newcomers
from tipoff.publish.season.schedule import Games
from tipoff.publish.season.simulation import Seasons, Simulator
from tipoff.publish.season.stakes import game_stakes
from tipoff.publish.season.strength import Strength, todays_strength
from tipoff.publish.season.unlisted import season_games

SIMULATIONS = 10_000
HISTORY_SIMULATIONS = 1000
MOST_HISTORY_DAYS = 8
MOST_CONFERENCES = 48  # whose champions leave room for an at-large opening round
DIGITS = 4
CALIBRATION = Path(__file__).with_name("calibration.json")


def season_outlook(store: Store, forecast: Forecast) -> Outlook | None:
    """None for a league with too few teams to fill its postseason."""
    sizes = [len(members) for members in conference_members(forecast).values()]
    if forecast.league.college:
        size = field_size(forecast.league.code, forecast.season)
        if not 0 < len(sizes) <= MOST_CONFERENCES or len(forecast.teams) < size:
            return None
    elif len(sizes) != 2 or min(sizes) < LAST_PLAY_IN_PLACE:
        return None
    games, with_outsiders = season_games(forecast, store.read(GAMES, [forecast.season]))
    strength = todays_strength(forecast)
    may_play = eligible(forecast, newcomers(store, forecast.season) if forecast.league.college else ())
    simulator = Simulator(games, strength, may_play)
    if forecast.league.college and forecast.as_of > selection_sunday(forecast.season):
        strength = strength.on(selection_sunday(forecast.season))  # the committee saw nothing later
    days = _history_days(games, strength.day)

    def bid_chances(day: datetime.date) -> np.ndarray:
        return simulator.run(strength.on(day), HISTORY_SIMULATIONS, False).endings.seed.astype(bool).mean(axis=1)

    with ThreadPoolExecutor(1) as second_core:
        earlier = second_core.map(bid_chances, days)
        seasons, history = simulator.run(strength, SIMULATIONS), list(earlier)
    calibration = msgspec.json.decode(CALIBRATION.read_bytes(), type=dict[str, Calibration]).get(forecast.league.code)
    return Outlook(
        simulations=SIMULATIONS,
        teams=_team_outlooks(
            seasons, games, with_outsiders, strength, may_play, np.reshape(history, (-1, len(forecast.teams))).T
        ),
        stakes=game_stakes(seasons.coming, seasons.home_won, seasons.endings.seed > 0),
        projection=_projection(forecast, seasons),
        history_days=days,
        calibration=calibration if calibration and calibration.last_day <= forecast.as_of else None,
    )


def _history_days(games: Games, today: datetime.date) -> list[datetime.date]:
    """The eve of the season, and from there whole weeks apart."""
    regular = games.day[games.played & ~games.knockout]
    if not len(regular):
        return []
    eve = regular[0].item() - datetime.timedelta(days=1)
    days = (min(today, regular[-1].item()) - eve).days
    step = 7 * -(-days // (7 * MOST_HISTORY_DAYS))
    return [eve + datetime.timedelta(days=passed) for passed in range(0, days, step)]


def _projection(forecast: Forecast, seasons: Seasons) -> Projection | None:
    if not isinstance(seasons.postseason, CollegePostseason):
        return None
    ids = np.array([team.id for team in forecast.teams])
    selection, seeding = (ids[np.argsort(-claim, kind="stable")] for claim in seasons.postseason.expected_claims())
    automatic = seasons.endings.automatic.sum(axis=1)
    champions = [int(ids[members[automatic[members].argmax()]]) for members in seasons.postseason.conferences]
    return Projection(champions, selection.tolist(), seeding.tolist())


def _shares(values: np.ndarray) -> np.ndarray:
    """[team, value]: the share of the simulations with each value from 0 up."""
    width = int(values.max()) + 1
    return np.array([np.bincount(row, minlength=width) for row in values]) / values.shape[1]


def _chances(shares: np.ndarray, first: int) -> Chances:
    possible = np.flatnonzero(shares)
    if not len(possible):
        return Chances(first, [])
    return Chances(first + int(possible[0]), shares[possible[0] : possible[-1] + 1].round(DIGITS).tolist())


def _team_outlooks(
    seasons: Seasons,
    games: Games,
    with_outsiders: np.ndarray,
    strength: Strength,
    may_play: np.ndarray,
    history: np.ndarray,
) -> list[TeamOutlook]:
    forecast, endings, count = strength.forecast, seasons.endings, len(strength.rating)
    college = forecast.league.college
    regular, in_conference = games[games.played & ~games.knockout], games[games.in_conference]
    records = np.array([(team.wins, team.losses) for team in forecast.teams]).T
    won, lost = records if college else (regular.wins(count), regular.by_team(count).astype(int) - regular.wins(count))
    left = games[~games.played & ~games.knockout].by_team(count)
    conference_games, conference_won = in_conference.by_team(count), in_conference.wins(count)
    conference_lost = in_conference[in_conference.played].by_team(count) - conference_won
    new_wins, conference_wins, places, seeds = map(
        _shares, (seasons.new_wins, seasons.conference_wins, endings.place, endings.seed)
    )
    expected, conference_expected = (shares @ np.arange(shares.shape[1]) for shares in (new_wins, conference_wins))
    wins_sd = np.sqrt((new_wins * (np.arange(new_wins.shape[1]) - expected[:, None]) ** 2).sum(axis=1))
    totals = list(map(_chances, new_wins, (won + with_outsiders).tolist()))
    odds = _shares(endings.rounds_won)[:, :0:-1].cumsum(axis=1)[:, ::-1]
    split, shared = title_chances(seasons.standing, seasons.standing_games, seasons.postseason.conferences)
    automatic = endings.automatic.mean(axis=1)
    play_in = places[:, direct_places(forecast.season) + 1 : LAST_PLAY_IN_PLACE + 1].sum(axis=1)
    has_play_in = not college and forecast.season >= FIRST_PLAY_IN_SEASON
    resumes = resumes_so_far(games, strength).shown() if college else None

    def rounded(value: float) -> float:
        return round(float(value), DIGITS)

    return [
        TeamOutlook(
            id=team.id,
            record=(int(won[row]), int(lost[row])),
            wins=round(float(won[row] + with_outsiders[row] + expected[row]), 2),
            losses=round(float(lost[row] + max(left[row] - expected[row], 0)), 2),
            wins_range=totals[row].likely_range,
            wins_sd=round(float(wins_sd[row]), 2),
            win_totals=totals[row],
            conference_record=(int(conference_won[row]), int(conference_lost[row])),
            conference_wins=round(float(conference_expected[row]), 2),
            conference_losses=round(float(max(conference_games[row] - conference_expected[row], 0)), 2),
            conference_wins_range=_chances(conference_wins[row], 0).likely_range,
            places=_chances(places[row, 1:], 1),
            p_conference=rounded(split[row]),
            p_conference_share=rounded(shared[row]),
            p_automatic=rounded(automatic[row]),
            p_bid=rounded(1 - seeds[row, 0]),
            p_play_in=rounded(play_in[row] * has_play_in),
            seeds=_chances(seeds[row, 1:], 1),
            odds=odds[row].round(DIGITS).tolist(),
            eligible=bool(may_play[row]),
            resume=resumes[row] if resumes and team.results else None,
            bid_history=history[row].round(3).tolist(),
        )
        for row, team in enumerate(forecast.teams)
    ]
