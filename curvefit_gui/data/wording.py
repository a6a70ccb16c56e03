"""Counts, quotations and moments as people read them."""

import numpy as np

_QUOTED_CHARACTERS = 40


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def printable(text: str) -> str:
    """With a space for each line end or other control character."""
    return "".join(character if character.isprintable() else " " for character in text)


def quoted(text: str) -> str:
    """A piece of a file, short and without control characters."""
    shown = printable(text[:_QUOTED_CHARACTERS])
    return f'"{shown.strip()}{"…" if len(text) > _QUOTED_CHARACTERS else ""}"'


def moment_text(moment: np.datetime64) -> str:
    """As 2024-05-31 14:30:00, with a fraction of a second only if it has one."""
    return np.datetime_as_string(moment, "us").replace("T", " ").rstrip("0").removesuffix(".")
