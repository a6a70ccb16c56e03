"""Reading values, slopes, areas and inputs off a fitted curve."""
