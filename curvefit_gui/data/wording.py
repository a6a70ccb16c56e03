"""Counts and quotations as notices spell them."""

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
