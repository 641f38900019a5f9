"""A table of texts: the right sheet, its columns, and its rows in batches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.columns import Columns, Request, choose_layout, listing, positions_of
from textgraph.corpus.formats import open_grids
from textgraph.corpus.formats.frame import frame_grid
from textgraph.corpus.formats.grid import Chunk, Grid
from textgraph.corpus.labels import parse_labels
from textgraph.corpus.sheet import Sheet

if TYPE_CHECKING:
    from pandas import DataFrame

CHUNK_ROWS = 500
BATCH_CHARS = 20_000_000  # long texts end a batch early, so memory stays flat


class EmptyTableError(TextGraphError):
    """A file or sheet with nothing in it."""


@dataclass
class Batch:
    cells: list[list[str]] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    labels: list[tuple[str, ...]] = field(default_factory=list)
    progress: float = 0.0
    numbers: list[int] = field(default_factory=list)  # each row's number in its file


class Table:
    def __init__(self, grid: Grid, request: Request) -> None:
        self._sheet = Sheet(grid, request.known_names)
        self.name, self.header, self.notes = grid.name, self._sheet.header, self._sheet.notes
        if not self.header:
            raise EmptyTableError(f"{self.name} is empty. Expected a header row, such as id,text,label, and texts.")
        self.keeps_blanks = grid.keeps_blanks
        self._layout = layout = choose_layout(self.name, self.header, request, self.notes)
        self.columns = Columns(
            tuple(self.header[position] for position in layout.text),
            tuple(self.header[position] for position in layout.label),
            None if layout.id is None else self.header[layout.id],
            grid.sheet,
        )
        self.notes.insert(0, f"{self.name}: {_describe(self.columns, grid.encoding)}")

    def batches(self, batch_rows: int) -> Iterator[Batch]:
        batch, length = Batch(), 0
        needed_width = min(self._layout.text, default=0) + 1
        for chunk in self._sheet.chunks(min(batch_rows, CHUNK_ROWS), needed_width):
            if batch.cells and (len(batch.cells) + len(chunk.rows) > batch_rows or length > BATCH_CHARS):
                yield batch
                batch, length = Batch(), 0
            length += self._extend(batch, chunk)
        if batch.cells:
            batch.progress = 1.0
            yield batch

    def _extend(self, batch: Batch, chunk: Chunk) -> int:
        """Add the chunk's rows, and return the length of their texts."""
        rows, text, label, identifier = chunk.rows, self._layout.text, self._layout.label, self._layout.id
        if len(text) == 1:
            texts = [row[text[0]] for row in rows]
        else:
            texts = ["\n".join([row[position] for position in text if row[position].strip()]) for row in rows]
        length = sum(map(len, texts))
        if length > limits.MAX_TEXT_CHARS:
            for number, cell in zip(chunk.numbers, texts, strict=True):
                limits.check_size(f"{self.name}, row {number}", len(cell), limits.MAX_TEXT_CHARS, "characters")
        batch.cells += rows
        batch.texts += texts
        batch.ids += [""] * len(rows) if identifier is None else [row[identifier].strip() for row in rows]
        batch.labels += [()] * len(rows) if not label else [self._labels(row) for row in rows]
        batch.numbers += chunk.numbers
        batch.progress = chunk.progress
        return length

    def _labels(self, row: list[str]) -> tuple[str, ...]:
        return parse_labels(" > ".join(takewhile(bool, (row[position].strip() for position in self._layout.label))))

    @property
    def other_columns(self) -> dict[str, int]:
        used = (*self._layout.text, *self._layout.label, self._layout.id)
        return {name: position for position, name in enumerate(self.header) if name.strip() and position not in used}


def open_table(path: "Path | DataFrame", request: Request) -> Table:
    if not isinstance(path, Path):
        return Table(frame_grid(path), request)
    grids = open_grids(path, request.known_names, request.required.encoding)
    sheets = [grid.sheet for grid in grids if grid.sheet is not None]
    if (wanted := request.required.sheet) is not None:
        if not (found := positions_of(wanted, sheets)):
            choices = f"Give --sheet one of {listing(sheets)}" if sheets else "It is not a workbook: leave out --sheet"
            raise TextGraphError(f"{path} has no sheet {wanted!r}. {choices}.")
        return Table(grids[found[0]], request)
    preferred = [grids[position] for position in positions_of(request.preferred.sheet or "", sheets)]
    table = _only_table(path, [grid for grid in grids if grid in preferred or not grid.hidden], preferred, request)
    if others := [sheet for sheet in sheets if sheet != table.columns.sheet]:
        table.notes.append(f"{path}: sheets not read: {listing(others)}")
    return table


def _only_table(path: Path, grids: list[Grid], preferred: list[Grid], request: Request) -> Table:
    tables, errors = [], []
    for grid in grids:
        try:
            tables.append(Table(grid, request))
            if grid in preferred:
                return tables[-1]
        except TextGraphError as error:
            errors.append(error)
    tables = [table for table in tables if table.columns.text] or tables
    if len(tables) > 1:
        sheets = [table.columns.sheet or "" for table in tables]
        raise TextGraphError(f"{path} has texts on several sheets: {listing(sheets)}. Choose one with --sheet.")
    if tables:
        return tables[0]
    if faults := [str(error) for error in errors if not isinstance(error, EmptyTableError)]:
        raise TextGraphError("\n".join(faults[:5]))
    raise errors[0] if errors else EmptyTableError(f"{path} has no visible sheet. Choose one with --sheet.")


def _describe(columns: Columns, encoding: str | None) -> str:
    parts = [
        "text " + " + ".join(map(repr, columns.text)) if columns.text else "no text column",
        "label " + " + ".join(map(repr, columns.label)) if columns.label else "no label column",
        "no id column" if columns.id is None else f"id {columns.id!r}",
    ]
    return ", ".join(parts if encoding in (None, "utf_8") else [*parts, f"read as {encoding}"])
