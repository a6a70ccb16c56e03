"""The menu bar and the toolbar."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from curvefit_gui.gui.home import settings
from curvefit_gui.gui.theme import THEMES, icon, theme
from curvefit_gui.gui.widgets.labels import described

if TYPE_CHECKING:
    from curvefit_gui.gui.help import Guide
    from curvefit_gui.gui.main_window import MainWindow
    from curvefit_gui.gui.workbench import Workbench

Key = QKeySequence.StandardKey
Item = QAction | QMenu | None
"""None is a separator."""


class Menus(QObject):
    """The titles and the toolbar appear with the first paint; `fill` adds the rest once the workbench is built."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        titles = ("&File", "&Edit", "&Data", "&Model", "&View", "E&xamples", "&Help")
        self.by_title = {title.replace("&", ""): window.menuBar().addMenu(title) for title in titles}
        self.toolbar = QToolBar("Toolbar", window, movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("Toolbar")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self.toolbar)
        self.open_action = self._action(
            "&Open…", "Open a data file or a saved project.", window.opening.ask, Key.Open, "open"
        )
        self.toolbar.addAction(self.open_action)
        self._need_data: list[QAction] = []
        self.guide: Guide | None = None

    def _action(
        self, text: str, tooltip: str, run: Callable[[], object], key: Key | str | None = None, picture: str = ""
    ) -> QAction:
        action = QAction(text, self._window, toolTip=tooltip)
        action.triggered.connect(lambda: run())
        if key is not None:
            action.setShortcut(QKeySequence(key))
        if picture:
            action.setIcon(icon(picture))
        return action

    def fill(self, bench: "Workbench") -> None:
        window, opening, document = self._window, self._window.opening, self._window.document
        recent = QMenu("Open &recent", window)
        recent.aboutToShow.connect(partial(opening.fill_recent, recent))
        paste = self._action("&Paste a table", "Open cells copied from a spreadsheet.", opening.paste, Key.Paste)
        reload = self._action(
            "Re&load",
            "Read the file again and keep the model: for a log that has grown.",
            opening.reload,
            "F5",
            "reload",
        )
        leave = self._action("&Quit", "Close CurveFit.", window.close, "Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        undo, redo = self._undo_actions()
        formula = self._action("Edit the &formula", "Type the model as one line.", bench.formula.setFocus, "Ctrl+L")
        refit = self._action("Fit a&gain", "Start a cancelled fit again.", document.refit)
        reset = self._action("Reset the &layout", "Put the panels back where they began.", bench.reset_layout)
        moves = [
            self._action(
                f"{way} panel", f"Move the keyboard to the {way.lower()} panel.", partial(bench.focus_panel, step), key
            )
            for way, step, key in (("Next", 1, "F6"), ("Previous", -1, "Shift+F6"))
        ]
        guide = self._action("&Quick guide", "The main steps, formulas and shortcuts.", self._show_guide, "F1")
        about = self._action("&About CurveFit", "The version.", self._show_about)
        saves = [bench.saving.save_action, bench.saving.save_as_action]
        panels = [dock.toggleViewAction() for dock in bench.docks]
        contents: dict[str, Iterable[Item]] = {
            "File": [
                self.open_action,
                recent,
                reload,
                None,
                *saves,
                bench.exports.menu,
                bench.batch.open_action,
                None,
                leave,
            ],
            "Edit": [undo, redo, None, paste, None, *bench.canvas.tool_actions],
            "Data": bench.data.data_actions,
            "Model": [formula, None, *bench.designer.model_actions, None, refit],
            "View": [
                bench.canvas.reset_action,
                None,
                *bench.canvas.view_actions,
                None,
                *panels,
                *moves,
                None,
                self._themes(),
                reset,
            ],
            "Help": [guide, about],
        }
        for title, items in contents.items():
            _add(self.by_title[title], items)
        opening.fill_examples(self.by_title["Examples"])
        _add(
            self.toolbar,
            [saves[0], None, undo, redo, None, *bench.canvas.tool_actions, None, bench.canvas.reset_action, None],
        )
        self.export_button = described(QToolButton(), "Export", "Coefficients, code, tables, figures and reports.")
        self.export_button.setText("Export")
        self.export_button.setIcon(icon("export"))
        self.export_button.setMenu(bench.exports.menu)
        self.export_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.export_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._need_data = [reload, formula, refit, reset, *panels, *moves, self.toolbar.addWidget(self.export_button)]
        document.opened.connect(self._enable)
        self._enable()

    def _undo_actions(self) -> tuple[QAction, QAction]:
        stack = self._window.document.undo_stack
        undo, redo = stack.createUndoAction(self._window, "&Undo"), stack.createRedoAction(self._window, "&Redo")
        for action, name, keys in ((undo, "Undo", ["Ctrl+Z"]), (redo, "Redo", ["Ctrl+Shift+Z", "Ctrl+Y"])):
            action.setIcon(icon(name.lower()))
            action.setIconText(name)
            action.setToolTip(f"{name} the last edit ({keys[0]}).")
            action.setShortcuts([QKeySequence(key) for key in keys])
        return undo, redo

    def _themes(self) -> QMenu:
        menu, group = QMenu("&Theme", self._window), QActionGroup(self)
        for choice in THEMES:
            text = "Follow the &system" if choice == "system" else f"&{choice.title()}"
            action = group.addAction(self._action(text, f"Use the {choice} colours.", partial(_choose_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == theme.choice)
        menu.addActions(group.actions())
        return menu

    def _enable(self) -> None:
        for action in self._need_data:
            action.setEnabled(self._window.document.is_open)

    def _show_guide(self) -> None:
        from curvefit_gui.gui.help import Guide

        self.guide = self.guide or Guide(self._window)
        self.guide.show()
        self.guide.raise_()

    def _show_about(self) -> None:
        from curvefit_gui.gui.help import show_about

        show_about(self._window)


def _choose_theme(choice: str) -> None:
    settings().setValue("theme", choice)
    theme.choose(choice)


def _add(target: QMenu | QToolBar, items: Iterable[Item]) -> None:
    if isinstance(target, QMenu):
        target.setToolTipsVisible(True)
    for item in items:
        if item is None:
            target.addSeparator()
        else:
            target.addAction(item.menuAction() if isinstance(item, QMenu) else item)
