"""The daily job: scrape, then publish."""

from datetime import date

from tipoff.data.report import Report
from tipoff.data.store import Store
from tipoff.forecast.format import Dictionary
from tipoff.publish.dictionary import publish
from tipoff.scraper.sources import Scrape, stall_warning


def update(
    store: Store, scrape: Scrape, as_of: date | None, refit_days: int | None, report: Report, market: bool = False
) -> Dictionary:
    """A second update of the same league waits for this one."""
    with store.locked():
        scrape.run(store, report, as_of)
        if stalled := stall_warning(store, as_of):
            report.warnings.append(stalled)
        report.progress(f"{store.league} forecast", 0, 1)
        dictionary = publish(store, as_of, refit_days, market)
        if store.league == "nba":
            from tipoff.nba.in_game.charts import refresh_charts

            refresh_charts(store, as_of)
    return dictionary
