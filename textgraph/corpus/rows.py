"""Reading new texts a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.columns import Columns, Request, positions_of
from textgraph.corpus.folder import document_id, is_lone_document, list_folder
from textgraph.corpus.formats import Source
from textgraph.corpus.formats.documents import read_document
from textgraph.corpus.gathering import Gathered, gather_folder
from textgraph.corpus.header import MADE_UP_NAME
from textgraph.corpus.ledger import ELLIPSIS
from textgraph.corpus.link_columns import link_values, missing_link_notes
from textgraph.corpus.table import Batch, Table, open_table

# Short enough for an Excel cell, even if every character is an emoji that counts twice.
EXCERPT_CHARS = limits.EXCEL_CELL_CHARS // 2


@dataclass
class Rows:
    """Each iteration reads from the top. Reading may add to `notes`."""

    header: list[str]
    columns: Columns
    notes: list[str]
    _batches: Callable[[], Iterator[Batch]]

    def __iter__(self) -> Iterator[Batch]:
        return self._batches()


def open_rows(
    path: Source,
    columns: Columns = Columns(),  # noqa: B008 (frozen)
    remembered: Columns | None = None,
    batch_rows: int = 20_000,
) -> Rows:
    """Open a table, a document or a folder. `columns` must be there; `remembered` ones are used if they are."""
    linked = remembered or Columns()
    # Places mean nothing in another file.
    if remembered is None or any(name.rstrip("0123456789") == MADE_UP_NAME for name in remembered.names):
        remembered = Columns(links=linked.links)
    request = Request(columns, remembered, needs_labels=False)
    if isinstance(path, Path) and path.is_dir():
        gathered = gather_folder(list_folder(path, request), request)
        if not gathered.ledger.ids:
            raise TextGraphError(f"{path} holds no texts. Expected tables, or txt, md, docx or pdf files.")
    elif isinstance(path, Path) and is_lone_document(path, request):
        gathered = _gather_document(path, columns.encoding)
    else:
        table = open_table(path, request)
        table.notes += missing_link_notes(linked, table.header)
        return Rows(table.header, table.columns, table.notes, partial(_table_batches, table, batch_rows, linked))
    batches = partial(_ledger_batches, gathered, batch_rows, linked)
    gathered.notes += missing_link_notes(linked, list(gathered.other_columns))
    return Rows(["id", "text"], Columns(text=("text",), id="id"), gathered.notes + gathered.ledger.notes, batches)


def excerpt(text: str) -> str:
    """A text short enough for a spreadsheet cell, which a corpus still accepts as the same text."""
    return text if len(text) <= EXCERPT_CHARS else text[:EXCERPT_CHARS] + ELLIPSIS


def _gather_document(path: Path, encoding: str | None) -> Gathered:
    gathered = Gathered()
    text = read_document(path, encoding)
    gathered.ledger.add(document_id(path, path.parent), text, (str(path), 0))
    if path.suffix.lower() in (".txt", "") and "\n" in text:
        gathered.notes.append(f"{path}: read as one text; for one text a line, add a first line that says: text")
    return gathered


def _table_batches(table: Table, batch_rows: int, linked: Columns) -> Iterator[Batch]:
    positions = [at for name in linked.links for at in positions_of(name, table.header)]
    for batch in table.batches(batch_rows):
        columns = {table.header[at]: [row[at] for row in batch.cells] for at in positions}
        batch.link_values = link_values(linked, columns, len(batch.cells))
        yield batch


def _ledger_batches(gathered: Gathered, batch_rows: int, linked: Columns) -> Iterator[Batch]:
    ledger, total = gathered.ledger, len(gathered.ledger.ids)
    for start in range(0, total, batch_rows):
        end = min(total, start + batch_rows)
        ids, texts = ledger.ids[start:end], ledger.texts[start:end]
        cells = [[identifier, excerpt(text)] for identifier, text in zip(ids, texts, strict=True)]
        others = {name: [some.get(at, "") for at in range(start, end)] for name, some in gathered.other_columns.items()}
        numbers, values = list(range(start + 1, end + 1)), link_values(linked, others, end - start)
        yield Batch(cells, ids, texts, ledger.labels[start:end], end / total, numbers, values)
