"""The command's words and flags. A flag's `dest` is the name of the option that it sets."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from curvefit_gui import __version__
from curvefit_gui.errors import Error

EXAMPLES = {
    "inspect": ["run7.lvm", 'log.xlsx --table "Run 2" --json'],
    "fit": [
        'run7.lvm "force ~ poly(strain, 2)" -o force.csv -o force.curvefit',
        'decay.csv "counts = a*exp(-t/tau) + c" --sigma error --where "t > 10" --json',
        'probe.csv "T ~ spline(R, n=6)" --shape decreasing -o probe.c',
        "force.curvefit -o report.html",
    ],
    "apply": ["force.curvefit run8.lvm -o forces.csv", "force.curvefit loads.csv --inverse -o strains.csv"],
    "batch": [
        '"force ~ poly(strain, 2)" sensors --tolerance 0.05 -o summary.csv',
        'force.curvefit "runs/*.lvm" -o summary.csv',
        '"force ~ strain" all.csv --by sensor -o summary.csv',
    ],
}
BANDS = ("confidence", "prediction", "simultaneous")
STATUS = "exit status: 0 done, 1 a member of a batch failed, 2 a problem with a file, formula or flag"


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=RawDescriptionHelpFormatter, argument_default=SUPPRESS, **settings)
        self.flags: dict[str, str] = {}
        self.set_defaults(flags=self.flags)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")

    def section(self, title: str) -> Any:
        """A function that adds a flag under `title`."""
        group = self.add_argument_group(title)

        def add(flag: str, metavar: str | None, text: str, **settings: Any) -> None:
            takes: dict[str, Any] = {"metavar": metavar} if metavar else {"action": "store_true"}
            self.flags[group.add_argument(*flag.split(), help=text, **takes | settings).dest] = flag.split()[-1]

        return add


class _FormatOfLastOutput(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, name: Any, flag: str | None = None) -> None:
        vars(namespace).setdefault("format", {})[max(len(namespace.output) - 1, 0)] = name


def parse(words: Sequence[str] | None) -> Namespace:
    main = parser()
    arguments, rest = main.parse_known_args(words)
    # argparse settles an optional FORMULA at the first flag, so one that follows a flag is left over.
    if arguments.command == "fit" and arguments.formula is None and rest and not rest[0].startswith("-"):
        arguments.formula = rest.pop(0)
    if rest:
        main.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def parser() -> ArgumentParser:
    firsts = [f"{name} {examples[0]}" for name, examples in EXAMPLES.items()]
    main = _Parser(
        prog="curvefit",
        description="Fit curves to data files as the instrument wrote them. curvefit-gui opens the window.",
        epilog=_epilog(firsts),
    )
    main.add_argument("--version", action="version", version=f"curvefit {__version__}")
    commands = main.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, text: str, usage: str) -> _Parser:
        examples = _epilog([f"{name} {example}" for example in EXAMPLES[name]])
        usage = f"%(prog)s {usage} [flags]"
        return commands.add_parser(name, help=text, description=text, usage=usage, epilog=examples)

    _inspect(command("inspect", "Show how a file is read, and what was left out.", "FILE"))
    _fit(command("fit", "Fit a formula to a file, or export a project's fit.", "FILE FORMULA"))
    _apply(command("apply", "Convert a file's rows with a project's fit.", "PROJECT FILE -o OUT.csv"))
    _batch(command("batch", "Fit one model to many files, groups or columns.", "FORMULA_OR_PROJECT FILE..."))
    return main


def _epilog(examples: list[str]) -> str:
    return "examples:\n" + "".join(f"  curvefit {example}\n" for example in examples) + f"\n{STATUS}"


def _inspect(command: _Parser) -> None:
    command.add_argument("file", metavar="FILE", type=Path, help="a data file or a project")
    _output(command)("--json", None, "print strict JSON", default=False)
    _reading(command)


def _fit(command: _Parser) -> None:
    command.add_argument("file", metavar="FILE", type=Path, help="a data file or a project")
    command.add_argument(
        "formula", metavar="FORMULA", nargs="?", default=None, help='such as "y ~ poly(x, 2)"; optional for a project'
    )
    add = _output(command)
    add("--json", None, "print strict JSON", default=False)
    suffixes = ".csv .py .c .xlsx .html .png .svg .pdf .curvefit"
    add("-o --output", "OUT", f"write a file; repeatable: {suffixes}", type=Path, action="append", default=[])
    formats = "curve, rows, covariance or lookup in a .csv; lookup in a .c"
    add("--format", "NAME", f"what the -o before it holds: {formats}", action=_FormatOfLastOutput)
    _fitting(command)
    _reading(command)
    add = command.section("exports")
    _csv(add)
    add("--precision", "TYPE", "double or float, in C", dest="export_precision")
    add("--max-error", "ERROR", "how far a lookup table may be from the curve", dest="export_max_error", type=float)
    add("--points", "N", "rows in the curve's CSV", dest="export_points", type=int)
    add("--band", "KIND", "confidence, prediction or simultaneous", dest="export_band", choices=BANDS)
    add("--width", "MM", "a figure's width", dest="export_width", type=float)
    add("--height", "MM", "a figure's height", dest="export_height", type=float)
    add("--dpi", "N", "a figure's resolution", dest="export_dpi", type=int)
    add("--x-label", "TEXT", "the label of a figure's horizontal axis", dest="export_x_label")
    add("--y-label", "TEXT", "the label of its vertical axis", dest="export_y_label")


def _apply(command: _Parser) -> None:
    command.add_argument("project", metavar="PROJECT", type=Path, help="a .curvefit file")
    command.add_argument("file", metavar="FILE", type=Path, help="the data to convert")
    add = _output(command)
    add("-o --output", "OUT.csv", 'the rows, with a column "fit" and its interval', type=Path, required=True)
    _csv(add)
    add = command.section("conversion")
    add("--inverse", None, "from the measured column back to the input", default=False)
    add("--model", "NAME", "another of the project's models than its current one")
    add("--band", "KIND", "confidence (the default), prediction or simultaneous", choices=BANDS)
    add("--level", "P", "the interval's level, such as 0.95", type=float)
    _reading(command)


def _batch(command: _Parser) -> None:
    command.add_argument("model_source", metavar="FORMULA_OR_PROJECT", help="a formula, or a .curvefit file")
    command.add_argument("files", metavar="FILE", nargs="+", help="files, folders, or patterns such as *.csv")
    add = _output(command)
    add("-o --output", "SUMMARY.csv", "write the table, with every digit", type=Path, default=None)
    _csv(add)
    add = command.section("batch")
    add("--by", "COLUMN", "fit each group of rows that share a value in this column")
    add("--y", "COLUMN", "fit this column in place of the formula's; repeatable", dest="columns", action="append")
    add("--jobs", "N", "how many fits run at once (default: one per processor)", type=int)
    _fitting(command)
    _reading(command)


def _output(command: _Parser) -> Any:
    add = command.section("output")
    add("-q --quiet", None, "show no progress", default=False)
    return add


def _csv(add: Any) -> None:
    add("--csv-separator", "MARK", "comma, semicolon or tab, in a CSV that is written", dest="export_separator")
    add("--csv-decimal", "MARK", "point or comma, in a CSV that is written", dest="export_decimal")


def _fitting(command: _Parser) -> None:
    add = command.section("rows and columns")
    add("--where", "TEST", 'the rows to fit, such as "t > 10"')
    add("--derive", "NAME=EXPR", "add a column; repeatable", dest="derived", type=_pair, action="append")
    add("--weights", "COLUMN", "relative weights, proportional to 1/variance")
    add("--sigma", "COLUMN", "known standard deviations")
    add = command.section("fit")
    add("--model", "NAME", "another of a project's models than its current one")
    add("--ridge", "LAMBDA", "shrink the coefficients: a number, or auto", type=_ridge)
    add("--robust", "LOSS", "resist outliers: huber or bisquare")
    add("--shape", "SHAPE", "increasing, decreasing, convex, concave or positive; repeatable", action="append")
    add(
        "--through", "X,Y", "a point on the curve; repeatable; --through=-1,0 if negative", type=_point, action="append"
    )
    add("--hold", "BASIS=VALUE", "fix a coefficient, such as x^2=0; repeatable", type=_held, action="append")
    add = command.section("intervals and checks")
    add("--intervals", "METHOD", "auto (the default) matches the noise; or analytic, or bootstrap")
    add("--level", "P", "the intervals' level (default: 0.95)", type=float)
    add("--replicates", "N", "curves in the ensemble (default: 1000)", type=int)
    add("--seed", "N", "the same seed gives the same numbers (default: 0)", type=int)
    add("--test-fraction", "SHARE", "keep this share of the rows out of the fit, to test it on", type=float)
    add("--split", "HOW", "which rows those are: blocks (the default), random or last")
    add("--split-by", "COLUMN", "keep this column's groups whole in the split")
    add("--tolerance", "ERROR", "the largest error that passes, in the measured units", type=float)


def _reading(command: _Parser) -> None:
    add = command.section("reading, where a guess is wrong")
    add("--encoding", "NAME", "such as utf-8, utf-16 or cp1252")
    add("--separator", "MARK", "comma, semicolon, tab, space, pipe, or the character")
    add("--decimal", "MARK", "point or comma")
    add("--first-row", "N", "the line, from 1, at which the table begins", type=int)
    add(
        "--sheet --table",
        "WHICH",
        "a table's number, or the name of a sheet, group or variable",
        dest="table",
        type=_table,
    )
    add("--date-order", "ORDER", "dmy, mdy or ymd")
    add("--keep-sentinels", None, "keep codes such as -9999 as numbers")
    add("--kind", "COLUMN=KIND", "number, time or text; repeatable", dest="kinds", type=_pair, action="append")
    add(
        "--name",
        "COLUMN=NAME",
        "rename a column, such as col1=t; repeatable",
        dest="names",
        type=_pair,
        action="append",
    )
    add("--unit", "COLUMN=UNIT", "set a column's unit; repeatable", dest="units", type=_pair, action="append")


def _pair(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"\s*(?:`([^`]*)`\s*|([^=]+))=(.*)", text, re.DOTALL)
    if not found:
        raise ArgumentTypeError(f'"{text}" needs a name, "=" and a value')
    return found[1] or found[2].strip(), found[3].strip()


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ArgumentTypeError(f'"{text}" is not a number') from None


def _held(text: str) -> tuple[str, float]:
    basis, _, value = text.rpartition("=")
    if not basis:
        raise ArgumentTypeError(f'"{text}" needs a basis, "=" and a value, such as x^2=0')
    return basis.strip(), _number(value)


def _point(text: str) -> tuple[float, ...]:
    return tuple(map(_number, text.strip("() ").split(",")))


def _ridge(text: str) -> float | str:
    return text if text.lower() == "auto" else _number(text)


def _table(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def with_flags(error: Error, flags: Mapping[str, str]) -> str:
    """The message, naming flags where it named the Python API's options."""
    message = str(error)
    for option, flag in flags.items():
        # Only where the word is plainly the option: it is no English word, or it begins the message.
        if "_" in option:
            message = re.sub(rf'(?<![\w"`]){option}\b(?: \({flag}\))?', flag, message)
        elif option == error.option:
            message = re.sub(rf"^{option}\b", flag, message)
    flag = flags.get(error.option or "") or flags.get(f"export_{error.option}", "")
    return message if flag in message else f"{message} (See {flag}.)"
