"""Keeping a curve increasing, decreasing, convex, concave or positive."""
