"""The lines that end a command's output: whose numbers they are, and how old."""

from typing import TYPE_CHECKING

from tipoff.forecast.age import freshness

if TYPE_CHECKING:
    from tipoff.forecast.forecast import Forecast

MARKET_LABEL = "Market model: these forecasts also learn from betting lines."
NO_LINES = "No recent betting lines are stored, so this is the default model, not the market one. See tipoff import."


def model_notes(model: str, asked_for: str = "default") -> list[str]:
    """For a dictionary's `model`. The default needs no words, unless it stands in for another."""
    return [MARKET_LABEL] if model == "market" else [NO_LINES] if asked_for == "market" else []


def sign_off(forecast: "Forecast") -> str:
    return "\n".join([*model_notes(forecast.dictionary.model), freshness(forecast.as_of, forecast.league.code)])
