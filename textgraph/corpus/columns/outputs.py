"""Recognising an output of ours when it comes back, and telling what a person typed in it from what we wrote."""

import re
import zlib
from collections.abc import Sequence
from enum import IntEnum

from textgraph.core.labels import label_key
from textgraph.corpus.column_names import fold

CORRECTED = "corrected"
ROW_KEY = "row_key"
CHECK_DRAW = "check_draw"  # in the sheet of a random check, each line's place in the draw
CHECK = "check:"  # and a column's name: a hidden column of that one's `check_code`s
CHOICES_SHEET = "textgraph-classes"  # hidden; it feeds the drop-down
_CORRECTED = re.compile(f"(?:{CORRECTED}|更正|修正|纠正)([0-9]*)").fullmatch
_PREDICTED = re.compile(r"(?:predicted|safe_label|alternatives|against|suggested)(?:_[0-9]+)?").fullmatch
_CORPUS_COLUMNS = {"id", "text", "label"}
_LISTING_COLUMNS = ("suggested", "label_chance"), ("group", "group_name"), ("similarity",)


class TableKind(IntEnum):
    """In the order in which tables are joined."""

    EXPORT = 0  # any table that is not ours
    RESULTS = 1  # the user's rows with predictions beside them, from `classify` or `evaluate`
    FORM = 2  # corpus rows with an empty `label` to fill in, from `suggest` or `check`
    LISTING = 3  # corpus rows with a copy of their labels, from `audit`, `discover` or `similar`


def check_code(cell: str) -> str:
    """Unlike a copy, it survives Find and Replace. The letter keeps Excel from making it a number."""
    return f"k{zlib.crc32(label_key(cell).encode(errors='replace')):08x}" if cell.strip() else ""


class OutputColumns:
    """The columns of a header that textgraph wrote, or that are there for a person to type in."""

    def __init__(self, header: Sequence[str]) -> None:
        self.header = header = _as_written(header)
        self.kind, first = _kind(header)
        is_ours = self.kind != TableKind.EXPORT
        self.predicted = [at for at, name in enumerate(header) if is_ours and _PREDICTED(name)]
        self._corrected = _corrected(header, first) if is_ours else []
        self._checks = {at: header.index(CHECK + name) for at, name in enumerate(header) if CHECK + name in header}
        # None of these says anything about the user's row, so none is guessed to be a text, a label or a link.
        self.added = sorted({*range(first, len(header)), *self._corrected})
        self._label = header.index("label") if self.kind >= TableKind.FORM else None

    @property
    def is_check(self) -> bool:
        return self.kind == TableKind.FORM and CHECK_DRAW in self.header

    @property
    def can_hold_typing(self) -> bool:
        return bool(self._corrected or self._checks) or self.kind == TableKind.FORM

    def correction(self, row: Sequence[str]) -> str:
        """The row's `corrected` cell. A file that was classified twice has two, and the later counts."""
        return next(filter(None, (row[at].strip() for at in reversed(self._corrected))), "")

    def typed_label(self, row: Sequence[str]) -> str:
        """The row's `label` cell, if that is the place to type in and we can tell that a person did."""
        if self._label is None:
            return ""
        is_typed = self.kind == TableKind.FORM or (not self._corrected and "label" in self.overtyped(row))
        return row[self._label].strip() if is_typed else ""

    def unverified_label(self, row: Sequence[str]) -> str:
        """The row's `label` cell, where nothing shows whether it is our copy or a person's."""
        is_unverified = self.kind == TableKind.LISTING and self._label not in self._checks
        return row[self._label].strip() if is_unverified and self._label is not None else ""

    def overtyped(self, row: Sequence[str]) -> dict[str, str]:
        """The cells that are no longer as we wrote them, by column."""
        return {self.header[at]: row[at] for at, check in self._checks.items() if check_code(row[at]) != row[check]}


def _as_written(header: Sequence[str]) -> Sequence[str]:
    """A check's sheet is still one if its header's case or spacing has been changed."""
    ours = {fold(name): name for name in (*_CORPUS_COLUMNS, ROW_KEY, CHECK_DRAW)}
    restored = [ours.get(fold(name), name) for name in header]
    return restored if CHECK_DRAW in restored else header


def _kind(header: Sequence[str]) -> tuple[TableKind, int]:
    """With the kind comes the position of the first column that we added."""
    if _CORPUS_COLUMNS.issubset(header):
        for added in _LISTING_COLUMNS:
            if set(added).issubset(header):
                return TableKind.LISTING, header.index(added[0])
    for name in "predicted", "safe_label":  # the second is enough, if someone has deleted the first
        if name in header:
            return TableKind.RESULTS, header.index(name)
    if _CORPUS_COLUMNS.issubset(header) and (ours := {ROW_KEY, CHECK_DRAW}.intersection(header)):
        return TableKind.FORM, min(map(header.index, ours))
    return TableKind.EXPORT, len(header)


def _corrected(header: Sequence[str], first_added: int) -> list[int]:
    """One that stands among the user's own columns counts only if none stands among ours."""
    found = {at: match[1] for at, name in enumerate(header) if (match := _CORRECTED(fold(name)))}
    return [at for at in found if at > first_added] or [at for at, number in found.items() if not number]
