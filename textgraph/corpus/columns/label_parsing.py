"""The labels in one cell."""

import re
from functools import lru_cache

_SEPARATOR = re.compile("[|｜]")
_LOOSE_SEPARATOR = re.compile("[,，、;；\n]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\0"))
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # which the CSV writer adds
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!"}


@lru_cache(maxsize=8192)
def parse_labels(cell: str) -> tuple[str, ...]:
    parts = (part.strip() for part in _SEPARATOR.split(_FORMULA_GUARD.sub("", cell.translate(_INVISIBLE))))
    return tuple(dict.fromkeys(part for part in parts if part and part not in _SPREADSHEET_ERRORS))


def loose_parts(label: str) -> tuple[str, ...]:
    """What a label would be if its commas and the like were separators."""
    return parse_labels(_LOOSE_SEPARATOR.sub("|", label))
