"""The errors that users can cause and mend."""

import re
from collections.abc import Sequence

CONTROL_CHARACTERS = r"[\x00-\x1f\x7f-\x9f]"


def printable(text: str) -> str:
    """`text` with its control characters spelled out, but for line breaks, so that none can command a terminal."""
    return re.sub(rf"(?!\n){CONTROL_CHARACTERS}", lambda found: repr(found[0])[1:-1], text)


class TipoffError(Exception):
    """A problem whose message names the cause: the command line prints it, the API returns it."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))  # it may quote a file or a source


class UnknownNameError(TipoffError):
    """A name that fits nothing, or more than one thing."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)
