"""What computing in C's float costs, found by doing the exported code's operations in float32."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from curvefit_gui.errors import Error
from curvefit_gui.export.languages import weighted
from curvefit_gui.export.sampling import probes
from curvefit_gui.expression import Binary, Call, Expression, Name, Unary, evaluate
from curvefit_gui.fitting.curve import Curve
from curvefit_gui.fitting.fit import Fit
from curvefit_gui.model.formula import FITTED

_OPERANDS = Name("first"), Name("second")


def float_error(fit: Fit) -> float:
    """The largest difference from the curve over the data's range. Rounding the inputs to float is part of it."""
    points = probes(fit, 10_000)
    with np.errstate(all="ignore"):
        error = float(np.abs(_curve(fit.curve, points.columns) - fit.predict(points)).max())
    if not np.isfinite(error):
        raise Error("In float this curve overflows or is undefined within its range. Use double.", "precision")
    return error


def _curve(curve: Curve, inputs: Mapping[str, Any]) -> Any:
    total: Any = np.float32(curve.constant)
    for piece in curve.pieces:
        tables: dict[str, Any] = {
            name: getattr(piece, name).astype(np.float32) for name in ("breaks", "origins", "coefficients")
        }
        total = total + replace(piece, **tables)(np.atleast_1d(_rounded(piece.argument, inputs)))
    for summand in curve.summands:
        total = total + _rounded(weighted(*summand), inputs)
    return _rounded(curve.measured, {FITTED.name: total})


def _rounded(tree: Expression, values: Mapping[str, Any]) -> Any:
    """The tree's value, rounded to float32 after every operation."""
    if tree.children:
        values = {
            slot.name: _rounded(child, values).astype(float)
            for slot, child in zip(_OPERANDS, tree.children, strict=False)
        }
    match tree:
        case Unary(operator, _):
            tree = Unary(operator, _OPERANDS[0])
        case Binary(operator, _, _):
            tree = Binary(operator, *_OPERANDS)
        case Call(function, arguments):
            tree = Call(function, _OPERANDS[: len(arguments)])
    return np.asarray(evaluate(tree, values), np.float32)
