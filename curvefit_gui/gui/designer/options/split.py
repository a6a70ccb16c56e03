"""Keeping rows out of the fit, to test it on."""

from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.designer.options.section import OptionForm
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Choice, Count
from curvefit_gui.rounding import percent

SPLITS = {"blocks": "In blocks", "random": "At random", "last": "The last part", "group": "By group"}
USUAL_FRACTION = 0.2


class SplitForm(OptionForm):
    title = "Test split"
    purpose = "Keep some rows out of the fit, to see how well it predicts rows that it has not seen."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.share = self.control(
            Count(0, 99, "% of the rows", step=5),
            self._set_share,
            "Share of test rows",
            "How many rows are kept out of the fit. 0 fits them all.",
            "test_fraction",
        )
        self.split = self.control(
            Choice(SPLITS),
            self._set_split,
            "How to split",
            "Blocks are a fair test when neighbouring rows are alike. By group keeps each sensor or subject whole.",
            "split",
        )
        self.groups = self.control(
            Choice(), self._set_groups, "Group column", "Rows with the same value here stay together.", "split_by"
        )
        self.add_row("Keep out", self.share)
        self.add_row("Chosen", self.split)
        self.add_row("Groups", self.groups)

    def summary(self, options: FitOptions) -> list[str]:
        return [percent(options.test_fraction), SPLITS[options.split].lower()] if options.test_fraction else []

    def show_values(self) -> None:
        options, table = self.document.options, self.document.table
        assert table is not None
        self.share.show_value(round(100 * options.test_fraction))
        self.split.show_value(options.split)
        self.set_row_visible(self.groups, options.split == "group")
        if options.split == "group":
            self.groups.set_choices({name: name for name in table.names})
            self.groups.show_value(options.split_by)

    def _set_share(self, share: int) -> None:
        self.change("Change the test split", test_fraction=share / 100)

    def _set_split(self, split: str) -> None:
        options = self.document.options
        self.change(
            "Change the test split",
            split=split,
            split_by=(options.split_by or self._likely_groups()) if split == "group" else None,
            test_fraction=options.test_fraction or USUAL_FRACTION,
        )

    def _set_groups(self, name: str) -> None:
        self.change("Change the test split", split_by=name)

    def _likely_groups(self) -> str:
        """A text column, or else one that the model does not use."""
        table, model = self.document.table, self.document.model
        assert table is not None
        used = (model.target, *model.inputs)
        return min(table.columns, key=lambda column: (column.kind != "text", column.name in used)).name
