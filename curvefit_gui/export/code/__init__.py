"""The curve as source code, in Python or C."""
