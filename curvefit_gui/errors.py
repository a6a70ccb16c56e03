"""The one exception that a user can cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class Error(Exception):
    """A problem with the user's file, formula or values. The message names the cause and the way out.

    `option` names the option at fault, where there is one, so that the window can show the message beside its control.
    """

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the closest known name; empty if none is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""
