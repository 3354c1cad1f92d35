"""In-game win probability: an LSTM over the plays so far, joined by a dense layer to what was known before tip-off."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from tipoff.model.training import import_keras
from tipoff.nba.in_game.free_throws import MAKE_RATE, after_free_throws
from tipoff.nba.in_game.inputs import PLAY_COLUMNS, TYPICAL_LEAD, Sequences
from tipoff.nba.in_game.published import GAME_SECONDS

HOME_COURT = 2.5  # points; all that is known of a game with neither ratings nor a spread
LAST_SHOT_SECONDS = 3.0  # added to the clock, since even the last second holds a shot
CLOCK_SCALES = (1.5, 6, 30, 180)  # seconds: a catch, the last shot, the last possession, the fouling game
FINISH_SECONDS = 15
TIME_FOR_A_SHOT = 0.3  # seconds, by rule
FREAK = 0.005  # the chance of what the count of free throws misses: a third shot, a violation, a late whistle
WIDEST_LEAD = 40  # points; the curve is not trusted beyond the leads and spreads that it has seen
WIDEST_SPREAD = 20
STATE_COLUMNS, CURVE_COLUMNS = 17, 11
CURVE_STRIDE = 7  # neighboring plays say much the same, so the curve is fitted to one in seven


@dataclass(frozen=True)
class InGameSettings:
    memory: int = 16  # the LSTM's width; 0 leaves the LSTM out
    width: int = 24
    epochs: int = 8
    batch: int = 64
    learning_rate: float = 0.015
    weight_decay: float = 0.05
    patience: float = 0.98  # see `soft_outcomes`
    finish_weight: float = 15  # the last seconds are few plays, and the ones that everybody looks at


def network_inputs(games: Sequences, trees: np.ndarray, market: np.ndarray, side: np.ndarray) -> list[np.ndarray]:
    """`trees` and `market` are expected home margins, or NaN. `side` is 1 to see a game as the host does, else -1."""
    has_market = ~np.isnan(market)
    trees = np.where(np.isnan(trees), np.where(has_market, market, HOME_COURT), trees)
    margins = np.stack([trees, np.where(has_market, market, trees)]).clip(-WIDEST_SPREAD, WIDEST_SPREAD)
    trees, favor = (side * margins / TYPICAL_LEAD).astype("float32")[..., None]
    side = side.astype("float32")[:, None]
    score_gap, owed = side * games.lead.clip(-WIDEST_LEAD, WIDEST_LEAD), side * games.owed
    lead = (score_gap + MAKE_RATE * owed) / TYPICAL_LEAD
    # Luck piles up with the square root of time: a lead counts against that, and so does the favorite's due.
    root = np.sqrt((games.left + LAST_SHOT_SECONDS) / GAME_SECONDS)
    due, late = favor * root, [np.exp(-games.left / scale) for scale in CLOCK_SCALES]
    curve = [
        lead / root,
        lead,
        lead * root,
        lead * np.abs(lead) / root,
        lead * np.abs(lead),
        lead * np.abs(favor),
        due,
        due * np.abs(favor),
        due * np.abs(lead),
        due * root,
        due * has_market[:, None],
    ]
    # At the end it matters just how many points are needed, and whether there is time for them.
    ahead = [after_free_throws(np.tanh, score_gap, owed), np.tanh(lead * TYPICAL_LEAD / 4)]
    needed = [by_points * ending for by_points in ahead for ending in late]
    state = [np.tanh(lead), np.tanh(lead / root / 3), root, *late, *needed, due, trees * root - due]
    plays = np.concatenate([games.signed * side[..., None], games.shared], axis=-1)
    return [plays, np.dstack(state), np.dstack(curve), 1 / (TYPICAL_LEAD * root[..., None])]


def build_network(settings: InGameSettings) -> Any:
    """A fitted curve turns lead, clock and expectation into log-odds. The rest of the network learns to correct it."""
    keras = import_keras()
    layers, ops = keras.layers, keras.ops
    inputs = [keras.Input((None, width)) for width in (PLAY_COLUMNS, STATE_COLUMNS, CURVE_COLUMNS, 1)]
    plays, joined, terms, worth_of_a_point = inputs
    if settings.memory:
        joined = ops.concatenate([layers.LSTM(settings.memory, return_sequences=True)(plays), joined], axis=-1)
    hidden = ops.concatenate([layers.Dense(settings.width, activation="tanh")(joined), joined], axis=-1)
    points, stretch = ops.split(layers.Dense(2, kernel_initializer="zeros")(hidden), 2, axis=-1)
    curve = layers.Dense(1, use_bias=False, trainable=False, name="curve")(terms)
    return keras.Model(inputs, ops.squeeze((curve + points * worth_of_a_point) * ops.exp(stretch / 2), axis=-1))


def weight_shapes(settings: InGameSettings) -> list[tuple[int, ...]]:
    """Of `build_network`'s weights, in Keras's order."""
    memory, width, joined = settings.memory, settings.width, settings.memory + STATE_COLUMNS
    lstm = [(PLAY_COLUMNS, 4 * memory), (memory, 4 * memory), (4 * memory,)] if memory else []
    return [*lstm, (joined, width), (width,), (width + joined, 2), (2,), (CURVE_COLUMNS, 1)]


def log_odds(weights: list[np.ndarray], inputs: list[np.ndarray]) -> np.ndarray:
    """`build_network`'s forward pass in numpy, so that charting a game needs no Keras."""
    plays, joined, terms, worth_of_a_point = inputs
    *lstm, kernel, bias, last_kernel, last_bias, curve = weights
    if lstm:
        by_play, by_memory, gate_bias = lstm
        cell = memory = np.zeros((len(plays), len(by_memory)), "float32")
        memories = []
        for gates in (plays @ by_play + gate_bias).swapaxes(0, 1):
            admit, keep, candidate, show = np.split(gates + memory @ by_memory, 4, axis=-1)
            cell = expit(keep) * cell + expit(admit) * np.tanh(candidate)
            memories.append(memory := expit(show) * np.tanh(cell))
        joined = np.dstack([np.stack(memories, axis=1), joined])
    points, stretch = np.dsplit(np.dstack([np.tanh(joined @ kernel + bias), joined]) @ last_kernel + last_bias, 2)
    return ((terms @ curve + points * worth_of_a_point) * np.exp(stretch / 2))[..., 0]


