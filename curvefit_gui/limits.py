"""The sizes past which input is refused."""

from curvefit_gui.errors import Error

FILE_BYTES = 4 * 2**30
WORKBOOK_UNPACKED_BYTES = 2**30
ROWS = 100_000_000
COLUMNS = 5_000
FORMULA_CHARACTERS = 100_000
FORMULA_NESTING = 100
POLYNOMIAL_DEGREE = 50
BASIS_FUNCTIONS = 2_000
REPLICATES = 100_000
TYPED_VALUES = 10_000


def require_within(count: int, limit: int, what: str, way_out: str, option: str | None = None) -> None:
    if count > limit:
        raise Error(f"{count:,} {what} is past the limit of {limit:,}. {way_out}", option)
