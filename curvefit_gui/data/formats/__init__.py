"""Thin adapters for the formats that are not text, each on its usual library."""
