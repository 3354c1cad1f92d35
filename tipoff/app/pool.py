"""The pool optimizer, one bracket's chance and the standings: pages and API.

A form is posted, and answered by a redirect to an address that holds all that it said.
"""

from contextlib import suppress
from urllib.parse import urlencode

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from msgspec.json import decode

from tipoff.app.pool_forms import USUAL_SIZE, FormPage, answer, read_form, see_other, uploaded
from tipoff.app.pool_jobs import Jobs
from tipoff.app.pool_uploads import Gathered, gathered, packed_shares
from tipoff.app.routes import api, page
from tipoff.bracket import link
from tipoff.bracket.picks import OPEN
from tipoff.bracket.pool.advice import Advice, advise
from tipoff.bracket.pool.chance import Outlook, outlook
from tipoff.bracket.pool.entries import without_emails
from tipoff.bracket.pool.request import ChanceRequest, PoolRequest, StandingsRequest, checked
from tipoff.bracket.pool.roll import LONGEST_ADDRESS
from tipoff.bracket.pool.shares_file import CODE
from tipoff.bracket.pool.standings import Standings, standings
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast

MOST_ROWS_SHOWN = 300
LONGEST_SCRUBBED = 200_000  # characters; more would hold up the server
blueprint = Blueprint("pool", __name__)
blueprint.record_once(lambda state: state.app.extensions.update(pool_jobs=Jobs()))


@api(blueprint, "/<college:league>/pool", example='{"size": 100}')
def pool_api(forecast: Forecast, body: PoolRequest) -> Advice:
    """The brackets most likely to win a pool, with their chances. A busy server answers 429 with Retry-After."""
    return answer(forecast, advise, body)


@api(blueprint, "/<college:league>/pool", example="size=100")
def pool_link_api(forecast: Forecast, query: PoolRequest) -> Advice:
    """The same as the POST, for a request that fits in a link."""
    return answer(forecast, advise, query)


@api(blueprint, "/<college:league>/pool/chance", example="size=100&picks=mbb2026-150_123456")
def chance_api(forecast: Forecast, query: ChanceRequest) -> Outlook:
    """One bracket's chance of winning a pool, with the played games scored, against rivals who pick like the public."""
    return answer(forecast, outlook, query)


@api(blueprint, "/<college:league>/pool/standings", example='{"entries": "name,round,team\\nAl,6,Duke\\nBo,6,Arizona"}')
def standings_api(forecast: Forecast, body: StandingsRequest) -> Standings:
    """A pool's real brackets ranked, each one's chance of winning, and whom to root for in the coming games."""
    return answer(forecast, standings, body)


@api(blueprint, "/<college:league>/pool/standings", example="entries=name,round,team%0AAl,6,Duke%0ABo,6,Arizona")
def standings_link_api(forecast: Forecast, query: StandingsRequest) -> Standings:
    """The same as the POST. The query of a reply's `url` gives that pool's standings on any later day."""
    return answer(forecast, standings, query)


@page(blueprint, "/<college:league>/pool", methods=("GET", "POST"))
def pool_page(forecast: Forecast) -> ResponseReturnValue:
    shown = FormPage(forecast, "pool.html", form := read_form(PoolRequest))
    if team := request.values.get("lock_team"):
        form["lock"] = [*form.get("lock", []), f"{team}={request.values.get('lock_stage', 'champion')}"]
    if "picks" in form and is_under_way(forecast, form["picks"]):
        query = {name: value for name, value in form.items() if name in ChanceRequest.__struct_fields__}
        return redirect(f"{request.path}/chance?{urlencode(query, doseq=True)}", 303)
    with shown.catching():
        if forecast.dictionary.field and ("size" in form or request.method == "POST"):
            asked, note = checked(PoolRequest, form), ""
            if request.method == "POST":
                content = uploaded()
                if content is not None or (asked.shares and not CODE.fullmatch(asked.shares)):
                    given = form.pop("shares", "").encode() if content is None else content
                    form["shares"], note = decode(answer(forecast, packed_shares, asked, given))
                if len(address := f"{request.path}?{shown.link()}") <= LONGEST_ADDRESS:
                    return see_other(address, note)
            shown.found = decode(answer(forecast, advise, checked(PoolRequest, form)), type=Advice)
    twin = {} if "size" in form else {"twin": f"/api/v1{request.path}?{shown.link(size=USUAL_SIZE)}"}
    return shown.draw(shown=request.values.get("entry", 1, int), **twin)


def is_under_way(forecast: Forecast, picks: str) -> bool:
    """A bracket with a pick in a played game is in a pool that has begun, and can no longer be changed."""
    with suppress(TipoffError):
        tree = build_tree(forecast)
        slots = link.decode(tree, picks).slots
        return any(slots[game] != OPEN for game in tree.played)
    return False


@page(blueprint, "/<college:league>/pool/chance")
def chance_page(forecast: Forecast) -> ResponseReturnValue:
    shown = FormPage(forecast, "pool_chance.html", {"size": USUAL_SIZE} | read_form(ChanceRequest))
    with shown.catching():
        if forecast.dictionary.field and "picks" in shown.form:
            shown.found = decode(answer(forecast, outlook, checked(ChanceRequest, shown.form)), type=Outlook)
    return shown.draw()


@page(blueprint, "/<college:league>/pool/standings", methods=("GET", "POST"))
def standings_page(forecast: Forecast) -> ResponseReturnValue:
    shown = FormPage(forecast, "pool_standings.html", form := read_form(StandingsRequest))
    read: Gathered | None = None
    me = form.get("me") or request.values.get("rooting", "")  # whose guide was showing when the form was sent
    with shown.catching():
        if forecast.dictionary.field and (request.method == "POST" or "entries" in form or "remove" in form):
            asked_for = form.pop("me", None)
            read = decode(answer(forecast, gathered, checked(StandingsRequest, form), uploaded()), type=Gathered)
            chosen = {"me": me} if asked_for or me in read.names else {}
            if read.url and not read.scorings:
                address = read.url.replace("?", f"?{urlencode(chosen)}&") if chosen else read.url
                return see_other(address, " ".join(read.notes))
            for spent in ("pool", "remove"):
                form.pop(spent, None)
            form |= chosen | {"entries": read.listing} | ({} if read.scorings else {"scoring": read.scoring})
        if forecast.dictionary.field and ("pool" in form or (read and not read.scorings)):
            shown.found = decode(answer(forecast, standings, checked(StandingsRequest, form)), type=Standings)
    if not read and "@" in (pasted := form.get("entries", "")):  # it is shown again, to be mended
        form["entries"] = without_emails(pasted) if len(pasted) <= LONGEST_SCRUBBED else ""
    return shown.draw(scorings=read.scorings if read else {}, rooting=me, most_rows=MOST_ROWS_SHOWN)
