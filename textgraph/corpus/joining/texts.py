"""Adding the rows of the tables that hold texts, so that a row which several tables have is added once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from textgraph.corpus.columns.outputs import TableKind
from textgraph.corpus.formats.column_profile import is_date
from textgraph.corpus.joining.row_finder import RowFinder
from textgraph.corpus.joining.row_index import RowIndex, SameText
from textgraph.corpus.joining.sameness import (
    comparable_id,
    fingerprint,
    is_partial,
    is_start_of,
    replaced_words,
    words_of,
)
from textgraph.corpus.joining.tables import LoadedTable
from textgraph.corpus.notes import Problems
from textgraph.corpus.row_keys import own_id

SEVERAL_TEXTS = "rows left out, as several texts have their id"
_SAMPLED_ROWS = 20
Day = tuple[int, ...]


@dataclass
class JoinedTable:
    table: LoadedTable
    rows: list[int | None]  # the corpus row that each of its rows is; None for one that was left out
    is_copy: bool  # whether most of it repeats the tables before it

    def add_other_columns(self, index: RowIndex) -> None:
        """Where tables have a column in common, a row keeps the first cell that is not blank."""
        for name, cells in self.table.other_columns():
            known = index.other_columns.setdefault(name, {})
            for row, cell in zip(self.rows, cells, strict=True):
                if row is not None and not known.get(row):
                    known[row] = cell


class TextJoiner:
    """Call `join` with each table, and then `finish`."""

    def __init__(self, index: RowIndex, problems: Problems) -> None:
        self._index, self._problems = index, problems
        self._joined: dict[str, JoinedTable] = {}
        self._dates: dict[int, str] = {}  # by corpus row

    def join(self, table: LoadedTable) -> None:
        index = self._index
        rows, is_copy = self._known_rows(table)
        if table.kind == TableKind.EXPORT and is_copy:
            table.note(f"rows that other tables have too, and that count once: {len(rows) - rows.count(None):,}")
        for at, (identifier, text) in enumerate(zip(table.ids, table.texts, strict=True)):
            if (row := rows[at]) is not None:
                self._improve(row, table, at)
            elif not (identifier and is_partial(text)):  # those wait until every whole text is here
                rows[at] = index.add(own_id(identifier, text), text, table.place(at))
        if dates := _date_cells(table):
            self._dates |= {row: cell for row, cell in zip(rows, dates, strict=True) if row is not None}
        self._joined[table.name] = joined = JoinedTable(table, rows, is_copy)
        joined.add_other_columns(index)

    def has_read_like(self, table: LoadedTable) -> bool:
        """Whether a table with the same text column has been joined."""
        return any(joined.table.source.columns.text == table.source.columns.text for joined in self._joined.values())

    def finish(self) -> list[JoinedTable]:
        """Place the rows whose text is blank or shortened."""
        reusing = self._tables_that_reuse_ids()
        for joined in self._joined.values():
            if waiting := [at for at, row in enumerate(joined.rows) if row is None]:
                for at in waiting:
                    joined.rows[at] = self._place_partial(joined.table, at, joined.table.name in reusing)
                joined.add_other_columns(self._index)
        return list(self._joined.values())

    def _known_rows(self, table: LoadedTable) -> tuple[list[int | None], bool]:
        """The corpus row that each of the table's rows repeats, if any, and whether most of them do.

        The same id and text always make the same row. The same text alone may be two people's complaint, and a like
        text with the same id may be chance. So those count only in a table that is mostly a copy of others.
        """
        index, is_results = self._index, table.kind == TableKind.RESULTS
        if not len(index):
            return [None] * len(table), False
        marks = [SameText(comparable_id(name), fingerprint(text)) for name, text in table.ids_and_texts()]
        certain = [
            next(iter(index.rows(mark) if mark.id else ()), index.with_key(name))
            for name, mark in zip(table.ids, marks, strict=True)
        ]
        likely = self._paired_by_text(table, marks, certain)
        distinct = {mark.fingerprint for mark in marks}
        known: float = len({mark.fingerprint for mark, row in zip(marks, likely, strict=True) if row is not None})
        if is_results:  # its texts came from an export, all of which may have been redacted since
            known += (len(distinct) - known) * self._edited_share(table, likely)
        if known > max(1, len(distinct) / 2):
            return self._paired_by_id(table, likely), True
        if is_results:
            return [sure if mark.id else row for mark, sure, row in zip(marks, certain, likely, strict=True)], False
        return certain, False

    def _paired_by_text(self, table: LoadedTable, marks: list[SameText], found: list[int | None]) -> list[int | None]:
        """Pair the copies of a text off in order, where no id and no date says that they are different rows."""
        paired, taken, dates = list(found), set(found), _date_cells(table)
        waiting: dict[tuple[SameText, Day], Iterator[int]] = {}
        for at, mark in enumerate(marks):
            if paired[at] is None and (table.texts[at].strip() or not mark.id):
                same = mark._replace(id="" if mark.id and table.kind == TableKind.EXPORT else None)
                if copies := self._index.rows(same):
                    day = _day(dates[at]) if dates else ()
                    candidates = waiting.setdefault((same, day), self._on_day(copies, day))
                    paired[at] = next((row for row in candidates if row not in taken), None)
                    taken.add(paired[at])
        return paired

    def _on_day(self, rows: list[int], day: Day) -> Iterator[int]:
        return (row for row in rows if not day or _day(self._dates.get(row, "")) in ((), day))

    def _edited_share(self, table: LoadedTable, found: list[int | None]) -> float:
        """How many of the rows that are left seem to be corpus rows that were edited, judged by a sample."""
        left, finder = [at for at, row in enumerate(found) if row is None], RowFinder(self._index)
        sample = left[:: 1 + len(left) // _SAMPLED_ROWS]
        return sum(bool(finder.edited(table.ids[at], table.texts[at])) for at in sample) / max(1, len(sample))

    def _paired_by_id(self, table: LoadedTable, found: list[int | None]) -> list[int | None]:
        """Pair each row that is left with the one row that has its id and an edited form of its text."""
        paired, taken, texts = list(found), set(found), self._index.texts
        for at, (identifier, text) in enumerate(table.ids_and_texts()):
            namesakes = self._index.namesakes(identifier) if paired[at] is None and not is_partial(text) else []
            if namesakes := [row for row in namesakes if row not in taken]:
                words = list(words_of(text))
                edited = [row for row in namesakes if replaced_words(words, list(words_of(texts[row]))) is not None]
                paired[at] = edited[0] if len(edited) == 1 else None
                taken.add(paired[at])
        return paired

    def _improve(self, row: int, table: LoadedTable, at: int) -> None:
        """Take an id that Excel has not rounded, and the text from the later of two versions of one export."""
        index, identifier, text = self._index, table.ids[at], table.texts[at]
        if (
            table.kind != TableKind.EXPORT
            or is_partial(text)
            or (identifier, text) == (index.ids[row], index.texts[row])
        ):
            return
        first = self._joined.get(index.places[row].file)
        is_newer = first and len(table) >= len(first.table) and table.saved_at > first.table.saved_at
        is_better = (
            not comparable_id(index.ids[row]) and comparable_id(identifier) and index.with_key(identifier) is None
        )
        if is_newer or is_better:
            index.replace(row, identifier if is_better else index.ids[row], text if is_newer else index.texts[row])

    def _tables_that_reuse_ids(self) -> set[str]:
        index = self._index
        rows_of = defaultdict(list)
        if len(set(index.ids)) < len(index):
            counts = Counter(filter(None, index.ids))
            for row, identifier in enumerate(index.ids):
                if counts[identifier] > 1 and comparable_id(identifier):
                    rows_of[identifier].append(row)
        for identifier, rows in rows_of.items():
            self._problems.report("ids that several texts have; every text is kept", identifier, index.places[rows[1]])
        return {index.places[row].file for rows in rows_of.values() for row in rows}

    def _place_partial(self, table: LoadedTable, at: int, reuses_ids: bool) -> int | None:
        """A blank or shortened text stands for the whole one that has its id, if exactly one has."""
        index, identifier, text = self._index, table.ids[at], table.texts[at]
        whole = [row for row in index.with_id(identifier) if is_start_of(text, index.texts[row])]
        if reuses_ids and not text.strip():  # its namesakes are other messages
            whole = []
        if len(whole) > 1:
            self._problems.report(SEVERAL_TEXTS, identifier, table.place(at))
            return None
        return whole[0] if whole else index.add(own_id(identifier, text), text, table.place(at))


def _date_cells(table: LoadedTable) -> list[str]:
    """Its date column or, in an output or where that is in doubt, the first that starts with a date."""
    if table.roles.date is not None:
        return table.column(table.roles.date)
    return next((cells for _, cells in table.other_columns() if is_date(next(filter(None, cells), "").strip())), [])


def _day(cell: str) -> Day:
    """The same for any way of writing one date in figures, since a spreadsheet saves dates in its own way."""
    return tuple(sorted(int(number[-2:]) for number in re.findall("[0-9]+", cell)[:3]))
