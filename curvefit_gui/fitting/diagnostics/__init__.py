"""Checks on a fit. Every number uses all the rows; what is drawn is a bounded sample that keeps the extremes."""
