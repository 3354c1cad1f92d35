"""Games' win chances play by play: the published file, and the chart that the site and the command both draw."""

import datetime

from msgspec import Struct

from tipoff.charts import Axis, Chart, Series, line_chart

CHARTS_FILE = "live"
PERIODS = 4
PERIOD_SECONDS = 720
OVERTIME_SECONDS = 300
GAME_SECONDS = PERIODS * PERIOD_SECONDS
MARKED_SWINGS = 3


class ChartedTeam(Struct, frozen=True, kw_only=True):
    id: int
    name: str
    abbreviation: str
    color: str


class Moment(Struct, frozen=True, array_like=True):
    """The game after a play: seconds played, the home and away scores, and the home team's chance."""

    seconds: float
    home_score: int
    away_score: int
    p_home: float


class Swing(Struct, frozen=True, kw_only=True):
    play: int  # its place in `moments`
    clock: str  # such as Q4 0:12
    what: str
    change: float  # in the home team's chance


class ChartedGame(Struct, frozen=True, kw_only=True):
    id: int
    date: datetime.date
    home: ChartedTeam
    away: ChartedTeam
    final: bool
    clock: str  # after the last play
    home_spread: float | None  # the market's, where the model was given it
    moments: list[Moment]  # the first is tip-off
    swings: list[Swing]  # the biggest first

    @property
    def title(self) -> str:
        now = self.moments[-1]
        return f"{self.away.name} {now.away_score} at {self.home.name} {now.home_score}"

    @property
    def periods(self) -> dict[float, str]:
        """Each period's name, by the second at which it starts."""
        overtimes = range(GAME_SECONDS, round(self.moments[-1].seconds), OVERTIME_SECONDS)
        starts = [*range(0, GAME_SECONDS, PERIOD_SECONDS), *overtimes]
        return {start: period_name(period) for period, start in enumerate(starts, start=1)}

    @property
    def length(self) -> int:
        return GAME_SECONDS + OVERTIME_SECONDS * (len(self.periods) - PERIODS)

    @property
    def marked(self) -> list[Swing]:
        """The swings that a chart numbers."""
        return self.swings[:MARKED_SWINGS]

    def gainer(self, swing: Swing) -> ChartedTeam:
        return self.home if swing.change > 0 else self.away

    def favorite(self, p_home: float) -> tuple[ChartedTeam, float]:
        return (self.home, p_home) if p_home >= 0.5 else (self.away, 1 - p_home)

    def winners_low(self) -> tuple[ChartedTeam, float]:
        """Who won a finished game, and the worst that their chance was."""
        now, chances = self.moments[-1], [moment.p_home for moment in self.moments]
        return (self.home, min(chances)) if now.home_score > now.away_score else (self.away, 1 - max(chances))


class InGameCharts(Struct, frozen=True, kw_only=True):
    format: int
    as_of: datetime.date  # the day of the latest game
    trained_on: list[int]  # seasons
    games: list[ChartedGame]  # the latest first


def period_name(period: int) -> str:
    return f"Q{period}" if period <= PERIODS else "OT" if period == PERIODS + 1 else f"{period - PERIODS}OT"


def chance_chart(game: ChartedGame, tones: tuple[str, str], height: int = 240) -> Chart:
    """`tones` are the home and away teams'. The biggest swings are numbered."""
    marked = [game.moments[swing.play] for swing in game.marked]
    return line_chart(
        f"{game.title}: chance of winning after each play",
        [Series(game.home.name, [(moment.seconds, moment.p_home) for moment in game.moments], "ink")],
        x=Axis(low=0, high=game.length, ticks=game.periods),
        y=Axis(
            low=0,
            high=1,
            ticks={0: game.away.abbreviation, 0.25: "75%", 0.5: "50%", 0.75: "75%", 1: game.home.abbreviation},
        ),
        baseline=0.5,
        shade=tones,
        callouts=[(moment.seconds, moment.p_home, str(rank)) for rank, moment in enumerate(marked, start=1)],
        height=height,
    )
