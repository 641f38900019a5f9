"""Bringing the tables and documents of a corpus together."""

import re
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import label_key
from textgraph.corpus import limits
from textgraph.corpus.columns import Columns, Request, listing, positions_of
from textgraph.corpus.files import check_file
from textgraph.corpus.folder import Contents, subfolder_labels
from textgraph.corpus.formats import Source
from textgraph.corpus.formats.documents import read_document
from textgraph.corpus.label_cells import LabelCells
from textgraph.corpus.layout import NoTextsError
from textgraph.corpus.ledger import Ledger
from textgraph.corpus.table import Batch, Table, open_table

_TOTAL = re.compile(r"\s*(?:total|合\s*计|总\s*计)[:：\s]+\d[\d\s.,]*", re.IGNORECASE)


@dataclass
class Gathered:
    ledger: Ledger = field(default_factory=Ledger)
    columns: Columns = Columns()
    unread: set[int] = field(default_factory=set)  # positions of documents that gave no text
    notes: list[str] = field(default_factory=list)
    other_columns: dict[str, dict[int, str]] = field(default_factory=dict)  # cells by position
    row_positions: list[int] = field(default_factory=list)  # of every table row that was entered


def gather_table(source: Source, request: Request) -> Gathered:
    gathered = Gathered()
    _add_tables(gathered, [open_table(source, request)])
    return gathered


def gather_folder(contents: Contents, request: Request) -> Gathered:
    gathered = Gathered()
    tables = _open_tables(contents.tables, request, gathered.notes)  # first, as documents are slow to read
    _add_documents(gathered, contents.documents, request.required.encoding)
    _add_tables(gathered, tables)
    _label_by_subfolder(gathered, contents.documents)
    if contents.skipped:
        gathered.notes.append(f"skipped, as neither tables nor documents: {listing(contents.skipped, most=10)}")
    return gathered


def _open_tables(paths: list[Path], request: Request, notes: list[str]) -> list[Table]:
    """Tables differ, so a name that the user chose is used wherever it is found, and must be found somewhere."""
    required, preferred = request.required, request.preferred
    merged = Columns(
        required.text or preferred.text,
        required.label or preferred.label,
        required.id or preferred.id,
        required.sheet or preferred.sheet,
    )
    lenient = replace(request, required=Columns(encoding=required.encoding), preferred=merged, needs_text=False)
    tables = []
    for path in paths:
        check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
        try:
            tables.append(open_table(path, lenient))
        except NoTextsError:
            notes.append(f"skipped: {path} holds no texts")
    used = [name for table in tables for name in table.columns.names]
    for name in required.names:
        if not positions_of(name, used):
            headers = list(dict.fromkeys(cell for table in tables for cell in table.header))
            raise TextGraphError(f"No table in the folder has a column {name!r}. Found: {listing(headers) or 'none'}.")
    if required.sheet and not positions_of(required.sheet, [table.columns.sheet or "" for table in tables]):
        raise TextGraphError(f"No workbook in the folder has texts on a sheet {required.sheet!r}. Check --sheet.")
    return tables


def _add_documents(gathered: Gathered, documents: dict[str, Path], encoding: str | None) -> None:
    for identifier, path in documents.items():
        try:
            text, fault = read_document(path, encoding), f"{path} is empty"
        except TextGraphError as error:
            text, fault = "", str(error)
        position = gathered.ledger.add(identifier, text, (str(path), 0))
        if not text:
            gathered.unread.add(position)
            gathered.notes.append(f"not read: {fault}")


