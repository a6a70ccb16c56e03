"""Table + Model → Fit: the solver, intervals, validation and searches."""
