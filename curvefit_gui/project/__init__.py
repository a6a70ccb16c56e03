"""The user's work as one value, and the `.curvefit` file that holds it."""
