"""How intervals are worked out."""

from curvefit_gui import limits
from curvefit_gui.errors import Error
from curvefit_gui.fitting.options import FitOptions
from curvefit_gui.gui.designer.options.section import OptionForm
from curvefit_gui.gui.document import Document
from curvefit_gui.gui.widgets.controls import Choice, Count, number_text, read_number
from curvefit_gui.gui.widgets.expression_edit import ExpressionEdit, Word
from curvefit_gui.rounding import percent

METHODS = {"auto": "Match the noise", "analytic": "Textbook", "bootstrap": "Bootstrap"}
LEVELS = ("68.27%", "90%", "95%", "99%", "99.73%")
DEFAULTS = FitOptions()
LARGEST_SEED = 2**31 - 1


class BandForm(OptionForm):
    title = "Band"
    purpose = "How the band and each coefficient's interval are worked out."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.method = self.control(
            Choice(METHODS),
            self._set_method,
            "Interval method",
            "Matching allows for uneven or correlated noise. Textbook, as R and NIST print it, assumes neither. "
            "Bootstrap refits resampled rows.",
            "intervals",
        )
        self.level = self.control(
            ExpressionEdit(), self._set_level, "Level", "How often an interval should hold the truth.", "level"
        )
        self.level.set_choices([Word(level, level, level) for level in LEVELS])
        self.replicates = self.control(
            Count(2, limits.REPLICATES, step=100),
            self._set_replicates,
            "Replicates",
            "How many curves are in the ensemble.",
            "replicates",
        )
        self.seed = self.control(
            Count(0, LARGEST_SEED), self._set_seed, "Seed", "The same seed gives the same ensemble and split.", "seed"
        )
        self.add_row("Method", self.method)
        self.add_row("Level", self.level)
        self.add_row("Replicates", self.replicates)
        self.add_row("Seed", self.seed)

    def summary(self, options: FitOptions) -> list[str]:
        said = {
            "intervals": METHODS[options.intervals].lower(),
            "level": percent(options.level),
            "replicates": f"{options.replicates:,} curves",
            "seed": f"seed {options.seed}",
        }
        return [words for name, words in said.items() if getattr(options, name) != getattr(DEFAULTS, name)]

    def show_values(self) -> None:
        options = self.document.options
        self.method.show_value(options.intervals)
        self.level.show_value(percent(options.level))
        self.replicates.show_value(options.replicates)
        self.seed.show_value(options.seed)

    def _set_method(self, method: str) -> None:
        self.change("Change the interval method", intervals=method)

    def _set_level(self, text: str) -> None:
        level = read_number(text.removesuffix("%"), "The level")
        # Nobody wants a band of 0.95%, so a bare fraction is a share.
        level *= 100 if level < 1 and not text.endswith("%") else 1
        if not 0 < level < 100:
            raise Error("The level must be between 0% and 100%, such as 95%.")
        self.change("Change the level", level=float(number_text(level / 100, 14)))

    def _set_replicates(self, replicates: int) -> None:
        self.change("Change the replicates", replicates=replicates)

    def _set_seed(self, seed: int) -> None:
        self.change("Change the seed", seed=seed)
