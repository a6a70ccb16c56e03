"""The plot on which a fit is seen and shaped.

`cloud`, `marks` and `curves` prepare what is drawn, on workers. `feed` keeps them up to date, `presenter` puts them on
the `plot`, and `interaction` turns the mouse and the keys into edits of the document.
"""

from curvefit_gui.gui.canvas.canvas import Canvas

__all__ = ["Canvas"]
