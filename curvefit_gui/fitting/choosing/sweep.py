"""Training and validation error as one setting of a model changes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import lru_cache
from math import nan

import numpy as np

from curvefit_gui import limits, progress
from curvefit_gui.errors import Error
from curvefit_gui.expression import spell
from curvefit_gui.fitting.choosing.comparison import Comparison, Folds, Score, compare_on_common_folds, is_weighted
from curvefit_gui.fitting.fit import Fit, fit_model
from curvefit_gui.fitting.options import FitOptions, choice
from curvefit_gui.fitting.solving.equalities import hold_key
from curvefit_gui.model import Fourier, Model, Plain, Polynomial, Rbf, Spline, Term

KINDS = {
    "degree": "Degree",
    "knots": "Number of knots",
    "centres": "Number of centres",
    "harmonics": "Harmonics",
    "smoothing": "Smoothing λ",
    "ridge": "Ridge λ",
}
PENALTIES = ("smoothing", "ridge")
PENALTY_STEPS = 21
KEPT_ROWS = 100_000
"""Up to this many rows, the fits are kept between rounds of validation. Beyond it, memory matters more."""
_UNFITTED = Score(nan, nan, nan, nan, np.empty(0))


@dataclass(frozen=True)
class Setting:
    kind: str
    """One of `KINDS`."""
    terms: tuple[int, ...]
    """The positions in `Model.terms` that move together."""
    label: str


@dataclass(frozen=True)
class Candidate:
    value: float
    model: Model
    options: FitOptions


@dataclass(frozen=True, eq=False)
class Sweep:
    setting: Setting
    candidates: tuple[Candidate, ...]
    comparison: Comparison
    """Its scores and positions follow `candidates`. One that could not be fitted scores NaN."""
    start: Score
    """Of the fit that was swept, on the same folds."""
    start_value: float | None
    """None if that fit has no one value of the setting."""

    @property
    def best(self) -> Candidate | None:
        return None if self.comparison.best is None else self.candidates[self.comparison.best]

    @property
    def simplest(self) -> Candidate | None:
        return None if self.comparison.simplest is None else self.candidates[self.comparison.simplest]


def settings(model: Model) -> list[Setting]:
    """What can be swept. Where several terms have a setting, moving them together comes first."""
    found = []
    for kind, title in KINDS.items():
        terms = tuple(at for at, term in enumerate(model.terms) if term.enabled and _has(kind, term, model))
        if len(terms) > 1:
            found.append(Setting(kind, terms, f"{title}, all terms together"))
        found += [Setting(kind, (at,), f"{title}: {spell(model.terms[at].arguments[0])}") for at in terms]
    if any(term.size for term in model.active if isinstance(term, Plain | Polynomial | Spline | Rbf | Fourier)):
        found.append(Setting("ridge", (), KINDS["ridge"]))
    return found


def _has(kind: str, term: Term, model: Model) -> bool:
    if isinstance(term, Plain):
        # It is a polynomial of degree 1, unless its higher powers may be other terms.
        return kind == "degree" and sum(other.inputs == term.inputs for other in model.active) == 1
    if isinstance(term, Polynomial):
        return kind == "degree" and term.degree is not None
    kinds: dict[type, tuple[str, ...]] = {Spline: ("knots", "smoothing"), Rbf: ("centres",), Fourier: ("harmonics",)}
    return kind in kinds.get(type(term), ())


def sweep(fit: Fit, setting: Setting | str, values: Sequence[float] | None = None) -> Sweep:
    """Refit at each value of a setting, and validate all the fits on common folds.

    `setting` is one of `settings(fit.asked)`, or a kind, which moves every term that has it. Knots go at quantiles and
    centres evenly. Every row is used, one fit at a time.
    """
    chosen = setting if isinstance(setting, Setting) else _of_kind(fit.asked, setting)
    candidates = tuple(_candidate(fit, chosen, value) for value in (_values(fit, chosen) if values is None else values))

    @lru_cache(maxsize=None if len(fit.rows) <= KEPT_ROWS else 1)
    def fit_at(position: int) -> Fit:
        return fit_model(fit.table, candidates[position].model, candidates[position].options)

    def score_all(folds: Folds) -> list[Score]:
        scores = [_UNFITTED] * len(candidates)
        for done, position in enumerate(flexible_first):
            with _step(done, len(candidates)):
                try:
                    trial = fit_at(position)
                except Error:
                    continue
                scores[position] = folds.score(trial) if trial.converged else _UNFITTED
        return scores

    def most_flexible() -> Fit:
        for position in flexible_first:
            with _step(0, len(candidates)):
                try:
                    trial = fit_at(position)
                except Error:
                    continue
                _ = trial.estimate.matched_noise
                return trial
        raise Error("None of these models can be fitted. Remove held values or points that they must pass through.")

    flexible_first = sorted(range(len(candidates)), key=lambda at: candidates[at].value)
    if chosen.kind not in PENALTIES:
        flexible_first.reverse()
    comparison, folds = compare_on_common_folds(most_flexible(), fit_at, score_all, is_weighted([fit]))
    return Sweep(chosen, candidates, comparison, folds.score(fit), _present_value(fit, chosen))


@contextmanager
def _step(done: int, count: int) -> Iterator[None]:
    """Report the sweep's progress in place of one fit's, which can still be cancelled as often."""
    outer = copy_context()

    def report(_activity: str = "", _fraction: float | None = None) -> None:
        outer.run(progress.report, f"Sweeping: model {done + 1} of {count}", done / count)

    report()
    with progress.listening(report):
        yield


def _of_kind(model: Model, kind: str) -> Setting:
    kind, offered = choice("setting", kind, tuple(KINDS)), settings(model)
    for setting in offered:
        if setting.kind == kind:
            return setting
    others = ", ".join(dict.fromkeys(setting.kind for setting in offered)) or "nothing"
    raise Error(f"This model has no {kind} to sweep. It has: {others}.")


def holds_by_key(fit: Fit) -> dict[str, float]:
    """The fit's holds under their `Coefficient.key`, however they were named in its options."""
    if not fit.options.hold:
        return {}
    keys = {entry.key for entry in fit.spelled.entries}
    return {key: value for key, value in fit.options.hold if key in keys} | dict(fit.estimate.options.hold)


