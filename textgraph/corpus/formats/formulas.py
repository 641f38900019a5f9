"""The apostrophe that keeps a cell of a CSV or TSV file from running as a spreadsheet formula."""

import re
from collections.abc import Sequence

_UNSEEN, _SIGNS = r"\s\x00-\x1f\u200b\ufeff", "=+@＝＋－＠﹦﹢﹣﹫-"
# Apostrophes already there are looked past, so that each cell gains one and reading takes exactly one away.
_FORMULA = rf"'*(?:[\t\r]|[{_UNSEEN}]*[{_SIGNS}])"
_HARMLESS = re.compile(r"'*(?:[+-]+|[+-](?:[0-9]+(?:,[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?%?)")
_STARTS_FORMULA = re.compile(_FORMULA).match
_SUSPECTS = re.compile(rf"\0['{_UNSEEN}{_SIGNS}]").search


def guard(column: Sequence[str]) -> Sequence[str]:
    """One search of the cells' first characters spares most columns the cell-by-cell work."""
    if not _SUSPECTS("\0" + "\0".join(filter(None, column))):
        return column
    starts = zip(column, map(_STARTS_FORMULA, column), strict=True)
    return ["'" + cell if start and _is_formula(cell) else cell for cell, start in starts]


def unguard(rows: list[list[str]]) -> list[list[str]]:
    if "\0'" not in "\0" + "\0".join(map("\0".join, rows)):
        return rows
    return [[cell[1:] if cell[:1] == "'" and _is_formula(cell[1:]) else cell for cell in row] for row in rows]


def _is_formula(cell: str) -> bool:
    return bool(_STARTS_FORMULA(cell)) and not _HARMLESS.fullmatch(cell)
