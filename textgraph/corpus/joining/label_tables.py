"""Tables that have labels but no texts. Each joins the texts on a column whose values match, whatever its name."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from textgraph.core.errors import TextGraphError
from textgraph.corpus import column_names
from textgraph.corpus.columns.request import listing
from textgraph.corpus.formats.column_profile import is_date
from textgraph.corpus.joining.corrections import NO_TEXT
from textgraph.corpus.joining.label_claims import Claim, LabelClaims, Medium
from textgraph.corpus.joining.row_index import RowIndex
from textgraph.corpus.joining.sameness import comparable_id
from textgraph.corpus.joining.tables import LoadedTable
from textgraph.corpus.joining.texts import SEVERAL_TEXTS
from textgraph.corpus.notes import Problems

_LEAST_DISTINCT_SHARE = 0.8  # of a key's cells; a column with more repeats holds categories
_LONGEST_COUNTER = 4  # digits. Any two columns of such small numbers match, by chance


class Key(NamedTuple):
    column: int  # of the table of labels
    partner: str | None  # the texts' column that it matches; None for their ids
    rows_with: Callable[[str], list[int]]


def find_key(table: LoadedTable, index: RowIndex, trust_counters: bool) -> Key | None:
    """The pair of columns that share most values, if that is over half of the shorter one's.

    The two id columns are preferred. Without `trust_counters`, small whole numbers are no evidence.
    """
    best, most = None, 0
    for column in _key_columns(table):
        cells = {cell.strip() for cell in table.column(column)} - {""}
        may_count = trust_counters and (column == table.roles.id or not column_names.counts_rows(table.header[column]))
        evidence = [cell for cell in cells if may_count or not (cell.isdigit() and len(cell) <= _LONGEST_COUNTER)]
        for partner, rows_with, size in _partners(index):
            shared = sum(bool(rows_with(cell)) for cell in evidence)
            if 2 * shared > min(len(cells), size) and shared > most:
                best, most = Key(column, partner, rows_with), shared
            if best and column == table.roles.id and partner is None:
                return best
    return best


def join_labels(table: LoadedTable, key: Key | None, index: RowIndex, claims: LabelClaims, problems: Problems) -> None:
    if key is None and table.roles.id is not None:
        key = Key(table.roles.id, None, index.with_id)
    if key is None:
        raise TextGraphError(
            f"{table.name}: found no text column among {listing(table.header)}, and no column that matches another "
            "table's ids. Name one with --text-column or --id-column."
        )
    if key.partner is not None or key.column != table.roles.id:
        table.note(f"joined on {table.header[key.column]!r}, whose values match {key.partner or 'id'!r}")
    labelled = [(at, table.cells[at][key.column].strip()) for at, labels in enumerate(table.labels) if labels]
    if len(labelled) > 1 and not any(len(key.rows_with(name)) == 1 for _, name in labelled):
        raise TextGraphError(
            f"{table.name}: none of its ids, such as {labelled[0][1]!r}, belongs to exactly one text. Correct them or, "
            f"if this table has its own texts, name their column with --text-column: {listing(table.header)}. "
            "If it lists the classes, rename it to classes.csv or classes.xlsx."
        )
    for at, name in labelled:
        if len(rows := key.rows_with(name)) == 1:
            claims.add(rows[0], Claim(table.labels[at], table.label_source, Medium.TABLE, table.place(at)))
        else:
            problems.report(SEVERAL_TEXTS if rows else NO_TEXT, name, table.place(at))


def _key_columns(table: LoadedTable) -> list[int]:
    roles = table.roles
    others = [at for at in range(len(table.header)) if at not in (roles.id, *roles.label, *roles.output.added)]
    return [*([] if roles.id is None else [roles.id]), *(at for at in others if _may_be_key(table.column(at)))]


def _partners(index: RowIndex) -> Iterator[tuple[str | None, Callable[[str], list[int]], int]]:
    """The texts' ids and each of their other columns that could be a key: its name, a lookup, and its length."""
    yield None, index.with_id, len(index)
    for name, cells in index.other_columns.items():
        if not column_names.counts_rows(name) and _may_be_key(list(cells.values())):
            yield name, _lookup(cells), len(cells)


def _lookup(cells: dict[int, str]) -> Callable[[str], list[int]]:
    rows = defaultdict(list)
    for row, cell in cells.items():
        if value := comparable_id(cell.strip()):
            rows[value].append(row)
    return lambda value: rows.get(comparable_id(value), [])


def _may_be_key(cells: list[str]) -> bool:
    filled = [cell for cell in map(str.strip, cells) if cell]
    return bool(filled) and not is_date(filled[0]) and len(set(filled)) >= _LEAST_DISTINCT_SHARE * len(filled)
