"""The folded sections of fit options."""

from curvefit_gui.gui.designer.options.band import BandForm
from curvefit_gui.gui.designer.options.constraints import ConstraintsForm
from curvefit_gui.gui.designer.options.penalty import PenaltyForm
from curvefit_gui.gui.designer.options.split import SplitForm
from curvefit_gui.gui.designer.options.weights import WeightsForm

OPTION_FORMS = (WeightsForm, PenaltyForm, ConstraintsForm, BandForm, SplitForm)
