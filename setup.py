"""The list of packages, which pyproject.toml cannot both discover and extend with the renamed resources folder."""

from setuptools import find_namespace_packages, setup

setup(packages=[*find_namespace_packages(include=["curvefit_gui", "curvefit_gui.*"]), "curvefit_gui.resources"])
