"""The columns that our outputs add, as they are found when such a file comes back."""

import re
import zlib
from collections.abc import Sequence

from textgraph.core.labels import label_key
from textgraph.corpus.names import fold

CORRECTED = "corrected"
CHECK = "check:"  # and a column's name: a hidden column of that one's `check_code`s
CHOICES_SHEET = "textgraph-classes"  # hidden; it feeds the drop-down
_CORRECTED = re.compile(f"(?:{CORRECTED}|更正|修正|纠正)([0-9]*)")


def check_code(cell: str) -> str:
    """Unlike a copy, it survives Find and Replace. The letter keeps Excel from making it a number."""
    return f"k{zlib.crc32(label_key(cell).encode(errors='replace')):08x}" if cell.strip() else ""


def is_audit(header: Sequence[str]) -> bool:
    return {"id", "text", "label", "suggested", "label_chance"}.issubset(header)


def added(header: Sequence[str]) -> list[int]:
    """The positions of our columns and of any for corrections. Empty unless the table is an output of ours."""
    return sorted({*range(_first_added(header), len(header)), *_corrected(header)})


def _first_added(header: Sequence[str]) -> int:
    first = "suggested" if is_audit(header) else "predicted"
    return header.index(first) if first in header else len(header)


def _corrected(header: Sequence[str]) -> list[int]:
    """One that stands among the user's own columns counts only if none stands among ours."""
    if (first := _first_added(header)) == len(header):
        return []
    found = {at: match[1] for at, name in enumerate(header) if (match := _CORRECTED.fullmatch(fold(name)))}
    return [at for at in found if at > first] or [at for at, number in found.items() if not number]


class TypingReader:
    """Finds what a person has typed in the rows of an output."""

    def __init__(self, header: Sequence[str]) -> None:
        self._header, self._corrected = header, _corrected(header)
        self._checks = {at: header.index(CHECK + name) for at, name in enumerate(header) if CHECK + name in header}
        self.has_columns = bool(self._corrected or self._checks)

    def correction(self, row: Sequence[str]) -> str:
        """A file that was classified twice has two such columns, and the later counts."""
        return next(filter(None, (row[at].strip() for at in reversed(self._corrected))), "")

    def overtyped(self, row: Sequence[str]) -> dict[str, str]:
        """The cells that are no longer as we wrote them, by column."""
        return {self._header[at]: row[at] for at, check in self._checks.items() if check_code(row[at]) != row[check]}