def _add_tables(gathered: Gathered, tables: list[Table]) -> None:
    if not tables:
        return
    # One table's plain labels show how another's combined ones are to be split.
    single = [table for table in tables if len(table.layout.label) == 1]
    for table in single:
        table.label_cells = LabelCells(lambda: chain(*(each.label_column() for each in single)), table.note)
    loaded = [(table, list(table.batches(20_000))) for table in tables]
    # The largest first, so that a small table of added labels changes no row's place, whatever it is called.
    loaded.sort(key=lambda pair: (not pair[0].columns.text, -sum(len(batch.ids) for batch in pair[1])))
    _drop_wrong_guesses(loaded)
    for table, batches in loaded:
        (_add_texts if table.columns.text else _add_labels)(gathered, table, batches)
        gathered.notes += table.notes
    gathered.columns = loaded[0][0].columns


def _drop_wrong_guesses(loaded: list[tuple[Table, list[Batch]]]) -> None:
    """A column chosen by its contents holds no labels if it has one value, or none that a named label column has."""
    classes = {
        table: set(map(label_key, {label for batch in batches for row in batch.labels for label in row}))
        for table, batches in loaded
    }
    named = {label for table, found in classes.items() if not table.labels_guessed for label in found}
    for table, batches in loaded:
        if table.labels_guessed and (named.isdisjoint(classes[table]) if named else len(classes[table]) < 2):
            table.drop_labels()
            for batch in batches:
                batch.labels = [()] * len(batch.labels)


def _add_texts(gathered: Gathered, table: Table, batches: list[Batch]) -> None:
    ledger, layout, blank = gathered.ledger, table.layout, 0
    others = [
        (gathered.other_columns.setdefault(name, {}), column)
        for column, name in enumerate(table.header)
        if name.strip() and column not in (*layout.text, *layout.label, layout.id)
    ]
    for batch in batches:
        for number, identifier, text, labels, cells in zip(
            batch.numbers, batch.ids, batch.texts, batch.labels, batch.cells, strict=True
        ):
            blank += not text.strip()
            keep = table.sheet.grid.keeps_blanks
            if not keep and number == batches[-1].numbers[-1] and _TOTAL.fullmatch(" ".join(cells)):
                table.note(f"row {number} is skipped as a row of totals")
            elif identifier or text.strip() or keep:
                position = ledger.add(identifier, text, (table.name, number))
                ledger.label(position, labels, (table.name, number))
                gathered.row_positions.append(position)
                for values, column in others:
                    values[position] = values.get(position) or cells[column]
    if blank:
        table.note(f"rows with no text: {blank:,}")


def _add_labels(gathered: Gathered, table: Table, batches: list[Batch]) -> None:
    rows = [row for batch in batches for row in zip(batch.numbers, batch.ids, batch.labels, strict=True) if row[2]]
    positions = [gathered.ledger.find(identifier, (table.name, number)) for number, identifier, _ in rows]
    if len(rows) > 1 and set(positions) == {None}:
        raise TextGraphError(
            f"{table.name}: none of its ids, such as {rows[0][1]!r}, belongs to exactly one text. Correct them or, if "
            f"this table has its own texts, name their column with --text-column: {listing(table.header)}."
        )
    for position, (number, _, labels) in zip(positions, rows, strict=True):
        if position is not None:
            gathered.ledger.label(position, labels, (table.name, number))


def _label_by_subfolder(gathered: Gathered, documents: dict[str, Path]) -> None:
    ledger, positions = gathered.ledger, {name: position for position, name in enumerate(documents)}  # entered first
    by_folder = {positions[name]: labels for name, labels in subfolder_labels(list(documents)).items()}
    folders = {label_key(label) for labels in by_folder.values() for label in labels}
    from_tables = {label_key(label) for position in by_folder for label in ledger.labels[position]}
    # Folders such as 2023 and 2024, whose documents a table labels in other terms, only keep files tidy.
    if from_tables and not from_tables & folders:
        by_folder = {}
    for position, labels in by_folder.items():
        ledger.label(position, labels, (str(documents[ledger.ids[position]]), 0))
    if documents:
        gathered.notes.append(f"documents: {len(documents):,}, of which labelled by subfolder: {len(by_folder):,}")
