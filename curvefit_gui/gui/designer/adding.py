"""Adding a term to the current model."""

from dataclasses import replace

from curvefit_gui.expression import Name
from curvefit_gui.gui.designer.inputs import shown_input
from curvefit_gui.gui.designer.terms import EDITORS
from curvefit_gui.gui.document import Document
from curvefit_gui.model import Polynomial, Spline, Term


def add_term(document: Document, kind: type[Term]) -> None:
    """A new term on the column that the plot shows. A polynomial that it would only repeat is switched off."""
    model, new = document.model, EDITORS[kind].new_term(document, Name(shown_input(document)))
    terms = [replace(term, enabled=False) if _contains(new, term) else term for term in model.terms]
    document.set_model(replace(model, terms=(*terms, new)), f"Add a term: {kind.title}")
    if tuple(terms) != model.terms:
        document.announced.emit("The spline already contains the polynomial, which is now switched off.")


def _contains(new: Term, old: Term) -> bool:
    return (
        isinstance(new, Spline)
        and isinstance(old, Polynomial)
        and old.argument == new.argument
        and set(old.powers) <= set(range(1, new.degree + 1))
    )
