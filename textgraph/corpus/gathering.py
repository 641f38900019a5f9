"""Bringing the tables and documents of a corpus together."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSpace, label_key
from textgraph.corpus import limits, own_columns
from textgraph.corpus.class_list import read_classes
from textgraph.corpus.columns import Columns, Request, listing, positions_of
from textgraph.corpus.corrections import Corrections
from textgraph.corpus.files import check_file
from textgraph.corpus.folder import Contents, subfolder_labels
from textgraph.corpus.formats import Source
from textgraph.corpus.formats.documents import read_document
from textgraph.corpus.label_cells import LabelCells
from textgraph.corpus.layout import NoTextsError
from textgraph.corpus.ledger import Ledger
from textgraph.corpus.table import Batch, Table, open_table

Loaded = list[tuple[Table, list[Batch]]]

_TOTAL = re.compile(r"\s*(?:total|合\s*计|总\s*计)[:：\s]+\d[\d\s.,]*", re.IGNORECASE)


@dataclass
class Gathered:
    ledger: Ledger = field(default_factory=Ledger)
    columns: Columns = Columns()
    classes: LabelSpace | None = None
    corrections: Corrections = field(default_factory=Corrections)
    unread: set[int] = field(default_factory=set)  # positions of documents that gave no text
    notes: list[str] = field(default_factory=list)
    other_columns: dict[str, dict[int, str]] = field(default_factory=dict)  # cells by position
    row_positions: list[int] = field(default_factory=list)  # of every table row that was entered


def gather_table(source: Source, request: Request) -> Gathered:
    gathered = Gathered()
    _add_tables(gathered, _load([open_table(source, request)]))
    gathered.notes += gathered.corrections.apply(gathered.ledger, None)
    return gathered


def gather_folder(contents: Contents, request: Request) -> Gathered:
    gathered = Gathered()
    lenient = _lenient(request)
    tables = _open_tables(contents.tables, lenient, gathered.notes)  # first, as documents are slow to read
    _check_names_found(request.required, tables)
    loaded, lists = _load(tables), _open_tables(contents.corrections, lenient, gathered.notes)
    labels = {row for _, batches in loaded for batch in batches for row in batch.labels}
    gathered.classes = read_classes(contents.class_lists, labels, gathered.notes)
    if gathered.classes:
        gathered.ledger.spell = gathered.classes.spell
    _add_documents(gathered, contents.documents, request.required.encoding)
    _add_tables(gathered, loaded)
    _label_by_subfolder(gathered, contents.documents)
    for table in lists:
        gathered.corrections.read_list(table, gathered.ledger)
        gathered.notes += table.notes
    gathered.notes += gathered.corrections.apply(gathered.ledger, gathered.classes)
    if contents.skipped:
        gathered.notes.append(f"skipped, as neither tables nor documents: {listing(contents.skipped, most=10)}")
    return gathered


def _lenient(request: Request) -> Request:
    """Tables differ, so a name that the user chose is used wherever it is found, and must be found somewhere."""
    required, preferred = request.required, request.preferred
    merged = Columns(
        required.text or preferred.text,
        required.label or preferred.label,
        required.id or preferred.id,
        required.sheet or preferred.sheet,
        links=required.links or preferred.links,
    )
    return replace(request, required=Columns(encoding=required.encoding), preferred=merged, needs_text=False)


def _open_tables(paths: list[Path], request: Request, notes: list[str]) -> list[Table]:
    tables = []
    for path in paths:
        check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
        try:
            tables.append(open_table(path, request))
            tables[-1].saved_at = path.stat().st_mtime
        except NoTextsError:
            notes.append(f"skipped: {path} holds no texts")
    return tables


def _check_names_found(required: Columns, tables: list[Table]) -> None:
    used = [name for table in tables for name in table.columns.names]
    for name in required.names:
        if not positions_of(name, used):
            headers = list(dict.fromkeys(cell for table in tables for cell in table.header))
            raise TextGraphError(f"No table in the folder has a column {name!r}. Found: {listing(headers) or 'none'}.")
    if required.sheet and not positions_of(required.sheet, [table.columns.sheet or "" for table in tables]):
        raise TextGraphError(f"No workbook in the folder has texts on a sheet {required.sheet!r}. Check --sheet.")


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


def _load(tables: list[Table]) -> Loaded:
    # One table's plain labels show how another's combined ones are to be split.
    single = [table for table in tables if len(table.layout.label) == 1]
    for table in single:
        table.label_cells = LabelCells(lambda: chain(*(each.label_column() for each in single)), table.note)
    loaded = [(table, list(table.batches(20_000))) for table in tables]
    return sorted(loaded, key=lambda pair: _turn(*pair))


def _turn(table: Table, batches: list[Batch]) -> tuple[bool, bool, bool, int]:
    """Exports before our outputs, and the largest first, so that a table of added labels changes no row's place."""
    rows = sum(len(batch.ids) for batch in batches)
    return not table.columns.text, own_columns.is_audit(table.header), bool(table.layout.ours), -rows


