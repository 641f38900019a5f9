"""A table of texts: the right sheet, its columns, and its rows in batches."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, takewhile
from operator import itemgetter
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.columns import outputs
from textgraph.corpus.columns.label_cells import LabelCells
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.request import Columns, Request, listing, positions_of
from textgraph.corpus.columns.roles import ColumnRoles, NoTextsError
from textgraph.corpus.formats import Source, open_grids
from textgraph.corpus.formats.column_profile import as_flag
from textgraph.corpus.formats.decoding import GARBLED
from textgraph.corpus.formats.grid import Chunk, Grid
from textgraph.corpus.formats.sheet import Sheet

CHUNK_ROWS = 500
BATCH_CHARS = 20_000_000  # long texts end a batch early, so memory stays flat


@dataclass
class Batch:
    cells: list[list[str]] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    labels: list[tuple[str, ...]] = field(default_factory=list)
    progress: float = 0.0
    numbers: list[int] = field(default_factory=list)  # each row's number in its file
    link_values: list[tuple[str, ...]] = field(default_factory=list)  # as in `Corpus`


class TextTable:
    def __init__(self, grid: Grid, request: Request) -> None:
        self.sheet = sheet = Sheet(grid, request.known_names, request.required.header_rows)
        self.saved_at = 0.0  # in a folder, when its file last changed
        self.name, self.header, self.notes = grid.name, sheet.header, sheet.notes
        if not self.header:
            raise NoTextsError(f"{self.name} is empty. Expected a header row, such as id,text,label, and texts.")
        self.roles = roles = ColumnRoles(sheet, request)
        self.labels_guessed = any(position in roles.guessed for position in roles.label)
        self.label_cells = LabelCells(self.label_column, self.note)
        self.notes.insert(0, f"{self.name}: {self._describe()}")
        if garbled := next(filter(None, (GARBLED.search("\n".join(row)) for row in sheet.top)), None):
            self.note(f"{garbled[0]!r} looks garbled by an earlier change of encoding; export the file again")

    @property
    def columns(self) -> Columns:
        text, label = (tuple(self.header[at] for at in some) for some in (self.roles.text, self.roles.label))
        return Columns(
            text, label, None if self.roles.id is None else self.header[self.roles.id], self.sheet.grid.sheet
        )

    def drop_labels(self) -> None:
        self.roles.label = []
        self.notes[0] = f"{self.name}: {self._describe()}"

    def drop_texts(self) -> None:
        self.roles.text = []
        self.notes[0] = f"{self.name}: {self._describe()}"

    def note(self, text: str) -> None:
        if (note := f"{self.name}: {text}") not in self.notes:
            self.notes.append(note)

    def label_column(self) -> Iterator[str]:
        return (row[position] for chunk in self._chunks() for row in chunk.rows for position in self.roles.label)

    def batches(self, batch_rows: int) -> Iterator[Batch]:
        batch, length = Batch(), 0
        for chunk in self._chunks(min(batch_rows, CHUNK_ROWS)):
            if batch.cells and (len(batch.cells) + len(chunk.rows) > batch_rows or length > BATCH_CHARS):
                yield batch
                batch, length = Batch(), 0
            length += self._extend(batch, chunk)
        if batch.cells:
            batch.progress = 1.0
            yield batch

    def _chunks(self, size: int = CHUNK_ROWS) -> Iterator[Chunk]:
        return self.sheet.chunks(size, needed_width=min(self.roles.text, default=0) + 1)

    def _extend(self, batch: Batch, chunk: Chunk) -> int:
        """Add the chunk's rows, and return the length of their texts."""
        rows, text, identifier = chunk.rows, self.roles.text, self.roles.id
        if len(text) == 1:
            texts = list(_column(rows, text[0]))
        else:
            texts = ["\n".join([row[position] for position in text if row[position].strip()]) for row in rows]
        length = sum(map(len, texts))
        if length > limits.MAX_TEXT_CHARS:
            for number, cell in zip(chunk.numbers, texts, strict=True):
                limits.check_size(f"{self.name}, row {number}", len(cell), limits.MAX_TEXT_CHARS, "characters")
        batch.cells += rows
        batch.texts += texts
        batch.ids += [""] * len(rows) if identifier is None else map(str.strip, _column(rows, identifier))
        batch.labels += self._labels(rows)
        batch.numbers += chunk.numbers
        batch.progress = chunk.progress
        return length

    def _labels(self, rows: list[list[str]]) -> list[tuple[str, ...]]:
        label = self.roles.label
        if len(label) < 2:
            return list(map(self.label_cells.__getitem__, _column(rows, label[0]))) if label else [()] * len(rows)
        read = self._flagged if self._is_one_hot else _path
        return [read([row[position].strip() for position in label]) for row in rows]

    @cached_property
    def _is_one_hot(self) -> bool:
        one_hot = self.labels_guessed or None not in map(as_flag, self.label_column())
        self.note(
            "each label column is a class, marked by 1; a row with no 1 is unlabelled"
            if one_hot
            else "the label columns are the levels of a tree"
        )
        return one_hot

    def _flagged(self, cells: list[str]) -> tuple[str, ...]:
        flags = list(map(as_flag, cells))
        if None in flags:
            self.note("rows with other values than 0 and 1 in the label columns are unlabelled")
            return ()
        return tuple(self.header[position].strip() for position in compress(self.roles.label, flags))

    def _describe(self) -> str:
        parts = []
        ids = [] if self.roles.id is None else [self.roles.id]
        extras = ("date", [] if self.roles.date is None else [self.roles.date]), ("votes", self.roles.votes)
        for role, positions in ("text", self.roles.text), ("label", self.roles.label), ("id", ids), *extras:
            chosen = " + ".join(repr(self.header[position]) for position in positions)
            why = " (by its contents)" if set(positions) & set(self.roles.guessed) else ""
            if positions or role not in dict(extras):
                parts.append(f"{role} {chosen}{why}" if positions else f"no {role} column")
        encoding = self.sheet.grid.encoding
        return ", ".join(parts if encoding in (None, "utf-8") else [*parts, f"read as {encoding}"])


