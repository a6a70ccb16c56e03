"""A one-line field that mirrors a value, keeps what is typed until it is taken, and completes names."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QPointF, QStringListModel, Qt, Signal
from PySide6.QtGui import QAction, QColor, QFocusEvent, QIcon, QKeyEvent, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from curvefit_gui import limits
from curvefit_gui.data.table import Table
from curvefit_gui.expression import FUNCTIONS, spell_name
from curvefit_gui.palette import term_colour

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_PASSING_FOCUS = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
_WIDEST_LIST = 520


class Word(NamedTuple):
    """Something to offer: `name` is matched against the typing, `text` is written, and `label` is listed."""

    name: str
    text: str
    label: str


def column_words(table: Table | None) -> list[Word]:
    columns = [column for column in table.columns if column.kind != "text"] if table is not None else []
    return [Word(column.name, spell_name(column.name), column.label) for column in columns]


def function_word(name: str, description: str) -> Word:
    return Word(name, f"{name}(", f"{name}( )  –  {description}")


FUNCTION_WORDS = [function_word(name, function.description) for name, function in FUNCTIONS.items()]


def is_undo_key(event: QEvent) -> bool:
    """Whether a field is being asked to keep Undo or Redo from the window."""
    return (
        event.type() == QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and (event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo))
    )


class ExpressionEdit(QLineEdit):
    """Enter, leaving the field or picking a choice emits `committed`. The owner calls `revert` once it has taken the
    text; if it refuses, the text stays. Escape returns to the mirrored value, and Ctrl+Space lists every word.
    """

    committed = Signal(str)
    reverted = Signal()
    """What was typed has given way to the mirrored value."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder, maxLength=limits.FORMULA_CHARACTERS + 1)
        self.words: Sequence[Word] = ()
        self.choices: Sequence[Word] = ()
        self._mirrored = ""
        self._listed: Sequence[Word] = ()
        self._listing_choices = False
        self._completer: QCompleter | None = None
        self._arrow: QAction | None = None
        self.textEdited.connect(self._complete_typing)

    def set_table(self, table: Table | None, extra: Iterable[Word] = ()) -> None:
        """Complete the table's columns, then `extra`, then the functions."""
        self.words = [*column_words(table), *extra, *FUNCTION_WORDS]

    def set_choices(self, choices: Sequence[Word]) -> None:
        """Whole values, listed by an arrow in the field or by the Down key."""
        self.choices = choices
        if self._arrow is None:
            self._arrow = self.addAction(_arrow_icon(), QLineEdit.ActionPosition.TrailingPosition)
            self._arrow.setText("Show the choices")
            self._arrow.triggered.connect(self.list_choices)

    @property
    def has_draft(self) -> bool:
        return self.text() != self._mirrored

    def show_value(self, text: str) -> None:
        """Mirror a value. A new one replaces text that was refused, but never interrupts typing."""
        if text != self._mirrored:
            self._mirrored = text
            if not (self.hasFocus() and self.isModified()):
                self.revert()

    def revert(self) -> None:
        if self.has_draft:
            cursor = self.cursorPosition() if self.hasFocus() else 0
            self.setText(self._mirrored)
            self.setCursorPosition(cursor)
        self.setModified(False)
        self.reverted.emit()

    def commit(self) -> None:
        self.setModified(False)
        if self.has_draft:
            self.committed.emit(self.text().strip())
        else:
            self.revert()

    # The list under the field

    def list_choices(self) -> None:
        self._show_list(self.choices, choices=True)

    def list_words(self) -> None:
        self._show_list(self._matches(self._word_start()[1]))

    def _word_start(self) -> tuple[int, str]:
        """Where the name at the cursor begins, with any backtick, and its letters so far."""
        before = self._around_cursor()[0]
        if before.count("`") % 2:
            start = before.rindex("`")
            return start, before[start + 1 :]
        letters = re.split(r"\W", before)[-1]
        return len(before) - len(letters), letters

    def _around_cursor(self) -> tuple[str, str]:
        # Qt counts UTF-16 units, and Python counts characters.
        units, cut = self.text().encode("utf-16-le"), 2 * self.cursorPosition()
        return units[:cut].decode("utf-16-le"), units[cut:].decode("utf-16-le")

    def _matches(self, letters: str) -> list[Word]:
        wanted = letters.casefold()
        found = [word for word in self.words if f" {wanted}" in " " + word.name.casefold().replace("_", " _ ")]
        first = [word for word in self.words if word.name.casefold().startswith(wanted)]
        return list(dict.fromkeys([*sorted(first, key=lambda word: word.name != letters), *found]))

    def _complete_typing(self) -> None:
        start, letters = self._word_start()
        quoted = self.text()[start : start + 1] == "`" and self._around_cursor()[0].count("`") % 2 == 1
        found = self._matches(letters) if quoted or (letters and not letters[0].isdigit()) else []
        self._show_list([] if [word.text for word in found] == [letters] and not quoted else found)

    def _show_list(self, words: Sequence[Word], choices: bool = False) -> None:
        self._listed, self._listing_choices = words, choices
        if not words:
            self._hide_list()
            return
        if self._completer is None:
            self._labels = QStringListModel(self)
            self._completer = QCompleter(self._labels, self, maxVisibleItems=14)
            self._completer.setWidget(self)
            popup = QListView(uniformItemSizes=True)
            popup.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
            popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            popup.setStyleSheet("QListView::item { padding: 2px 4px; }")
            self._completer.setPopup(popup)
            self._completer.activated[QModelIndex].connect(self._take)  # type: ignore[index]
        self.setFocus()
        self._labels.setStringList([word.label for word in words])
        box = self.rect()
        box.setLeft(0 if choices else self.cursorRect().left())
        longest = self.fontMetrics().horizontalAdvance(max((word.label for word in words), key=len))
        box.setWidth(max(min(longest + 48, _WIDEST_LIST), self.width() if choices else 0))
        self._completer.complete(box)

    @property
    def listed(self) -> Sequence[Word]:
        """What the list shows; nothing while it is closed."""
        popup = self._completer and self._completer.popup()
        return self._listed if popup and popup.isVisible() else ()

    def _hide_list(self) -> None:
        if self._completer and (popup := self._completer.popup()):
            popup.hide()

    def _highlighted(self) -> Word | None:
        popup = self._completer and self._completer.popup()
        rows = popup.selectionModel().selectedRows() if popup and self.listed else []
        return self._listed[rows[0].row()] if rows else None

    def _take(self, index: QModelIndex) -> None:
        self._write(self._listed[index.row()])

    def _write(self, word: Word) -> None:
        self._hide_list()
        if self._listing_choices:
            self.setText(word.text)
            self.commit()
            return
        before, after = self._around_cursor()
        if before.count("`") % 2 and after.count("`") % 2:
            after = after.partition("`")[2]
        written = before[: self._word_start()[0]] + word.text
        self.setText(written + (after.removeprefix("(") if word.text.endswith("(") else after))
        self.setCursorPosition(len(written.encode("utf-16-le")) // 2)
        self.setModified(True)

    # Events

    def event(self, event: QEvent) -> bool:
        if is_undo_key(event) and not self.has_draft:
            event.ignore()
            return True
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key()
        if pressed == Qt.Key.Key_Tab and self.listed:
            word = self._highlighted() or (None if self._listing_choices else self._listed[0])
            # A name that is already complete needs no Tab, so the key moves on as usual.
            if word and (self._listing_choices or not self._around_cursor()[0].endswith(word.text)):
                self._write(word)
                event.accept()
                return True
            self._hide_list()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ENTER and (word := self._highlighted()):
            self._write(word)
        elif key in _ENTER:
            self._hide_list()
            self.commit()
        elif key == Qt.Key.Key_Escape and self.listed:
            self._hide_list()
        elif key == Qt.Key.Key_Escape:
            had_draft = self.has_draft
            self.revert()
            # With nothing to take back, the key is left for whatever holds the field.
            event.setAccepted(had_draft)
            return
        elif key == Qt.Key.Key_Space and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.list_words()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_F4) and self.choices and not self.listed:
            self.list_choices()
        else:
            if key in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
                self._hide_list()
            super().keyPressEvent(event)
            return
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _PASSING_FOCUS:
            if self.isModified():
                self.commit()
            self.setCursorPosition(0)


def _arrow_icon() -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(term_colour(None)))
        painter.drawPolygon([QPointF(16, 24), QPointF(52, 24), QPointF(34, 44)])
    return QIcon(pixmap)
