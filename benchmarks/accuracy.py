"""Correct digits on NIST's certified linear problems, beside the usual tools."""

import json
import shutil
import subprocess
import sys
import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import curvefit_gui as cf
from benchmarks.timing import REFERENCE_DATA, header, row


def digits(found, certified):
    """NIST's log relative error, for the worst coefficient."""
    if found is None:
        return "–"
    certified = np.array(certified, float)
    error = np.nan_to_num(np.abs(np.array(found, float) / certified - 1), nan=1).max()
    return f"{abs(np.log10(np.clip(error, 1e-15, 1))):.1f}"


def from_r(path, case):
    if not shutil.which("Rscript"):
        return None
    terms = f"poly(x, {case['degree']}, raw=TRUE)" if case["degree"] else " + ".join(case["inputs"])
    script = f"cat(sprintf('%.17g', coef(lm(y ~ {int(case['intercept'])} + {terms}, read.csv(commandArgs(TRUE))))))"
    return subprocess.check_output(["Rscript", "-e", script, path], text=True).replace("NA", "nan").split()


def compare(name, case):
    path, degree, constant = REFERENCE_DATA / f"nist/linear/{name}.csv", case["degree"], case["intercept"]
    table = cf.read(path)
    terms = f"poly(x, {degree})" if degree else " + ".join(case["inputs"])
    ours = [each.value for each in cf.fit(table, f"y ~ {int(constant)} + {terms}").coefficients]
    columns = (
        [table["x"] ** power for power in range(1, degree + 1)] if degree else map(table.__getitem__, case["inputs"])
    )
    design, y = np.column_stack(list(columns)), table["y"]
    scikit = LinearRegression(fit_intercept=constant).fit(design, y)
    results = (
        ours,
        np.polyfit(table["x"], y, degree)[::-1] if degree and constant else None,
        from_r(path, case),
        sm.OLS(y, sm.add_constant(design) if constant else design).fit().params,
        [scikit.intercept_, *scikit.coef_] if constant else scikit.coef_,
    )
    row(name, *(digits(found, case["coefficients"]) for found in results))


if __name__ == "__main__":
    if not (REFERENCE_DATA / "nist").is_dir():
        print("Skipped: set CURVEFIT_REFERENCE_DATA to a folder that holds NIST's problems.")
        sys.exit()
    warnings.simplefilter("ignore")
    header("Problem", "CurveFit", "numpy.polyfit", "R lm", "statsmodels", "scikit-learn")
    for problem in json.loads((REFERENCE_DATA / "nist/certified.json").read_text())["linear"].items():
        compare(*problem)
