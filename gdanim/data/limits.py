"""How much gdanim reads."""

from gdanim.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 5_000
MAX_HISTORY_COLUMNS = 20_000  # room for each θ of gdanim's largest network
MAX_LINE = 1_000_000  # characters
MAX_VALUE = 1e150  # its square is still a float
# Past ANY_UNPACKING bytes, a file may unpack to MAX_UNPACKING times its size. Real tables stay far below.
ANY_UNPACKING, MAX_UNPACKING = 200_000_000, 100
# JSON is held whole, and so is a sheet, with the empty cells between its corners.
MAX_WHOLE_BYTES = 600_000_000  # packed or unpacked
MAX_SHEET_CELLS = 20_000_000


def check(source: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{source} has more than {limit:,} {unit}, which is the most that gdanim reads.")


def most_unpacked(packed_bytes: int) -> int:
    return max(ANY_UNPACKING, MAX_UNPACKING * packed_bytes)


def check_sheet(source: str, height: int, width: int) -> None:
    check(source, width, MAX_COLUMNS, "columns")
    check(source, height * width, MAX_SHEET_CELLS, "cells, up to its last row and column")
