"""Telling a project from a data file, without loading what reads either."""

SUFFIX = ".curvefit"


def is_project(path: object) -> bool:
    return str(path).lower().endswith(SUFFIX)
