"""One editor for each kind of term."""

from typing import Any

from curvefit_gui.gui.designer.terms.editor import TermEditor
from curvefit_gui.gui.designer.terms.equation import EquationEditor
from curvefit_gui.gui.designer.terms.fourier import FourierEditor
from curvefit_gui.gui.designer.terms.plain import PlainEditor
from curvefit_gui.gui.designer.terms.polynomial import PolynomialEditor
from curvefit_gui.gui.designer.terms.rbf import RbfEditor
from curvefit_gui.gui.designer.terms.spline import SplineEditor
from curvefit_gui.model import Equation, Fourier, Plain, Polynomial, Rbf, Spline, Term

EDITORS: dict[type[Term], type[TermEditor[Any]]] = {
    Polynomial: PolynomialEditor,
    Spline: SplineEditor,
    Rbf: RbfEditor,
    Fourier: FourierEditor,
    Plain: PlainEditor,
    Equation: EquationEditor,
}
