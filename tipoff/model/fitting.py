"""Fitting the default model to past games, a season at a time."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from tipoff.errors import TipoffError
from tipoff.model import features
from tipoff.model.forecaster import Forecaster
from tipoff.model.network import Network, train_network
from tipoff.model.pairings import Pairings
from tipoff.model.settings import Settings
from tipoff.model.stack import Ridge, Terms, apply_stack
from tipoff.model.uncertainty import error_scale, error_scale_terms, fit_error_scale

FEWEST_GAMES = 50
BARELY_RATED = 0.9  # the share of a rating that is still its preseason value
# Margins have grown wilder over the years, so the errors are measured on the latest seasons alone.
RECENT_SEASONS = 3
RECENT_DECAY = 0.65


def training_games(seasons: Iterable[Pairings]) -> Iterator[Pairings]:
    """The first stored season has no preseason ratings, so it teaches only while there is little else."""
    later = (games for games in seasons if len(games))
    if (first := next(later, None)) is None:
        return
    second = next(later, None)
    if second is None or len(second) < len(first) / 2:
        # Even then, its opening games were seen before the league had a scoring level or its teams a rating.
        yield first.take(np.maximum(first.a["unproven"], first.b["unproven"]) < BARELY_RATED)
    if second is not None:
        yield second
    yield from later


def hindsight_terms(games: Pairings) -> tuple[Terms, Terms]:
    """The margin's and the total's. A past game teaches most about players when it is told who really turned out."""
    margin, total = features.margin_terms(games), features.total_terms(games)
    for name in features.LINEUP:
        own, other = games.a[f"turnout_{name}"], games.b[f"turnout_{name}"]
        margin["lineup"][name] += (own - other) * features.pace_factor(games)
        total["lineup"][name] += own + other
    return margin, total


def season_weights(games: Pairings, decay: float) -> np.ndarray:
    return decay ** (games.game["season"].max() - games.game["season"]).astype(float)


@threadpool_limits.wrap(1, "blas")  # a second thread would change the last digits
def fit_stacks(seasons: Iterable[Pairings], settings: Settings) -> Forecaster:
    """The model without its network. `seasons` are in order, and only the latest few are held at once."""
    margins, totals = Ridge(settings.starting_coefficients), Ridge()
    recent: deque[Pairings] = deque(maxlen=RECENT_SEASONS)
    for games in filter(len, training_games(seasons)):
        years = int(games.game["season"][0] - recent[-1].game["season"][0]) if recent else 0
        margin_terms, total_terms = hindsight_terms(games)
        # The stacks learn what the plain ratings miss.
        margins.add(margin_terms, games.game["margin"] - features.plain_margin(games), settings.season_decay**years)
        totals.add(total_terms, games.game["total"] - features.plain_total(games), settings.season_decay**years)
        recent.append(games)
    if (count := sum(map(len, recent))) < FEWEST_GAMES:
        raise TipoffError(
            f"The model needs at least {FEWEST_GAMES} earlier games to learn from, and the store has {count}. "
            "Scrape earlier seasons."
        )
    model = Forecaster(margin=margins.coefficients(), total=totals.coefficients(), network_share=settings.network_share)
    calibrate(model, Pairings.join(recent), settings.error_growth)
    return model


def calibrate(model: Forecaster, games: Pairings, error_growth: float) -> None:
    weight = season_weights(games, RECENT_DECAY)
    margin_shift, total_shift = model.schedule_shifts(games)
    model.usual_margin_shift = float(np.average(margin_shift, weights=weight * games.game["at_home"] + 1e-9))
    model.usual_total_shift = float(np.average(total_shift, weights=weight))
    forecast = model.predict(games)
    margin_miss, total_miss = (games.game[name] - forecast[name].to_numpy() for name in ("margin", "total"))
    # Overtime pulls the mean total up. Like a betting line, the forecast is the total passed half the time.
    model.total_skew = float(np.median(total_miss))
    model.total_sd = float(np.sqrt(np.average(total_miss**2, weights=weight)))
    terms = error_scale_terms(games, model.stack_margin(games))
    model.error_scale = fit_error_scale(terms, error_growth * margin_miss, weight)


def fit_network(model: Forecaster, seasons: Iterable[Pairings], settings: Settings) -> Network:
    """Train the network, in Keras, on what the model's stack misses."""
    games = Pairings.join(list(training_games(seasons)))
    margin = model.stack_margin(games)
    miss = games.game["margin"] - features.plain_margin(games) - apply_stack(model.margin, hindsight_terms(games)[0])
    sd = error_scale(model.error_scale, games, margin)
    # The network should learn which games are wild, and not which seasons were.
    season = np.unique(games.game["season"], return_inverse=True)[1]
    sd *= np.sqrt(np.bincount(season, (miss / sd) ** 2) / np.bincount(season))[season]
    return train_network(games, margin, miss, sd, season_weights(games, settings.season_decay), settings)
