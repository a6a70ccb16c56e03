"""The editor of an expression with one coefficient."""

from curvefit_gui.expression import Call, Expression
from curvefit_gui.gui.designer.terms.editor import OneInputEditor
from curvefit_gui.gui.document import Document
from curvefit_gui.model import Plain, Term


class PlainEditor(OneInputEditor[Plain]):
    hint = "such as sin(x) or a*b"
    purpose = "Any expression of the columns, such as sin(x) or a*b, times one fitted coefficient."

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document, position, "Term")

    @classmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        return Plain(Call("sin", (argument,)))
