"""msgspec's complaints about a request, in plainer words."""

from collections.abc import Mapping

from msgspec import inspect

from tipoff.errors import TipoffError

PLAIN_WORDS = {
    "Object missing required field": "Missing",
    "Object contains unknown field": "There is none called",
    "Invalid RFC3339 encoded date": "Expected a date written as YYYY-MM-DD",
    " | null": "",
    "Expected float": "Expected a number",
    "Expected int": "Expected a whole number",
    "Expected str": "Expected text",
    "Expected array": "Expected a list",
    "got str": "got text",
}


def invalid(what: str, error: Exception, kinds: Mapping[str, inspect.Type] | None = None) -> TipoffError:
    """With each field's type in `kinds`, a wrong choice is told the right ones."""
    cause, _, place = str(error).replace("`", "").partition(" - at $.")
    for jargon, words in PLAIN_WORDS.items():
        cause = cause.replace(jargon, words)
    if kinds and isinstance(kind := kinds.get(place), inspect.LiteralType):
        cause = f"Expected one of {', '.join(map(str, kind.values))}"
    return TipoffError(f"Invalid {what}{' ' + place if place else ''}: {cause}.")
