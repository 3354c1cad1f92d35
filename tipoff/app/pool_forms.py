"""What the pool's pages share: reading their forms, and drawing them again with an answer or a problem."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Response, current_app, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

from tipoff.app.routes import MAX_PARAMETERS
from tipoff.app.templating import render
from tipoff.bracket.notes import guess_notes
from tipoff.bracket.pool import labels
from tipoff.bracket.pool.roll import LONGEST_ADDRESS, MARKS
from tipoff.bracket.scoring import PRESETS, parse_scoring
from tipoff.bracket.stages import stage_names
from tipoff.bracket.tree import build_tree
from tipoff.errors import TipoffError, UnknownNameError
from tipoff.forecast.forecast import MOST_MARKED, Forecast
from tipoff.forecast.format import Team
from tipoff.forecast.players import Player
from tipoff.forecast.remembered import per_forecast
from tipoff.names import PlayerNames

USUAL_SIZE = 100
LISTS = ("lock", "favourite", "remove", *MARKS)
LONGEST_NOTE = 600


def answer(forecast: Forecast, job: Callable[..., object], asked: Any, *more: object) -> Any:
    """The job's reply, already encoded."""
    if asked.scoring:
        parse_scoring(asked.scoring)  # a common slip, and quick to refuse here
    return current_app.extensions["pool_jobs"].answer(forecast, job, asked, *more)


def uploaded() -> bytes | None:
    return file.read() if (file := request.files.get("file")) else None


def read_form(shape: type[msgspec.Struct]) -> dict[str, Any]:
    """The request's fields that are filled in, and differ from their defaults."""
    form: dict[str, Any] = {}
    for part in msgspec.structs.fields(shape):
        given = list(dict.fromkeys(filter(str.strip, request.values.getlist(part.name)[:MAX_PARAMETERS])))
        default = f"{part.default:g}" if isinstance(part.default, float) else str(part.default)
        if given and given != [default]:
            form[part.name] = given if part.name in LISTS else given[-1]
    return form


def see_other(address: str, note: str = "", anchor: str = "answer") -> ResponseReturnValue:
    """`note` says how the form's file was read, which the address itself can no longer show."""
    noted = address.replace("?", f"?{urlencode({'note': note[:LONGEST_NOTE]})}&", 1) if note else address
    return redirect(f"{noted if len(noted) <= LONGEST_ADDRESS else address}#{anchor}", 303)


def _note() -> str:
    """The note is for whoever sent the form. A link opened from anywhere else cannot put words on the page."""
    from_the_form = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    return request.args.get("note", "")[:LONGEST_NOTE] if from_the_form else ""


@dataclass
class FormPage:
    forecast: Forecast
    template: str
    form: dict[str, Any]
    found: Any = None
    problem: str | None = None
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """A problem is shown with the form as it was sent."""
        try:
            yield
        except TipoffError as error:
            self.problem, self.status = str(error), 400
        except (TooManyRequests, ServiceUnavailable) as error:
            self.problem, self.status = error.description, error.code or 503
            self.headers["Retry-After"] = str(error.retry_after)

    def link(self, **changed: object) -> str:
        return urlencode(self.form | changed, doseq=True)

    def draw(self, **context: Any) -> Response:
        tree = build_tree(self.forecast) if self.forecast.dictionary.field else None
        shared = {
            "tree": tree,
            "stages": stage_names(tree) if tree else [],
            "guesses": self.found.guesses if self.found else guess_notes(tree) if tree else [],
            "marks": {mark: self._marked(mark) for mark in MARKS if tree},
            "note": _note(),
            "twin": f"/api/v1{request.path}?{self.link()}" if self.found and request.method != "POST" else None,
            "usual_size": USUAL_SIZE,
            "presets": PRESETS,
            "labels": labels,
            "link": self.link,
        }
        state = {"forecast": self.forecast, "form": self.form, "found": self.found, "problem": self.problem}
        return Response(render(self.template, **state, **shared | context), self.status, self.headers)

    def _marked(self, mark: str) -> tuple[str, dict[int, str]]:
        """A name that was not found, to be typed again, and the other players' names by id."""
        known: dict[int, str] = {}
        # Refusing a name is slow, so the first ends the search. A form sends ids, and at most one name.
        for name in sorted(self.form.get(mark, [])[:MOST_MARKED], key=str.isdecimal, reverse=True):
            try:
                team, player = _field_players(self.forecast).resolve(name)
                known[player.id] = f"{player.name} ({team.short_name})"
            except UnknownNameError:
                if not name.isdecimal():
                    return name, known
        return "", known


@per_forecast
def _field_players(forecast: Forecast) -> PlayerNames[Team, Player]:
    return PlayerNames((team, team.rotation) for team in build_tree(forecast).teams)