def _add_tables(gathered: Gathered, loaded: Loaded) -> None:
    _drop_wrong_guesses(loaded, gathered.classes)
    for table, batches in loaded:
        (_add_texts if table.columns.text else _add_labels)(gathered, table, batches)
        gathered.notes += table.notes
    if loaded:
        gathered.columns = loaded[0][0].columns


def _drop_wrong_guesses(loaded: Loaded, classes: LabelSpace | None) -> None:
    """A column chosen by its contents holds no labels if it has one value, or none that is known to be a class."""
    found = {table: {label for batch in batches for row in batch.labels for label in row} for table, batches in loaded}
    if not any(table.labels_guessed for table in found):
        return
    named = LabelSpace.of((tuple(some) for table, some in found.items() if not table.labels_guessed), classes)
    for table, batches in loaded:
        if table.labels_guessed and not (
            any(map(named.knows, found[table])) if named else len(set(map(label_key, found[table]))) > 1
        ):
            table.drop_labels()
            for batch in batches:
                batch.labels = [()] * len(batch.labels)


def _add_texts(gathered: Gathered, table: Table, batches: list[Batch]) -> None:
    ledger, layout, blank = gathered.ledger, table.layout, 0
    others = [
        (gathered.other_columns.setdefault(name, {}), column)
        for column, name in enumerate(table.header)
        if name.strip() and column not in (*layout.text, *layout.label, layout.id, *layout.ours)
    ]
    is_output, copies = bool(layout.ours), Counter[int]()
    for batch in batches:
        for number, identifier, text, labels, cells in zip(
            batch.numbers, batch.ids, batch.texts, batch.labels, batch.cells, strict=True
        ):
            blank += not text.strip()
            keep = table.sheet.grid.keeps_blanks
            if not keep and number == batches[-1].numbers[-1] and _TOTAL.fullmatch(" ".join(cells)):
                table.note(f"row {number} is skipped as a row of totals")
            elif identifier or text.strip() or keep:
                place = table.name, number
                # An output may repeat an export that is here too. With no id, only the text can show it.
                holders = ledger.holders(text) if is_output and not identifier else []
                if holders and copies[holders[0]] < len(holders):
                    position = holders[copies[holders[0]]]
                else:
                    position = ledger.add(identifier, text, place)
                ledger.label(position, labels, place)
                if is_output:
                    copies[holders[0] if holders else position] += 1
                    gathered.corrections.read_output_row(table, number, cells, holders or [position], ledger)
                gathered.row_positions.append(position)
                for values, column in others:
                    values[position] = values.get(position) or cells[column]
    if blank:
        table.note(f"rows with no text: {blank:,}")


def _add_labels(gathered: Gathered, table: Table, batches: list[Batch]) -> None:
    for batch in batches if table.layout.ours else ():
        for number, identifier, cells in zip(batch.numbers, batch.ids, batch.cells, strict=True):
            if (position := gathered.ledger.find(identifier, (table.name, number))) is not None:
                gathered.corrections.read_output_row(table, number, cells, [position], gathered.ledger)
    rows = [row for batch in batches for row in zip(batch.numbers, batch.ids, batch.labels, strict=True) if row[2]]
    positions = [gathered.ledger.find(identifier, (table.name, number)) for number, identifier, _ in rows]
    if len(rows) > 1 and set(positions) == {None}:
        raise TextGraphError(
            f"{table.name}: none of its ids, such as {rows[0][1]!r}, belongs to exactly one text. Correct them or, if "
            f"this table has its own texts, name their column with --text-column: {listing(table.header)}. "
            "If it lists the classes, rename it to classes.csv or classes.xlsx."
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
