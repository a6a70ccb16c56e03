"""From residuals to honest errors: what the noise is like, and the bands and ensembles that follow."""
