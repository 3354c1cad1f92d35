"""The errors that users can cause and mend."""

from collections.abc import Sequence


class TipoffError(Exception):
    """A problem whose message names the cause: the command line prints it, the API returns it."""


class UnknownNameError(TipoffError):
    """A name that fits nothing, or more than one thing."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)
