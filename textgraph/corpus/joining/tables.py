"""A corpus's tables, read into memory."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

from textgraph.core.labels import Labels, LabelSource, LabelSpace, label_key
from textgraph.corpus.columns.label_cells import LabelCells
from textgraph.corpus.columns.outputs import TableKind
from textgraph.corpus.columns.request import positions_of
from textgraph.corpus.columns.text_table import TextTable
from textgraph.corpus.notes import Place

_BATCH_ROWS = 20_000
_TOTAL = re.compile(r"\s*(?:total|合\s*计|总\s*计)[:：\s]+\d[\d\s.,]*", re.IGNORECASE).fullmatch


class LoadedTable:
    """A table's rows, as one list for each thing that a row has. Rows with neither an id nor a text are left out."""

    def __init__(self, source: TextTable, keep_every_row: bool = False) -> None:
        self.source, self.name, self.header, self.roles = source, source.name, source.header, source.roles
        self.kind, self.saved_at, self.note = source.roles.output.kind, source.saved_at, source.note
        batches = list(source.batches(_BATCH_ROWS))
        self.numbers = [number for batch in batches for number in batch.numbers]
        self.cells = [row for batch in batches for row in batch.cells]
        self.ids = [identifier for batch in batches for identifier in batch.ids]
        self.texts = [text for batch in batches for text in batch.texts]
        self.labels: list[Labels] = [labels for batch in batches for labels in batch.labels]
        if self.roles.text and not keep_every_row:
            self._drop_empty_rows()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def label_source(self) -> LabelSource:
        """A column of our predictions is read as labels only if the user names it, and even then is a machine's."""
        return LabelSource.LLM if set(self.roles.label) & set(self.roles.output.predicted) else LabelSource.EXPORT

    def place(self, at: int) -> Place:
        return Place(self.name, self.numbers[at])

    def ids_and_texts(self) -> Iterator[tuple[str, str]]:
        return zip(self.ids, self.texts, strict=True)

    def column(self, position: int) -> list[str]:
        return [row[position] for row in self.cells]

    def cells_under(self, name: str) -> list[str]:
        """All blank, if the table has no such column."""
        found = positions_of(name, self.header)
        return [cell.strip() for cell in self.column(found[0])] if found else [""] * len(self)

    def other_columns(self) -> Iterator[tuple[str, list[str]]]:
        """The name and cells of each of the user's columns that is neither text, label nor id."""
        roles = self.roles
        for position, name in enumerate(self.header):
            is_copied_label = self.kind == TableKind.LISTING and name == "label"
            if (
                name.strip()
                and not is_copied_label
                and position not in (*roles.text, *roles.label, roles.id, *roles.output.added)
            ):
                yield name, self.column(position)

    def _drop_empty_rows(self) -> None:
        blank = [at for at, text in enumerate(self.texts) if not text.strip()]
        if blank:
            self.note(f"rows with no text: {len(blank):,}")
        if self.source.sheet.grid.keeps_blanks:
            return
        dropped = {at for at in blank if not self.ids[at]}
        if self.cells and _TOTAL(" ".join(self.cells[-1])):
            self.note(f"row {self.numbers[-1]} is skipped as a row of totals")
            dropped.add(len(self) - 1)
        columns: list[list] = [self.numbers, self.cells, self.ids, self.texts, self.labels]
        for column in columns if dropped else ():
            column[:] = [value for at, value in enumerate(column) if at not in dropped]


def load_tables(tables: list[TextTable], listed: Collection[str] = ()) -> list[LoadedTable]:
    """Read them, and sort them for joining: exports before our outputs, and the largest first.

    So adding a table of labels moves no row, and the last build's work can be reused. `listed` names classes.
    """
    # One table's plain labels show how another's combined ones are to be split.
    single = [table for table in tables if len(table.roles.label) == 1]
    for table in tables:
        table.label_cells = LabelCells(lambda: chain(*(each.label_column() for each in single)), table.note, listed)
    return sorted(map(LoadedTable, tables), key=lambda table: (table.kind, -len(table), may_be_keywords_output(table)))


def may_be_keywords_output(table: LoadedTable) -> bool:
    """`textgraph keywords` adds only this column, which an export could have too."""
    return table.header[-1] in ("keywords", "keywords_2")


def drop_wrong_label_guesses(tables: list[LoadedTable], classes: LabelSpace | None) -> None:
    """A column chosen by its contents holds no labels if it has one value, or none that is known to be a class."""
    if not any(table.source.labels_guessed for table in tables):
        return
    found = {table: set().union(*set(table.labels)) for table in tables}
    named = LabelSpace.of((tuple(some) for table, some in found.items() if not table.source.labels_guessed), classes)
    for table, labels in found.items():
        are_classes = any(map(named.knows, labels)) if named else len(set(map(label_key, labels))) > 1
        if table.source.labels_guessed and not are_classes:
            table.source.drop_labels()
            table.labels = [()] * len(table)
