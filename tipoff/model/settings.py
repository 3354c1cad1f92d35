"""The model's hyperparameters. `tipoff tune` searches them; docs/results.md says on which seasons they were chosen."""

from dataclasses import dataclass, replace
from typing import Any

from tipoff.data.store import Store


@dataclass(frozen=True)
class PriorVariances:
    """How far a rating may be from its preseason value, as variances in units of one game's noise."""

    team: float  # at the start of the season
    conference: float  # shared by a conference's teams
    drift: float  # added each day
    league: float = 0.0  # shared by every team
    league_drift: float = 0.0
    stretch: float = 0.0  # of the factor by which the season's gaps are wider or narrower than expected
    home: float = 0.001


@dataclass(frozen=True)
class Carry:
    """The weights in a preseason rating."""

    last_season: float
    season_before: float
    long_run: float
    conference: float  # of its members' average last season


@dataclass(frozen=True)
class Settings:
    edge: PriorVariances  # of a team's statistic minus its opponent's
    steady: PriorVariances  # the same, drifting less: some statistics are mostly luck
    level: PriorVariances  # of the two added together
    pace: PriorVariances
    carry: Carry
    # Once a roster is seen, the team's variances are multiplied by the first plus the second times the part of its
    # minutes that went to unfamiliar players.
    familiar_variance: float
    unfamiliar_variance: float
    home_games: float  # a team's own home record gets half the say after this many games
    minutes_half_life: float  # games, for a player's usual minutes
    lineup_half_life: float  # games, for the lineup that the ratings describe
    career_carry: float  # share of a player's record kept over a summer
    career_games: float  # whole games of average play added to every player's record
    brought_games: float  # the same, for the record that a player brings into a season
    resting_from: int  # the game of a regular season from which an absence says nothing of the next game
    return_chance: float  # that a player who missed one game plays the next
    return_decay: float  # how that falls with each further game missed
    # Where the stack's player coefficients start, which is where they stay while few seasons have player boxes.
    starting_coefficients: dict[str, float]
    season_decay: float  # weight of a training season against the next
    error_growth: float  # how much more a new season misses by than the fitted ones did
    epochs: int
    learning_rate: float
    network_share: float  # of the network's correction that is kept


MEN = Settings(
    edge=PriorVariances(team=0.4, conference=0.0125, drift=0.0009),
    steady=PriorVariances(team=0.05, conference=0.005, drift=0.0001),
    level=PriorVariances(team=0.08, conference=0.005, drift=0.0002, league=0.02, league_drift=0.00005),
    pace=PriorVariances(team=0.5, conference=0.01, drift=0.0012, league=0.03, league_drift=0.0002),
    carry=Carry(last_season=0.55, season_before=0.05, long_run=0.35, conference=0.05),
    familiar_variance=0.12,
    unfamiliar_variance=1.2,
    home_games=400.0,
    minutes_half_life=6.0,
    lineup_half_life=20.0,
    career_carry=0.35,
    career_games=3.0,
    brought_games=1.0,
    resting_from=100,
    return_chance=0.47,
    return_decay=0.85,
    starting_coefficients={
        "lineup_production": 0.45, "lineup_role": 5.0, "lineup_minutes": 0.7,
        "roster_production": 0.33, "roster_results": 0.026, "roster_role": 2.1, "roster_known_minutes": -0.93,
        "roster_superseded": -0.31,
        "origin_value": 0.14, "origin_usage": 9.2, "origin_level": 0.05, "newcomer_program": 0.029,
        "transfer_minutes": -0.77, "transfer_role": -2.5, "transfer_level": 0.098,
        "depth_production": 0.013, "depth_role": 1.6, "depth_level": 0.039,
        "former_production": -0.11, "former_last_season": -0.02, "former_long_run": 0.13, "former_conference": -0.05,
    },
    season_decay=0.93,
    error_growth=1.01,
    epochs=3,
    learning_rate=0.0008,
    network_share=0.75,
)  # fmt: skip
WOMEN = replace(MEN, edge=PriorVariances(team=0.4, conference=0.02, drift=0.0006, stretch=0.00005))
NBA = replace(
    MEN,
    edge=PriorVariances(team=0.047, conference=0.0, drift=0.0003),
    steady=PriorVariances(team=0.05, conference=0.0, drift=0.00005),
    level=PriorVariances(team=0.06, conference=0.0, drift=0.0004, league=0.02, league_drift=0.00003),
    pace=PriorVariances(team=0.5, conference=0.0, drift=0.0002, league=0.05, league_drift=0.002),
    carry=Carry(last_season=0.5, season_before=0.0, long_run=0.0, conference=0.0),
    familiar_variance=0.5,
    home_games=260.0,
    minutes_half_life=8.7,
    career_carry=0.23,
    career_games=9.0,
    brought_games=9.0,
    season_decay=0.95,
    learning_rate=0.0007,
    resting_from=80,
    epochs=7,
    error_growth=1.035,
    starting_coefficients={
        "lineup_production": 0.2, "lineup_role": 2.5, "lineup_minutes": 0.6, "roster_production": 0.2,
        "roster_results": 0.04, "roster_role": 1.7, "roster_known_minutes": 0.5, "roster_superseded": -0.6,
    },
)  # fmt: skip
SETTINGS = {"mbb": MEN, "wbb": WOMEN, "nba": NBA}
TUNED_NOTE = "model_settings"


def with_changes(settings: Settings, changes: dict[str, float]) -> Settings:
    """By dotted names, such as `edge.drift`."""
    for name, value in changes.items():
        outer, _, inner = name.partition(".")
        changed: Any = replace(getattr(settings, outer), **{inner: value}) if inner else value
        settings = replace(settings, **{outer: changed})
    return settings


def stored_settings(store: Store) -> Settings:
    """The league's defaults, with whatever `tipoff tune --save` has changed."""
    return with_changes(SETTINGS[store.league], store.note(TUNED_NOTE))
