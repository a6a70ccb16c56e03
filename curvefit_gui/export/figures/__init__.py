"""Figures drawn by matplotlib, for files and for the report."""
