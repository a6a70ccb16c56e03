"""From a design and options to coefficients and their uncertainty. Each step runs only when something needs it."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from curvefit_gui.arrays import Floats
from curvefit_gui.fitting.intervals.bootstrap import resample_rows
from curvefit_gui.fitting.intervals.noise import Noise, describe_noise
from curvefit_gui.fitting.intervals.uncertainty import Percentiles, Symmetric, Uncertainty
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.fitting.solving import polish
from curvefit_gui.fitting.solving.design import Design
from curvefit_gui.fitting.solving.equalities import equalities
from curvefit_gui.fitting.solving.factor import triangle
from curvefit_gui.fitting.solving.matrices import r_factor
from curvefit_gui.fitting.solving.penalties import PenaltyKey, choose_strengths, penalties, stacked
from curvefit_gui.fitting.solving.robust import Reweighting, pseudo_residuals, reweight, uneven_grip
from curvefit_gui.fitting.solving.solver import Problem, Solution
from curvefit_gui.lazy import lazy

if TYPE_CHECKING:
    from curvefit_gui.fitting.shapes.shape import Shape

# With fewer rows to spare than this, the unpenalised fit says too little about the noise.
SPARE_ROWS = 8


class Estimate:
    """The linear part of a fit. Any nonlinear parameters in `design` are already where the search left them.

    Penalties and shapes bias a fit, and resampling it cannot see that. So the noise is read from the `pilot`, the fit
    without them, and then carried through to the final coefficients.
    """

    def __init__(self, design: Design, options: FitOptions) -> None:
        self.design, self.rows, self.options = design, design.rows, options
        self.problem = Problem(design, triangle(design, self.rows.weights), equalities(design, options))
        self.penalties = penalties(self.problem, options.ridge)
        self.pilot = self.problem.solve()
        self.strengths: dict[PenaltyKey, float] = {}
        crowded = bool(self.penalties) and len(self.rows) - self.pilot.rank < SPARE_ROWS
        if crowded:
            self.strengths = choose_strengths(self.problem, self.penalties, self._known_variance)
            self.pilot = self.problem.solve(stacked(self.penalties, self.strengths))
        self.reweighting: Reweighting | None = None
        self.solution = self.pilot = self._robust(self.pilot)
        self.biased = bool(options.shape) or (bool(self.penalties) and not crowded)
        """Whether the final coefficients differ from the pilot's."""
        if self.penalties and not crowded:
            automatic = any(penalty.strength == "auto" for penalty in self.penalties)
            variance = self.matched_noise.effective_variance if automatic else None
            self.strengths = choose_strengths(self.pilot.problem, self.penalties, variance)
            self.solution = self._robust(self.pilot.problem.solve(stacked(self.penalties, self.strengths)))
        self.shape: Shape | None = None
        self.coefficients = self.solution.coefficients
        if options.shape:
            from curvefit_gui.fitting.shapes.holding import hold_shape

            self.shape = hold_shape(self.solution, options)
            self.coefficients = self.shape.coefficients

    def _robust(self, solution: Solution) -> Solution:
        if not self.options.robust or len(self.rows) <= solution.parameters + 0.5:
            return solution
        self.reweighting = reweight(solution, self.options.robust)
        return self.reweighting.solution

    @property
    def _known_variance(self) -> float | None:
        return 1 / self.rows.weight_scale if self.options.sigma else None

    @lazy
    def linearised(self) -> Design:
        return self.design.linearised(self.pilot.coefficients)

    @lazy
    def _linearised_problem(self) -> Problem:
        design = self.linearised
        if design is self.design:
            return self.problem
        return Problem(design, triangle(design, self.rows.weights), equalities(design, self.options))

    def _linearise(self, solution: Solution) -> Solution:
        """The same fit with tangent columns and without robust weights. Only its matrices mean anything."""
        if solution.problem is self._linearised_problem:
            return solution
        extra = self.linearised.width - self.design.width
        return self._linearised_problem.solve(
            None if solution.penalty is None else np.pad(solution.penalty, ((0, 0), (0, extra)))
        )

    @lazy
    def linear_pilot(self) -> Solution:
        return self._linearise(self.pilot)

    @lazy
    def linear(self) -> Solution:
        return self.linear_pilot if self.solution is self.pilot else self._linearise(self.solution)

    @property
    def can_polish(self) -> bool:
        return self.reweighting is None and self.shape is None and polish.can_polish(self.solution)

    @lazy
    def polished(self) -> tuple[NDArray[Any], Floats]:
        return polish.polish(self.solution)

    @lazy
    def residuals(self) -> Floats:
        """Unweighted, on the fitted scale."""
        residuals = self.design.residuals(self.coefficients)
        sample = self.rows.sample
        # Rounding the fitted values costs the residuals as many digits as they are smaller.
        tiny = np.abs(residuals[sample]).max() < 1e-5 * np.abs(self.rows.response[sample]).max()
        return self.polished[1] if tiny and self.design.is_small and self.can_polish else residuals

    def _scores(self, solution: Solution) -> Floats:
        """Weighted residuals, in the form from which least-squares formulas give this fit's errors."""
        own = self.design.residuals(solution.coefficients) if self.biased else self.residuals
        if self.reweighting is None:
            return self.rows.weigh(own)
        return pseudo_residuals(str(self.options.robust), self.rows.weigh(own), self.linear_pilot.parameters)

    @lazy
    def pilot_scores(self) -> Floats:
        return self._scores(self.pilot)

    @lazy
    def matched_noise(self) -> Noise:
        """What the residuals show, whichever intervals were asked for."""
        return describe_noise(self.linear_pilot, self.pilot_scores, self._known_variance, adaptive=True)

    @lazy
    def noise(self) -> Noise:
        """What the intervals assume."""
        if self.options.intervals == "auto":
            return self.matched_noise
        return describe_noise(self.linear_pilot, self.pilot_scores, self._known_variance, adaptive=False)

    @lazy
    def free_uncertainty(self) -> Uncertainty:
        """Without regard to any required shape."""
        options = self.options
        if options.intervals == "bootstrap" and len(self.rows) - self.linear.parameters >= 0.5:
            scores = self._scores(self.solution)
            return Percentiles(resample_rows(self.linear, scores, options.replicates, options.seed))
        return self._symmetric()

    @lazy
    def uncertainty(self) -> Uncertainty:
        if self.shape is None or self.noise.kind == "none":
            return self.free_uncertainty
        return Percentiles(self.shape.deviations(self.linear, self.free_uncertainty))

    def _symmetric(self) -> Symmetric:
        noise, final, pilot = self.noise, self.linear, self.linear_pilot
        loading: Floats = final.whitener if final is pilot else final.whitener @ (final.whitened.T @ pilot.whitened)
        if self.reweighting is not None and noise.blocks is not None:
            loading = loading @ uneven_grip(str(self.options.robust), self.reweighting.weights, pilot)
        root: Floats = loading @ noise.spread
        if final is not pilot and noise.kind != "none":
            root = r_factor(np.hstack([root, self._bias(noise.effective_variance)]).T).T
        freedom = (
            noise.freedom if noise.blocks is None else lambda directions: noise.freedom_along(loading.T @ directions)
        )
        return Symmetric(root, freedom, self.options.replicates, self.options.seed)

    def _bias(self, variance: float) -> Floats:
        """Columns for the covariance's root that allow for what the penalty removed.

        The first ones read the penalty as a prior, as mgcv does. The last covers a penalty that is too strong for that
        reading: the part of the fit's distance from the pilot that the prior does not explain.
        """
        final = self.linear
        assert final.penalty is not None
        prior = np.sqrt(variance) * final.whitener @ (final.penalty @ final.whitener).T
        distance = self.linearised.padded(self.solution.coefficients - self.pilot.coefficients)
        observed = np.sum((final.problem.columns @ distance) ** 2)
        removed = max(self.linear_pilot.parameters - final.parameters, 0.0)
        expected = variance * (removed + 2 * np.sqrt(2 * removed))
        return np.column_stack([prior, distance * np.sqrt(1 - expected / observed if observed > expected else 0.0)])
