"""`curvefit batch`: one model on many files, groups or columns."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from curvefit_gui.batches.files import expand
from curvefit_gui.batches.request import recipe_from
from curvefit_gui.batches.running import run_batch
from curvefit_gui.batches.summary import slots, tally, verdict, write_summary
from curvefit_gui.cli import outputs, settings
from curvefit_gui.cli.console import Outcome, aligned, bullets, paragraphs
from curvefit_gui.export import ExportOptions
from curvefit_gui.project.batch_record import BatchRow
from curvefit_gui.rounding import rounded, rounded_to_error

COEFFICIENTS_PRINTED = 4


def run(arguments: Namespace) -> Outcome:
    layout = ExportOptions(**outputs.export_options(arguments))
    recipe, model_files = recipe_from(arguments.model_source, getattr(arguments, "model", None))
    recipe = replace(
        recipe,
        options=settings.fit_options(arguments, recipe.options),
        preparation=settings.preparation(arguments, recipe.preparation),
        reading=settings.read_options(arguments, recipe.reading),
        by=getattr(arguments, "by", None),
        columns=tuple(getattr(arguments, "columns", ())),
    )
    files = expand(arguments.files)
    inputs = [*files, *model_files]
    if arguments.output:
        outputs.check_csv(arguments.output, inputs)
    batch = run_batch(
        recipe, [(str(path), path) for path in files], jobs=getattr(arguments, "jobs", None), may_spawn=True
    )
    if arguments.output:
        write_summary(batch, arguments.output, inputs, layout)
    errors = [f"{row.label}: {row.error}" for row in batch.rows if row.error]
    noticed = sum(bool(row.notices) for row in batch.rows)
    pointer = f"{noticed:,} with notices, which the table of -o lists." if noticed else ""
    text = paragraphs(_readable(batch.rows), f"{tally(batch.rows)}. {pointer}".strip())
    return Outcome(text, [bullets(errors)] if errors else [], int(any(row.failed for row in batch.rows)))


def _readable(rows: Sequence[BatchRow]) -> str:
    shown = [slot for slot in slots(rows) if not slot.varies]
    shown = shown if len(shown) <= COEFFICIENTS_PRINTED else []
    lines = [["", "result", "rows", "RMSE", "largest error", *(slot.name for slot in shown)]]
    for at, row in enumerate(rows):
        found = row.statistics
        numbers = [f"{found['n']:,}", rounded(found["rmse"]), rounded(found["max_error"])] if found else [""] * 3
        values = [rounded_to_error(it.value, it.std_error) if (it := slot.entries[at]) else "" for slot in shown]
        lines.append([row.label, verdict(row), *numbers, *values])
    return aligned(lines, left=(0, 1))
