"""One pool job in a process of its own: a forecast and a request on standard input, the answer on standard output."""

import sys
from collections.abc import Callable
from typing import Any

import msgspec

from tipoff.bracket.pool.advice import advise
from tipoff.bracket.pool.request import PoolRequest, StandingsRequest
from tipoff.bracket.pool.standings import standings
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Dictionary

REFUSED = 3  # the exit code for bad input, whose message and suggestions are then the output
JOBS: dict[str, tuple[type, Callable[..., Any]]] = {
    PoolRequest.__name__: (PoolRequest, advise),
    StandingsRequest.__name__: (StandingsRequest, standings),
}


def main(kind: str) -> int:
    shape, job = JOBS[kind]
    request: Any = msgspec.json.decode(sys.stdin.buffer.readline(), type=shape)
    forecast = Forecast(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Dictionary))
    try:
        sys.stdout.buffer.write(msgspec.json.encode(job(forecast, request)))
    except TipoffError as error:
        sys.stdout.buffer.write(msgspec.json.encode([str(error), getattr(error, "suggestions", [])]))
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
