"""Does a new server's or a new forecast's one-time work ahead of the visitors, so that none of them waits for it."""

import gc
import time
from contextlib import suppress

from flask import Flask
from werkzeug.exceptions import NotFound

from tipoff.app.pausing import let_others_go
from tipoff.app.published import CHECK_SECONDS
from tipoff.app.templating import SECTIONS
from tipoff.forecast.forecast import Forecast


def first_addresses(forecast: Forecast) -> list[str]:
    """One page of each kind."""
    paths = ["", *SECTIONS[forecast.league.code], "search?q=warm", f"teams/{forecast.teams[0].id}"]
    paths += [f"players/{career.id}" for career in forecast.careers[:1]]
    return [f"/{forecast.league.code}/{path}" for path in paths]


def keep_warm(app: Flask) -> None:
    """Never returns."""
    for name in app.jinja_env.list_templates():
        let_others_go()
        app.jinja_env.get_template(name)
    client, shelf, warm = app.test_client(), app.extensions["shelf"], None
    while True:
        addresses = ["/api", "/soccer"]
        for league in SECTIONS:
            let_others_go()
            if held := shelf.held.get(league):
                held.next_check = 0  # so that a new file is loaded here, and not in some visitor's request
            with suppress(NotFound):
                addresses += first_addresses(shelf.forecast(league))
        if warm != (files := [shelf.held[league].stamp for league in SECTIONS]):
            for address in addresses:
                let_others_go()
                client.get(address)
            warm = files
            let_others_go()
            gc.collect()
            gc.freeze()  # a collection that walked the forecasts would hold some later request for 40 ms
        time.sleep(CHECK_SECONDS / 2)
