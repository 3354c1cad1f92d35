"""A made-up home folder in which every part of every page has something to show."""

import datetime

from msgspec.structs import replace

from tests.made_up import made_up_dictionary, publish_into
from tipoff.forecast.field import Entrant, Field
from tipoff.forecast.format import Line
from tipoff.forecast.history import STEPS_A_POINT, RatingHistory
from tipoff.forecast.record import Accuracy, Betting, Comparison, Decile, Estimate, Graded, Record, Slice, Summary

AS_OF = datetime.date(2026, 3, 15)
REGIONS = ["East", "West", "South", "Midwest"]
MARKET = Line(home_spread=-2.5, total=140.5, home_moneyline=-140, away_moneyline=120)


def accuracy(mae, games=5000):
    return Accuracy(games=games, mae=mae, rmse=11.2, winners=0.73, brier=0.18, log_loss=0.53, total_mae=13.4)


def summary(mae):
    def comparison(source, gap, scope="All games"):
        return Comparison(
            source=source, scope=scope, seasons=[2023, 2024], measure="mae", ours=accuracy(mae),
            theirs=accuracy(mae - gap), gap=Estimate(gap, gap - 0.03, gap + 0.03),
        )  # fmt: skip

    bankroll = [(AS_OF - datetime.timedelta(weeks=20 - week), 100 + week % 7 - week / 2) for week in range(20)]
    bets = Betting(
        market="spread", staking="flat", bets=900, wins=460, pushes=9, staked=900, profit=-9,
        roi=Estimate(-0.01, -0.07, 0.05), bankroll=bankroll,
    )  # fmt: skip
    return Summary(
        first_day=datetime.date(2022, 11, 7),
        last_day=AS_OF,
        overall=accuracy(mae, 15000),
        seasons=[Slice(str(season), accuracy(mae + season % 3 / 10)) for season in (2023, 2024, 2025)],
        scopes=[Slice("Regular season", accuracy(mae))],
        calibration=[Decile(300, tenth / 10 + 0.05, tenth / 10 + 0.04 + tenth % 3 / 100) for tenth in range(10)],
        comparisons=[
            comparison("Betting line", 0.08),
            comparison("Owl Index", -0.2),
            comparison("Owl Index", 0, "Postseason"),
        ],
        betting=[bets],
        threshold=0.02,
    )


def filled(dictionary):
    """The dictionary with a field of its best 64 teams, a market line and a track record."""
    best = sorted(dictionary.teams, key=lambda team: team.rank)
    entrants = [Entrant(REGIONS[place % 4], place // 4 + 1, team.id) for place, team in enumerate(best[:64])]
    played = Graded(
        id=9, date=dictionary.as_of, home_id=best[4].id, away_id=best[5].id, neutral=False, home_score=70, away_score=75
    )
    graded = replace(played, id=8, home_id=best[6].id, away_id=best[7].id, margin=4.5, total=150, home_spread=-3)
    return replace(
        dictionary,
        field=Field(regions=REGIONS, entrants=entrants) if dictionary.league != "nba" else None,
        games=[replace(game, market=MARKET) for game in dictionary.games[:1]] + dictionary.games[1:],
        record=Record(live=summary(9.11), backtest=summary(8.77), recent=[played, graded]),
    )


def with_history(dictionary):
    """Ten days ago and today, on which the best team and the tenth traded ratings."""
    teams = dictionary.teams
    before = [teams[9], *teams[1:9], teams[0], *teams[10:]]
    fields = {"rating": "rating", "offense": "offence", "defense": "defence", "pace": "pace"}

    def moves(measure, then, now):
        first, last = (round(getattr(team, fields[measure]) * STEPS_A_POINT[measure]) for team in (then, now))
        return [0, first, last - first]

    days = [dictionary.as_of - datetime.timedelta(10), dictionary.as_of]
    by_measure = {name: [moves(name, *pair) for pair in zip(before, teams, strict=True)] for name in fields}
    return replace(dictionary, history=RatingHistory(days, by_measure))


def without_rotations(dictionary):
    return replace(dictionary, teams=[replace(team, rotation=[]) for team in dictionary.teams])


def publish_site(home):
    publish_into(home, with_history(filled(made_up_dictionary("mbb"))))
    publish_into(home, filled(made_up_dictionary("wbb", seed=1)))
    return publish_into(home, without_rotations(made_up_dictionary("nba", count=30)))
