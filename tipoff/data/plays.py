"""The play-by-play table."""

from tipoff.data.tables import table

# Sources word a play in hundreds of ways; these are the differences that bear on who wins.
KINDS = [
    "other",
    "jump_shot",
    "close_shot",
    "free_throw",  # with another to come
    "last_free_throw",
    "extra_free_throw",  # for a technical or flagrant foul: the ball does not change hands
    "offensive_rebound",
    "defensive_rebound",
    "turnover",
    "shooting_foul",
    "foul",
    "offensive_foul",
    "technical_foul",
    "timeout",
    "substitution",
    "end_period",
    "end_game",
    "first_of_three",  # a free throw with two more to come
]

PLAYS = table(
    "plays",
    ["game_id", "number"],
    {
        "game_id": "int64",
        "season": "int16",
        "number": "int16",  # from 1, in the order played
        "period": "int8",
        "clock": "float32",  # seconds left in the period
        "kind": "str",  # one of KINDS
        "side": "int8",  # 1 for a play by the home team, -1 by the away team, 0 by neither
        "points": "int8",
        "home_score": "int16",  # after the play
        "away_score": "int16",
    },
)
