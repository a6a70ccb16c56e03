"""Choosing a model by validated error: comparisons, sweeps and suggestions."""
