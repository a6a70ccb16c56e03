"""The model's dock: named models, the left side, a card for each term, and the folded options."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QScrollArea, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from curvefit_gui.errors import Error
from curvefit_gui.gui.designer.adding import add_term
from curvefit_gui.gui.designer.card import TermCard
from curvefit_gui.gui.designer.follower import Follower
from curvefit_gui.gui.designer.many_inputs import ManyInputsDialog
from curvefit_gui.gui.designer.model_forms import LeftSide, NamedModels
from curvefit_gui.gui.designer.options import OPTION_FORMS
from curvefit_gui.gui.designer.options.section import OptionSection
from curvefit_gui.gui.designer.preset_menu import PresetButton, use_preset
from curvefit_gui.gui.designer.refining import can_refine, refine
from curvefit_gui.gui.designer.sigma_offer import SigmaOffer
from curvefit_gui.gui.designer.terms import EDITORS
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.suggest import SuggestBox
from curvefit_gui.gui.theme import icon
from curvefit_gui.gui.widgets.controls import number_text, tool_button
from curvefit_gui.gui.widgets.labels import Message, described, tooltip_text
from curvefit_gui.gui.widgets.section import Section
from curvefit_gui.model import Equation, Plain
from curvefit_gui.model.presets import Preset

SUGGEST = "Suggest and tolerance"
UNFOLDED_TERMS = 4
"""In a model of more terms, the cards start folded."""


class Designer(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.cards: list[TermCard] = []
        self.models, self.left_side = NamedModels(document), LeftSide(document)
        self.sections = {form.title: OptionSection(form(document)) for form in OPTION_FORMS}
        self.suggest_box = SuggestBox(document)
        self.suggest = Section(
            SUGGEST, self.suggest_box, "Let the data propose the knots, or the smallest model within a tolerance."
        )
        self.sigma_offer = SigmaOffer(document)
        self.suggest_box.setContentsMargins(6, 0, 0, 6)
        self.message = Message()
        self._tab_ordered: object = None
        self._to_reveal: QWidget | None = None
        self._reveal_soon = QTimer(self, singleShot=True, interval=30)
        self._reveal_soon.timeout.connect(self._reveal_now)
        self._build_actions()
        self._build_layout()
        Follower(document, self).due.connect(self.refresh)
        document.edited.connect(self.message.hide)
        self.refresh()

    def _action(self, text: str, tooltip: str, slot: Callable[[], None], data: object = None) -> QAction:
        action = QAction(text, self, toolTip=tooltip_text(tooltip), statusTip=tooltip)
        action.setData(data)
        action.triggered.connect(slot)
        return action

    def _build_actions(self) -> None:
        self.add_menu = QMenu("&Add a term", self, toolTipsVisible=True)
        self.add_menu.setIcon(icon("add"))
        for index, (kind, editor) in enumerate(EDITORS.items()):
            self.add_menu.addAction(self._action(f"{kind.title}\t{editor.hint}", editor.purpose, self._add_term, index))
        self.add_menu.addSeparator()
        self.many_inputs = self._action(
            "Same term for &many inputs…",
            "Choose several columns, and give each the same kind of term.",
            self._ask_inputs,
        )
        self.add_menu.addAction(self.many_inputs)
        self.preset_button = described(PresetButton(), "Presets", "Replace the model by a ready-made equation.")
        self.preset_button.chosen.connect(self._use_preset)
        self.refine = self._action(
            "&Refine", "Move unlocked knots, centres, widths and periods to the best fit.", self._refine
        )
        self.refine.setIcon(icon("refine"))
        self.refine.setShortcut(QKeySequence("Ctrl+R"))
        self.copy_model = self._action("&Copy the model", "Add a copy, to change and compare.", self.models.add_copy)
        self.rename_model = self._action("Re&name the model", "Give this model another name.", self._rename_model)
        self.delete_model = self._action("&Delete the model", "Delete this model.", self.models.delete_current)
        for action in self.suggest_box.menu_actions:
            action.triggered.connect(self._show_suggest)
        separator = QAction(self)
        separator.setSeparator(True)
        self.model_actions = [
            self.add_menu.menuAction(),
            self.preset_button.presets.menuAction(),
            self.refine,
            *self.suggest_box.menu_actions,
            separator,
            self.copy_model,
            self.rename_model,
            self.delete_model,
        ]

    def _build_layout(self) -> None:
        self.add_button = tool_button("Add term", "Add a polynomial, spline, peaks, cycle or equation.", "add")
        self.add_button.setMenu(self.add_menu)
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.refine_button = tool_button("Refine", self.refine.statusTip(), "refine")
        self.refine_button.setDefaultAction(self.refine)
        buttons = QHBoxLayout()
        buttons.setSpacing(4)
        for button in (self.add_button, self.preset_button, self.refine_button):
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            buttons.addWidget(button)
        self._card_layout = QVBoxLayout()
        self._card_layout.setSpacing(6)
        self._body = QWidget()
        layout = QVBoxLayout(self._body)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.setSpacing(6)
        layout.addWidget(self.models)
        layout.addWidget(self.left_side)
        layout.addLayout(self._card_layout)
        layout.addLayout(buttons)
        layout.addWidget(self.message)
        layout.addWidget(self.sigma_offer)
        folded = QVBoxLayout()
        folded.setSpacing(0)
        for section in (self.suggest, *self.sections.values()):
            folded.addWidget(section)
            section.unfolded.connect(self._reveal)
        layout.addLayout(folded)
        layout.addStretch()
        self.setWidget(self._body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Model")

    def refresh(self) -> None:
        document = self.document
        self._body.setEnabled(document.is_open)
        for action in self.model_actions:
            action.setEnabled(document.is_open)
        if document.work is None:
            return
        self.refine.setEnabled(can_refine(document.model))
        self.delete_model.setEnabled(len(document.work.models) > 1)
        self.models.refresh()
        self.left_side.refresh()
        self.sigma_offer.refresh()
        tolerance = document.options.tolerance
        self.suggest.show_summary("" if tolerance is None else f"±{number_text(tolerance, 4)}")
        self._match_cards()
        for card in self.cards:
            card.refresh()
        for section in self.sections.values():
            if section.refresh():
                self._reveal(section)
        self._order_tabs()

    def _match_cards(self) -> None:
        """A card stays as long as its position holds the same kind of term, so that it keeps the focus."""
        kinds = [type(term) for term in self.document.model.terms]
        while len(self.cards) > len(kinds):
            self._discard(self.cards.pop())
        one_more = len(kinds) == len(self.cards) + 1
        for position, kind in enumerate(kinds):
            if position < len(self.cards):
                if self.cards[position].kind is kind:
                    continue
                self._discard(self.cards.pop(position))
            card = TermCard(self.document, position, kind, one_more or len(kinds) <= UNFOLDED_TERMS)
            card.header.fold.clicked.connect(self.refresh)
            self.cards.insert(position, card)
            self._card_layout.insertWidget(position, card)
            card.show()

    def _discard(self, card: TermCard) -> None:
        card.retire()
        self._card_layout.removeWidget(card)
        if self._to_reveal is card:
            self._to_reveal = None

    def _order_tabs(self) -> None:
        """Cards are made after the controls below them, and would otherwise come last."""
        order = [(card, card.editor) for card in self.cards]
        if order == self._tab_ordered:
            return
        self._tab_ordered = order
        last: QWidget = self.left_side.constant
        for card in self.cards:
            for control in card.controls:
                self.setTabOrder(last, control)
                last = control

    def _reveal(self, widget: QWidget) -> None:
        """Scroll to it once the layout has made room."""
        self._to_reveal = widget
        self._reveal_soon.start()

    def _reveal_now(self) -> None:
        if self._to_reveal is not None:
            self.ensureWidgetVisible(self._to_reveal, 0, 8)

    def _add_term(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        kind = list(EDITORS)[action.data()]
        try:
            add_term(self.document, kind)
        except Error as error:
            self.message.say(error)
            return
        card = self.cards[-1]
        self._reveal(card)
        if card.editor is not None and kind in (Plain, Equation):
            card.editor.entry.setFocus()
            card.editor.entry.selectAll()

    def _refine(self) -> None:
        refine(self.document)

    def _use_preset(self, preset: Preset) -> None:
        try:
            use_preset(self.document, preset)
        except Error as error:
            self.message.say(error)

    def _show_suggest(self) -> None:
        """Its answer appears in the section, even when it was asked for from the menu."""
        self.suggest.set_expanded(True)
        self._reveal(self.suggest)

    def _ask_inputs(self) -> None:
        ManyInputsDialog(self.document, self).open()

    def _rename_model(self) -> None:
        self._reveal(self.models)
        self.models.begin_renaming()
