"""A form of fit options, and the folded section that holds it."""

from abc import abstractmethod
from typing import Any, ClassVar

from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.designer.form import Form
from curvefit_gui.gui.widgets.section import Section


class OptionForm(Form):
    title: ClassVar[str]
    purpose: ClassVar[str]

    @abstractmethod
    def summary(self, options: FitOptions) -> list[str]:
        """A few words on each option here that is not at its default."""

    def change(self, label: str, **changes: Any) -> None:
        self.document.set_options(label, self.merge, **changes)


class OptionSection(Section):
    """Its header says what is set inside, and it unfolds when the fit fails on one of its options."""

    def __init__(self, form: OptionForm) -> None:
        super().__init__(form.title, form, form.purpose)
        self.form = form
        self._unfolded_for: Error | None = None
        form.setContentsMargins(6, 0, 0, 6)

    def set_expanded(self, expanded: bool) -> None:
        if expanded:
            self.form.refresh()
        super().set_expanded(expanded)

    def refresh(self) -> bool:
        """Whether it has just unfolded to show an error."""
        form, document = self.form, self.form.document
        self.show_summary(", ".join(form.summary(document.options)) if document.is_open else "")
        newly_failing = form.failing_control is not None and document.error is not self._unfolded_for
        if newly_failing:
            self._unfolded_for = document.error
            self.set_expanded(True)
        elif self.expanded:
            form.refresh()
        return newly_failing
