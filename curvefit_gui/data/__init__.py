"""File → Table."""
