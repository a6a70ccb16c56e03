"""The `curvefit` command. Each subcommand's module loads only when it runs, so that `--help` needs no numpy."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from curvefit_gui import progress
from curvefit_gui.cli import console, process
from curvefit_gui.cli.arguments import parse, with_flags
from curvefit_gui.errors import Error

USER_ERROR, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(words: Sequence[str] | None = None) -> int:
    """Run the process's own command line, or `words`. Returns the exit status."""
    if words is None:
        process.set_up()
        console.tolerate_any_character()
    try:
        arguments = parse(words)
        if words is None:
            process.defer_numpy_tools()
        with console.Progress() as shown, progress.listening(None if arguments.quiet else shown.hear):
            outcome: console.Outcome = import_module(f"curvefit_gui.cli.{arguments.command}").run(arguments)
        outcome.show()
        return outcome.status
    except Error as error:
        console.complain(with_flags(error, arguments.flags))
    except MemoryError:
        console.complain("There is not enough memory for this. Use fewer rows or a smaller model.")
    except KeyboardInterrupt:
        console.complain("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would report the closed pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return USER_ERROR
