"""Tables from which linear interpolation gives the curve."""
