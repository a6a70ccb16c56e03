"""The tools that a click on the plot can stand for."""

from dataclasses import dataclass

from PySide6.QtCore import Qt


@dataclass(frozen=True)
class Tool:
    name: str
    key: str
    hint: str
    tooltip: str
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    needs_input_axis: bool = True


PAN = Tool(
    "Pan",
    "P",
    "Drag to pan, scroll to zoom. Press K to place knots.",
    "Drag to pan and scroll to zoom. Shift-drag zooms to a box, and a double click shows everything.",
    Qt.CursorShape.OpenHandCursor,
    needs_input_axis=False,
)
KNOT = Tool(
    "Knot",
    "K",
    "Click where the curve should bend.",
    "Click to place a spline knot, where the curve may bend. Drag it to move it; right-click removes it.",
)
CENTRE = Tool(
    "Centre",
    "C",
    "Click on a peak to place a centre.",
    "Click to place the centre of a peak (an RBF). Drag its side grips to set the width; right-click removes it.",
)
EXCLUDE = Tool(
    "Exclude",
    "X",
    "Click or box points; again to restore.",
    "Click a point, or drag a box, to leave points out of the fit. Doing it again, or Shift-drag, restores them.",
    needs_input_axis=False,
)
RANGE = Tool(
    "Range",
    "R",
    "Drag across the part to fit.",
    "Drag across the plot to fit only that part. Drag an edge to move it; right-click an edge to fit everything.",
)
PIN = Tool(
    "Pin",
    "I",
    "Click a point that the curve must pass through.",
    "Click to make the curve pass exactly through that point, such as the origin.",
)
TOOLS = (PAN, KNOT, CENTRE, EXCLUDE, RANGE, PIN)

HANDLE_HINTS = {
    "knot": "Drag to move, right-click to remove, L to lock.",
    "centre": "Drag to move, right-click to remove, L to lock.",
    "width": "Drag to set the width.",
    "pin": "Drag to move, right-click to remove.",
    "edge": "Drag to move, right-click to fit all rows.",
}

KEYS = (
    "Space and Shift+Space select the next and the previous handle. Arrow keys nudge it, ten times as far with Shift; "
    "Up and Down change a centre's width. Delete removes it and L locks it. Enter places a knot or a centre. "
    "With nothing selected, arrow keys pan. Plus and minus zoom."
)
