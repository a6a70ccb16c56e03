"""The editor of a polynomial: its degree, or a list of powers."""

import re
from dataclasses import replace

from curvefit_gui import limits
from curvefit_gui.expression import Expression, spell_number
from curvefit_gui.gui.designer.terms.editor import OneInputEditor
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Count, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit
from curvefit_gui.model import Polynomial, Term


class PolynomialEditor(OneInputEditor[Polynomial]):
    hint = "a line or a gentle curve"
    purpose = "A straight line, or a smooth curve made of powers of the input."
    size_name = "Degree"

    def __init__(self, document: Document, position: int) -> None:
        super().__init__(document, position)
        self.degree = self.control(
            Count(1, limits.POLYNOMIAL_DEGREE), self._set_degree, "Degree", "The highest power. 1 is a straight line."
        )
        self.powers = self.control(
            ExpressionEdit("all powers"), self._set_powers, "Powers", "To use only some powers, list them: 1, 3."
        )
        self.add_row("Degree", self.degree, self.powers)

    @classmethod
    def new_term(cls, document: Document, argument: Expression, size: int | None = None) -> Term:
        return Polynomial.of_degree(argument, size or 1)

    def show_term(self, term: Polynomial) -> None:
        super().show_term(term)
        self.degree.show_value(max(int(term.powers[-1]), 1))
        self.powers.show_value("" if term.degree else ", ".join(map(spell_number, term.powers)))

    def _set_degree(self, degree: int) -> None:
        self.put(replace(self.term, powers=tuple(range(1, degree + 1))), "Change the degree")

    def _set_powers(self, text: str) -> None:
        powers = tuple(read_number(item, "Each power") for item in re.findall(r"[^\s,;\[\]]+", text))
        if powers:
            self.put(replace(self.term, powers=powers), "Change the powers")
        else:
            self._set_degree(self.degree.value())
