"""From rows to coefficients: the design in chunks, its triangle, and the solution under penalties and equalities."""
