"""Colours that stay apart for colour-blind readers, on light and dark backgrounds: Okabe and Ito's, and two more."""

TERM_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8e6cc9", "#999933")


def term_colour(index: int | None) -> str:
    """For a position in `Model.terms`; grey for the constant."""
    return "#8a8f98" if index is None else TERM_COLOURS[index % len(TERM_COLOURS)]
