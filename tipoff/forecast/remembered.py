"""Answers that are kept on the forecast they came from, so that they go when it goes."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast
from weakref import ref

MOST_REMEMBERED = 1024  # answers of one function, for one forecast
Function = TypeVar("Function", bound=Callable[..., Any])


def per_forecast(function: Function) -> Function:
    """Remember `function(forecast, *hashable)`."""

    @wraps(function)
    def remembered(forecast: Any, *arguments: Any) -> Any:
        caches = vars(forecast).setdefault("_remembered", {})
        if (cache := caches.get(function)) is None:
            held = ref(forecast)  # a cycle would keep a replaced forecast in memory until the next collection
            cache = caches[function] = lru_cache(MOST_REMEMBERED)(lambda *given: function(held(), *given))
        return cache(*arguments)

    return cast(Function, remembered)


def forget(forecast: object) -> None:
    getattr(forecast, "_remembered", {}).clear()
