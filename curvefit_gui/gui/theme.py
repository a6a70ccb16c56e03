"""Light and dark looks, which follow the system unless the user picks one."""

from dataclasses import dataclass
from importlib.resources import files

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

THEMES = ("system", "light", "dark")
OUTLINED = ("QCheckBox", "QLineEdit", "QAbstractSpinBox", "QListWidget", "QMenu", "ValueTable")
"""Classes of widget that hold fields or check boxes, and never paint the window's colour."""


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    """Behind plots, tables and text fields."""
    stripe: str
    button: str
    border: str
    text: str
    muted: str
    accent: str
    points: str
    test_points: str
    excluded: str
    curve: str
    warning: str
    error: str
    good: str


LIGHT = Colours(
    window="#f4f5f7",
    base="#ffffff",
    stripe="#f7f8fa",
    button="#fbfbfc",
    border="#d5d9df",
    text="#1c2128",
    muted="#626a75",
    accent="#0b66c3",
    points="#46515e",
    test_points="#009e73",
    excluded="#c3c8cf",
    curve="#d1401f",
    warning="#8a5a00",
    error="#b3261e",
    good="#157347",
)
DARK = Colours(
    window="#343a43",
    base="#16191d",
    stripe="#1d2126",
    button="#414853",
    border="#505866",
    text="#e6e9ee",
    muted="#aeb6c1",
    accent="#4c9be8",
    points="#b4bfcc",
    test_points="#2fcf9f",
    excluded="#4a515b",
    curve="#ff8561",
    warning="#e8b64c",
    error="#ff8a80",
    good="#5fd39a",
)


class Theme(QObject):
    changed = Signal()
    """`colours` is new. Connect a widget's own method, so that the connection ends with the widget."""

    def __init__(self) -> None:
        super().__init__()
        self.colours, self.choice = LIGHT, "system"

    def choose(self, choice: str) -> None:
        self.choice = choice
        hints = QGuiApplication.styleHints()
        hints.colorSchemeChanged.connect(self._apply, Qt.ConnectionType.UniqueConnection)
        # Title bars and native dialogs follow the scheme, not the palette.
        hints.setColorScheme(
            {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}.get(choice, Qt.ColorScheme.Unknown)
        )
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.choice == "dark" or (self.choice == "system" and system_is_dark) else LIGHT
        palette = _palette(self.colours)
        QApplication.setPalette(palette)
        if self.colours is DARK:
            # Fusion's outlines are a darker shade of the window's colour, which would not show on a dark one.
            palette.setColor(QPalette.ColorRole.Window, QColor(DARK.muted))
        for name in OUTLINED:
            QApplication.setPalette(palette, name)  # type: ignore[arg-type]
        self.changed.emit()


theme = Theme()


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.button), QColor(colours.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (colours.base, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (colours.stripe, (role.AlternateBase,)),
        (colours.border, (role.Mid,)),
        (colours.text, texts),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(colours.muted)
    faded.setAlpha(150)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette


def icon(name: str) -> QIcon:
    """One of `resources/icons`. They are drawn in mid tones, which suit both themes."""
    return QIcon(str(files("curvefit_gui.resources") / "icons" / f"{name}.svg"))