def fit_curve(terms: np.ndarray, real: np.ndarray, won: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    game, play = (places[::CURVE_STRIDE] for places in np.nonzero(real))
    curve = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    return curve.fit(terms[game, play].astype(float), won[game]).coef_[0]


def soft_outcomes(chances: np.ndarray, real: np.ndarray, won: np.ndarray, patience: float) -> np.ndarray:
    """Training targets: an average of the chances later in the game, ending in its result.

    A result says little about one play 400 plays earlier, and a network given only results learns its games by heart.
    Each later play counts `patience` times as much as the one before it, as in temporal-difference learning.
    """
    targets, later = np.empty_like(chances), won
    for play in reversed(range(chances.shape[1])):
        targets[:, play] = later
        later = np.where(real[:, play], patience * later + (1 - patience) * chances[:, play], won)
    return targets


def batches(lengths: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Games of about the same length go together, so that little time is spent on padding."""
    random = np.random.default_rng(0)
    while True:
        order = np.argsort(lengths + random.normal(0, lengths.std(), len(lengths)) / 2)
        for start in random.permutation(range(0, len(order), size)):
            yield order[start : start + size]


def train(games: Sequences, trees: np.ndarray, market: np.ndarray, won: np.ndarray, settings: InGameSettings) -> Any:
    """Each game is learned from both sides, one of them without its spread, so one network serves with and without."""
    count, side = len(won), np.random.default_rng(0).choice([1, -1], len(won))
    twice, side, market = np.tile(np.arange(count), 2), np.r_[side, -side], np.r_[market, np.full(count, np.nan)]
    real, won = games.real[twice], won[twice] == (side > 0)

    def inputs(rows: np.ndarray) -> list[np.ndarray]:
        """Made a few games at a time: all at once they would take gigabytes."""
        return network_inputs(games[twice[rows]], trees[twice[rows]], market[rows], side[rows])

    chunks = np.array_split(np.arange(2 * count), count // settings.batch + 1)
    terms = np.concatenate([curve_terms for _, _, curve_terms, _ in map(inputs, chunks)])
    curve = fit_curve(terms, real, won)
    chances = expit(terms[:count] @ curve.astype("float32"))
    targets = soft_outcomes(chances, games.real, won[:count].astype(float), settings.patience)
    targets, lengths = np.vstack([targets, 1 - targets]), real.sum(axis=1)
    weights = real * (1 + settings.finish_weight * np.exp(-games.left[twice] / FINISH_SECONDS))

    def lesson(rows: np.ndarray) -> tuple:
        *given, target, weight = (
            part[:, : lengths[rows].max()] for part in (*inputs(rows), targets[rows], weights[rows])
        )
        return tuple(given), target, weight

    keras, model = import_keras(), build_network(settings)
    model.get_layer("curve").set_weights([curve[:, None]])
    steps = settings.epochs * -(-2 * count // settings.batch)
    rate = keras.optimizers.schedules.CosineDecay(settings.learning_rate, steps)

    def loss(target: Any, logits: Any) -> Any:
        return keras.ops.binary_crossentropy(target, logits, from_logits=True)

    model.compile(keras.optimizers.AdamW(rate, weight_decay=settings.weight_decay, global_clipnorm=1.0), loss)
    lessons = (lesson(rows) for rows in batches(lengths, settings.batch))
    model.fit(lessons, steps_per_epoch=steps, shuffle=False, verbose=0)
    return model


def predict(weights: list[np.ndarray], games: Sequences, trees: np.ndarray, market: np.ndarray) -> np.ndarray:
    """The home side's chance after every real play, in order. Both sides are asked, so neither is favored."""
    twice = np.tile(np.arange(len(trees)), 2)
    inputs = network_inputs(games[twice], trees[twice], market[twice], np.repeat([1, -1], len(trees)))
    home, away = np.split(log_odds(weights, inputs).astype(float), 2)
    # With no time left the free throws settle it, or bring an overtime. Too few games end so to learn that from.
    at_the_line = after_free_throws(lambda lead: (np.sign(lead) + 1) / 2, games.lead, games.owed)
    settled_there = (games.left < TIME_FOR_A_SHOT) & (games.owed != 0)
    chances = np.where(settled_there, at_the_line.clip(FREAK, 1 - FREAK), expit((home - away) / 2))
    return chances[games.real]
