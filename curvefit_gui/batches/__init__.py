"""One model over many files, groups or columns; and one calibration over a new file."""
