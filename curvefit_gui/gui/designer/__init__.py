"""The model's dock and the formula line: two views of the document's current model."""

from curvefit_gui.gui.designer.formula_line import FormulaLine
from curvefit_gui.gui.designer.panel import Designer

__all__ = ["Designer", "FormulaLine"]
