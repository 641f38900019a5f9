"""Bringing the tables and documents of a corpus together."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.columns import Columns, Request, listing, positions_of
from textgraph.corpus.files import check_file
from textgraph.corpus.folder import Contents, subfolder_labels
from textgraph.corpus.formats.documents import read_document
from textgraph.corpus.labels import label_key
from textgraph.corpus.ledger import Ledger, Place
from textgraph.corpus.table import EmptyTableError, Table, open_table

if TYPE_CHECKING:
    from pandas import DataFrame

Record = tuple[int, str, str, tuple[str, ...], list[str]]  # row number, id, text, labels, cells


@dataclass
class Gathered:
    ledger: Ledger = field(default_factory=Ledger)
    columns: Columns = Columns()
    unread: set[int] = field(default_factory=set)  # positions of documents that gave no text
    notes: list[str] = field(default_factory=list)
    other_columns: dict[str, dict[int, str]] = field(default_factory=dict)  # filled cells, by position


def gather_table(path: "Path | DataFrame", request: Request) -> Gathered:
    gathered = Gathered()
    _add_tables(gathered, [open_table(path, request)])
    return gathered


def gather_folder(contents: Contents, request: Request) -> Gathered:
    gathered = Gathered()
    tables = _open_tables(contents.tables, request, gathered.notes)  # first, as documents are slow to read
    _add_documents(gathered, contents.documents)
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
    tables = []
    for path in paths:
        check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
        try:
            tables.append(
                open_table(
                    path,
                    replace(request, required=Columns(encoding=required.encoding), preferred=merged, needs_text=False),
                )
            )
        except EmptyTableError:
            notes.append(f"skipped: {path} is empty")
    used = [name for table in tables for name in table.columns.names]
    for name in required.names:
        if not positions_of(name, used):
            headers = list(dict.fromkeys(cell for table in tables for cell in table.header))
            raise TextGraphError(f"No table in the folder has a column {name!r}. Found: {listing(headers) or 'none'}.")
    if required.sheet and not positions_of(required.sheet, [table.columns.sheet or "" for table in tables]):
        raise TextGraphError(f"No workbook in the folder has texts on a sheet {required.sheet!r}. Check --sheet.")
    return tables


def _add_documents(gathered: Gathered, documents: dict[str, Path]) -> None:
    for identifier, path in documents.items():
        try:
            text, fault = read_document(path), f"{path} is empty"
        except TextGraphError as error:
            text, fault = "", str(error)
        position = gathered.ledger.add(identifier, text, (str(path), 0))
        if not text:
            gathered.unread.add(position)
            gathered.notes.append(f"not read: {fault}")


def _add_tables(gathered: Gathered, tables: list[Table]) -> None:
    ledger = gathered.ledger
    # The largest first, so that a small table of added labels changes no row's place, whatever it is called.
    loaded = [(table, _records(table)) for table in tables]
    loaded.sort(key=lambda pair: (not pair[0].columns.text, -len(pair[1])))
    for table, records in loaded:
        others = [(gathered.other_columns.setdefault(name, {}), at) for name, at in table.other_columns.items()]
        for number, identifier, text, labels, cells in records:
            place = (table.name, number)
            if not table.columns.text:
                if labels:
                    ledger.label(_labelled_position(ledger, table, identifier, place), labels, place)
            elif identifier or text.strip() or table.keeps_blanks:
                position = ledger.add(identifier, text, place)
                ledger.label(position, labels, place)
                for column, at in others:
                    column.setdefault(position, cells[at])
        gathered.notes += table.notes
        if table.columns.text and (blank := sum(not text.strip() for _, _, text, _, _ in records)):
            gathered.notes.append(f"{table.name}: rows with no text: {blank:,}")
    if loaded:
        gathered.columns = loaded[0][0].columns


def _labelled_position(ledger: Ledger, table: Table, identifier: str, place: Place) -> int:
    try:
        return ledger.find(identifier, place)
    except TextGraphError as error:
        raise TextGraphError(
            f"{error} If this table has its own texts, name their column with --text-column: {listing(table.header)}."
        ) from error


def _records(table: Table) -> list[Record]:
    records: list[Record] = []
    first_rows: dict[str, int] = {}
    for batch in table.batches(20_000):
        for number, identifier in zip(batch.numbers, batch.ids, strict=True):
            if identifier and first_rows.setdefault(identifier, number) != number:
                rounded = " It looks rounded by Excel: export the ids as text." if "E+" in identifier else ""
                raise TextGraphError(
                    f"{table.name}, row {number}: id {identifier!r} is already used in row {first_rows[identifier]}."
                    f"{rounded} Give each row its own id, or choose another column with --id-column."
                )
        records += zip(batch.numbers, batch.ids, batch.texts, batch.labels, batch.cells, strict=True)
    return records


def _label_by_subfolder(gathered: Gathered, documents: dict[str, Path]) -> None:
    ledger = gathered.ledger
    by_folder = {ledger.find(name, ("", 0)): labels for name, labels in subfolder_labels(list(documents)).items()}
    folders = {label_key(label) for labels in by_folder.values() for label in labels}
    from_tables = {label_key(label) for position in by_folder for label in ledger.labels[position]}
    # Folders such as 2023 and 2024, whose documents a table labels in other terms, only keep files tidy.
    if from_tables and not from_tables & folders:
        by_folder = {}
    for position, labels in by_folder.items():
        ledger.label(position, labels, (str(documents[ledger.ids[position]]), 0))
    if documents:
        gathered.notes.append(f"documents: {len(documents):,}, of which labelled by subfolder: {len(by_folder):,}")