def _column(rows: list[list[str]], position: int) -> Iterator[str]:
    return map(itemgetter(position), rows)


def _path(levels: list[str]) -> tuple[str, ...]:
    return parse_labels(" > ".join(takewhile(parse_labels, levels)))


def open_table(source: Source, request: Request) -> TextTable:
    grids = open_grids(source, request.known_names, request.required.encoding)
    path = source if isinstance(source, Path) else grids[0].name
    grids = [grid for grid in grids if grid.sheet != outputs.CHOICES_SHEET]
    sheets = [grid.sheet for grid in grids if grid.sheet is not None]
    if (wanted := request.required.sheet) is not None:
        if not (found := positions_of(wanted, sheets)):
            choices = f"Give --sheet one of {listing(sheets)}" if sheets else "It is not a workbook: leave out --sheet"
            raise TextGraphError(f"{path} has no sheet {wanted!r}. {choices}.")
        return TextTable(grids[found[0]], request)
    preferred = [grids[at] for columns in request.preferred for at in positions_of(columns.sheet or "", sheets)][:1]
    table = _only_table(path, [grid for grid in grids if grid in preferred or not grid.hidden], preferred, request)
    if others := [sheet for sheet in sheets if sheet != table.columns.sheet]:
        table.notes.append(f"{path}: sheets not read: {listing(others)}")
    return table


def _only_table(path: Path | str, grids: list[Grid], preferred: list[Grid], request: Request) -> TextTable:
    tables, errors = [], []
    for grid in grids:
        try:
            tables.append(TextTable(grid, request))
            if grid in preferred:
                return tables[-1]
        except TextGraphError as error:
            errors.append(error)
    # A sheet of notes has sentences too, so a text column known by its name, or one with labels, comes first.
    ranks = [(bool(t.roles.text), not set(t.roles.text) & set(t.roles.guessed) or bool(t.roles.label)) for t in tables]
    tables = [table for table, rank in zip(tables, ranks, strict=True) if rank == max(ranks)]
    if len(tables) > 1:
        sheets = [table.columns.sheet or "" for table in tables]
        raise TextGraphError(f"{path} has texts on several sheets: {listing(sheets)}. Choose one with --sheet.")
    faults = [str(error) for error in errors if not isinstance(error, NoTextsError)]
    if tables and not (faults and tables[0].roles.guessed and not tables[0].roles.label):
        return tables[0]
    if faults:
        raise TextGraphError("\n".join(faults[:5]))
    raise errors[0] if errors else NoTextsError(f"{path} has no visible sheet. Choose one with --sheet.")
