"""Assembles the plot, its strip and its actions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from curvefit_gui.gui.canvas.handles import Handle
from curvefit_gui.gui.canvas.interaction import Interaction
from curvefit_gui.gui.canvas.plot import Plot
from curvefit_gui.gui.canvas.presenter import Presenter
from curvefit_gui.gui.canvas.reference_bar import ReferenceBar
from curvefit_gui.gui.canvas.strip import Strip
from curvefit_gui.gui.canvas.tools import KEYS, TOOLS, Tool
from curvefit_gui.gui.canvas.view_actions import ViewActions
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.labels import Message, Tone, tooltip_text

REFUSAL_MS = 5000


class Canvas(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.plot = document, Plot()
        # Before the plot is a child: afterwards, Qt reorders the focus chain so that Tab never leaves the canvas.
        self.setFocusProxy(self.plot)
        self.plot.setAccessibleName("Plot")
        self.plot.setAccessibleDescription(KEYS)
        self.surface: QWidget = self.plot.viewport()
        """The widget that takes the mouse."""
        self.presenter = Presenter(document, self.plot)
        self.interaction = Interaction(self.presenter)
        self.views = ViewActions(document, self)
        self.view_actions, self.reset_action = self.views.for_menu, self.views.reset
        self._tools = QActionGroup(self)
        self.tool_actions = [self._tool_action(tool) for tool in TOOLS]
        self.addActions([*self.tool_actions, self.reset_action])
        self.strip, self.reference_bar = Strip(self.views), ReferenceBar(document)
        self.message = Message()
        """Floats over the plot, which therefore never moves under the mouse."""
        self.message.setParent(self.plot)
        self.message.setAutoFillBackground(True)
        self.message.setMargin(5)
        self.message.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._remark: tuple[str, Tone] = ("", "error")
        self._refusal = QTimer(self, singleShot=True, interval=REFUSAL_MS)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        # Added first, since Tab enters at the plot and would skip whatever came before it.
        column.addWidget(self.plot, 1)
        for widget in (self.reference_bar, self.strip):
            column.insertWidget(0, widget)

        self._tools.triggered.connect(self._choose_tool)
        self._refusal.timeout.connect(self._show_remark)
        self.views.reference.triggered.connect(self.reference_bar.open)
        self.presenter.remarked.connect(self._set_remark)
        self.plot.resized.connect(self._place_message)
        document.edited.connect(self._end_refusal)
        self.interaction.hinted.connect(self.strip.status.set_hint)
        self.interaction.read_out.connect(self.strip.status.set_reading)
        self.interaction.refused.connect(self._refuse)
        self.interaction.menu_asked.connect(self._open_menu)
        document.view_changed.connect(self._enable_tools)
        self.tool_actions[0].setChecked(True)
        self.interaction.choose(TOOLS[0])
        self._enable_tools()

    def position_of(self, x: float, y: float | None = None) -> QPoint:
        """Where a data point lies on `surface`. Without `y`, halfway up the main pane."""
        frame = self.plot.main.frame
        down = (frame.y.start + frame.y.end) / 2 if y is None else frame.y.pixels(y)
        return QPoint(round(frame.x.pixels(x)), round(down))

    def _tool_action(self, tool: Tool) -> QAction:
        action = self._tools.addAction(icon(tool.name.lower()), tool.name)
        action.setCheckable(True)
        action.setShortcut(QKeySequence(tool.key))
        action.setToolTip(tooltip_text(f"{tool.tooltip} ({tool.key})"))
        return action

    def _choose_tool(self, action: QAction) -> None:
        self.interaction.choose(TOOLS[self.tool_actions.index(action)])
        self.plot.setFocus()

    def _enable_tools(self) -> None:
        is_open, along_input = self.document.is_open, self.document.view.layout == "curve"
        for tool, action in zip(TOOLS, self.tool_actions, strict=True):
            action.setEnabled(is_open and (along_input or not tool.needs_input_axis))
        if self.interaction.tool.needs_input_axis and not along_input:
            self.tool_actions[0].trigger()

    def _set_remark(self, text: str, tone: Tone) -> None:
        self._remark = (text, tone or "error")
        self._show_remark()

    def _show_remark(self) -> None:
        self._refusal.stop()
        self.message.say(*self._remark)
        self._place_message()

    def _refuse(self, text: str) -> None:
        self.message.say(text)
        self._place_message()
        self._refusal.start()

    def _end_refusal(self) -> None:
        if self._refusal.isActive():
            self._show_remark()

    def _place_message(self) -> None:
        message = self.message
        width = min(message.fontMetrics().horizontalAdvance(message.text()) + 20, self.plot.width() - 120)
        message.setGeometry((self.plot.width() - width + 50) // 2, 48, width, message.heightForWidth(width))

    def _open_menu(self, at: QPoint, handle: Handle | None) -> None:
        editor, preparation = self.interaction.editor, self.document.preparation
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # What the entries refer to may be gone after an edit.
        self.document.edited.connect(menu.close)

        def offer(text: str, edit: Callable[[], None]) -> None:
            menu.addAction(text).triggered.connect(partial(self._try, edit))

        if handle is not None and handle.term is not None:
            verb = "Unlock" if handle.locked else "Lock"
            offer(f"{verb} this {handle.kind}\tL", partial(editor.toggle_lock, handle))
        if handle is not None and handle.kind != "edge":
            offer(f"Remove this {handle.owner.kind}\tDel", partial(editor.remove, handle))
        if preparation.excluded:
            offer("Restore all excluded points", editor.restore_all)
        if preparation.fit_range is not None:
            offer("Clear the fit range", editor.clear_range)
        menu.addSeparator()
        menu.addActions([self.reset_action, *self.view_actions])
        menu.popup(at)

    def _try(self, edit: Callable[[], None], checked: bool = False) -> None:
        with self.interaction.reporting():
            edit()
