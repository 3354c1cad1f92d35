"""Does a new server's or a new forecast's one-time work ahead of the visitors, so that none of them waits for it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress

from flask import Flask
from werkzeug.exceptions import NotFound

from tipoff.app.published import CHECK_SECONDS, Shelf
from tipoff.app.templating import SECTIONS
from tipoff.forecast.forecast import Forecast

ONE_POLL = 1e-6  # seconds; any timer lets gevent look at its sockets, which sleep(0) does not


def first_addresses(forecast: Forecast) -> Iterator[str]:
    """One page of each kind."""
    paths = ["", *SECTIONS[forecast.league.code], "search?q=warm", f"teams/{forecast.teams[0].id}"]
    paths += [f"players/{career.id}" for career in forecast.careers[:1]]
    return (f"/{forecast.league.code}/{path}" for path in paths)


def unopened(shelf: Shelf, opened: dict[str, object]) -> Iterator[str]:
    """The addresses of each forecast that has changed since `opened`, which is brought up to date."""
    for league in SECTIONS:
        with suppress(NotFound):
            addresses = first_addresses(shelf.forecast(league))
            if opened.get(league) != (stamp := shelf.held[league].stamp):
                opened[league] = stamp
                yield from addresses


def keep_warm(app: Flask, sleep: Callable[[float], object]) -> None:
    """Never returns. Visitors are served during each `sleep`."""
    for name in app.jinja_env.list_templates():
        sleep(ONE_POLL)
        app.jinja_env.get_template(name)
    client, opened = app.test_client(), dict[str, object]()
    for address in ("/api", "/soccer"):
        client.get(address)
    while True:
        before = dict(opened)
        for address in unopened(app.extensions["shelf"], opened):
            sleep(ONE_POLL)
            client.get(address)
        if opened != before:  # a collection that walked the forecasts would hold some later request for 40 ms
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        sleep(CHECK_SECONDS)
