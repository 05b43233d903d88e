"""How much gdanim reads."""

from gdanim.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 5_000
MAX_LINE = 1_000_000  # characters
# A sheet is held whole, with the empty cells between its corners.
MAX_WORKBOOK_BYTES = 600_000_000  # packed or unpacked
MAX_SHEET_CELLS = 20_000_000


def check(source: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{source} has more than {limit:,} {unit}, which is the most that gdanim reads.")