def _candidate(fit: Fit, setting: Setting, value: float) -> Candidate:
    if setting.kind == "ridge":
        return Candidate(value, fit.asked, replace(fit.options, ridge=value))
    if setting.kind != "smoothing" and not float(value).is_integer():
        raise Error(f"{KINDS[setting.kind]} must be a whole number, not {value}.")
    model, holds = fit.asked, holds_by_key(fit)
    for position in setting.terms:
        old = model.terms[position]
        new = _changed(old, setting.kind, value)
        model = model.with_term(position, new)
        # A power or a harmonic keeps its meaning, and so its hold. Knots and centres move.
        kept = 0 if setting.kind in ("knots", "centres") and new != old else new.size
        for row in range(kept, old.size):
            holds.pop(hold_key(position, row), None)
    return Candidate(value, model, replace(fit.options, hold=tuple(holds.items())))


def _changed(term: Term, kind: str, value: float) -> Term:
    if isinstance(term, Spline):
        if kind == "smoothing":
            return replace(term, smooth=float(value))
        return replace(term, knots=(), count=int(value), locked=())
    if isinstance(term, Rbf):
        return replace(term, centers=(), widths=(), count=int(value), locked=(), locked_widths=())
    if isinstance(term, Fourier):
        return replace(term, harmonics=int(value))
    return Polynomial.of_degree(term.arguments[0], int(value))


def _count(term: Term) -> int:
    return term.knot_count if isinstance(term, Spline) else term.harmonics if isinstance(term, Fourier) else term.size


def _present_value(fit: Fit, setting: Setting) -> float | None:
    strengths = fit.estimate.strengths
    if setting.kind == "ridge":
        return strengths.get("ridge")
    found = {strengths.get(at) if setting.kind == "smoothing" else _count(fit.asked.terms[at]) for at in setting.terms}
    return found.pop() if len(found) == 1 else None


def _values(fit: Fit, setting: Setting) -> list[float]:
    if setting.kind in PENALTIES:
        return _strengths(fit, setting)
    terms = [fit.asked.terms[position] for position in setting.terms]
    present = max(map(_count, terms))
    if setting.kind == "degree":
        counts = set(range(1, min(max(10, present + 2), limits.POLYNOMIAL_DEGREE) + 1))
    elif setting.kind == "harmonics":
        counts = {*range(1, 11), *(round(present * factor) for factor in (0.75, 1, 1.5))}
    elif any(term.needs_search for term in terms):
        # Each of these is a search of its own.
        counts = set(range(max(present - 3, 1), present + 3))
    else:
        counts = {*range(setting.kind == "centres", 11), 12, 14, 17, 20, 25, 30, present}
        counts |= {round(present * factor) for factor in (0.5, 0.75, 1.5, 2) if present * factor > 30}
    per_count = (2 if setting.kind == "harmonics" else 1) * len(terms)
    others = fit.asked.size - sum(map(_count, terms)) * per_count // len(terms)
    room = (min(len(fit.rows) - 2, limits.BASIS_FUNCTIONS) - others) // per_count
    if not (allowed := [count for count in sorted(counts) if count <= room]):
        raise Error("There are too few rows to validate this model. Use a smaller one, or more rows.")
    return [*allowed]


def _strengths(fit: Fit, setting: Setting) -> list[float]:
    """From a λ that changes almost nothing to one that removes almost all it can.

    With s the singular values of the whitened penalty, λ leaves Σ 1/(1 + λs²) of the penalised parameters.
    """
    trial = _candidate(fit, setting, 1.0)
    estimate = fit_model(fit.table, trial.model, trial.options).estimate
    rows = [penalty.rows for penalty in estimate.penalties if penalty.key in (setting.terms or ("ridge",))]
    sizes = (
        np.linalg.svd(np.vstack(rows) @ estimate.problem.solve().whitener, compute_uv=False) if rows else np.empty(0)
    )
    sizes = sizes[sizes > 1e-9 * sizes.max(initial=0)]
    if not len(sizes):
        raise Error("This penalty changes nothing in this model. Add knots or terms first.")
    return [float(f"{value:.2g}") for value in np.geomspace(0.01 / sizes[0] ** 2, 30 / sizes[-1] ** 2, PENALTY_STEPS)]
