"""Reading new texts a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSource
from textgraph.corpus.choosing import with_options
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.columns.link_columns import link_values, missing_link_notes
from textgraph.corpus.columns.request import Columns, Request, has_no_header, positions_of
from textgraph.corpus.columns.text_table import Batch, TextTable, open_table
from textgraph.corpus.formats import Source
from textgraph.corpus.formats.documents import read_document
from textgraph.corpus.joining.folder import Folder, document_id, is_lone_document
from textgraph.corpus.joining.join import Joined, damage_notes, join_folder
from textgraph.corpus.notes import Place
from textgraph.corpus.row_keys import excerpt, shown_ids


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
    corpus: Path | None = None,
) -> Rows:
    """Open a table, a document or a folder. `columns` must be there; `remembered` ones are used if they are.

    So are those that the `corpus` folder has chosen for its own tables, of which this may be one.
    """
    linked = remembered or Columns()
    if remembered is None or has_no_header(remembered):
        remembered = Columns(links=linked.links)
    request = Request(columns, (remembered,), needs_labels=False)
    if isinstance(path, Path) and path.is_dir():
        choices = with_options(path, Choices.load(path), columns)
        joined = join_folder(Folder(path, choices, replace(request, required=Columns())))
        if not len(joined.index):
            raise TextGraphError(f"{path} holds no texts. Expected tables, or txt, md, docx or pdf files.")
    elif isinstance(path, Path) and is_lone_document(path, request := _as_chosen(path, corpus, request)):
        joined = _document(path, columns.encoding)
    else:
        table = open_table(path, request)
        table.notes += missing_link_notes(linked, table.header)
        return Rows(table.header, table.columns, table.notes, partial(_table_batches, table, batch_rows, linked))
    notes = joined.notes + missing_link_notes(linked, list(joined.index.other_columns))
    batches = partial(_joined_batches, joined, batch_rows, linked)
    return Rows(["id", "text"], Columns(text=("text",), id="id"), notes, batches)


def _as_chosen(path: Path, corpus: Path | None, request: Request) -> Request:
    if corpus is None or not corpus.is_dir():
        return request
    is_inside = path.resolve().is_relative_to(corpus)
    return Choices.load(corpus).request(document_id(path.resolve(), corpus) if is_inside else None, request)


def _document(path: Path, encoding: str | None) -> Joined:
    joined, text = Joined(), read_document(path, encoding)
    joined.order.append(joined.index.add(document_id(path, path.parent), text, Place(str(path))))
    joined.table_notes += damage_notes(path, text)
    if path.suffix.lower() in (".txt", "") and "\n" in text:
        joined.table_notes.append(f"{path}: read as one text; for one text a line, add a first line that says: text")
    return joined


def _table_batches(table: TextTable, batch_rows: int, linked: Columns) -> Iterator[Batch]:
    positions = [at for name in linked.links for at in positions_of(name, table.header)]
    for batch in table.batches(batch_rows):
        columns = {table.header[at]: [row[at] for row in batch.cells] for at in positions}
        batch.link_values = link_values(linked, columns, len(batch.cells))
        yield batch


def _joined_batches(joined: Joined, batch_rows: int, linked: Columns) -> Iterator[Batch]:
    """The batches have only people's labels, since those are what a model is scored against."""
    index, total = joined.index, len(joined.order)
    every_id = shown_ids([index.ids[row] for row in joined.order], [index.texts[row] for row in joined.order])
    for start in range(0, total, batch_rows):
        end = min(total, start + batch_rows)
        rows, ids = joined.order[start:end], every_id[start:end]
        texts = [index.texts[row] for row in rows]
        cells = [[identifier, excerpt(text)] for identifier, text in zip(ids, texts, strict=True)]
        labels = [labels if source >= LabelSource.EXPORT else () for labels, source in map(joined.label, rows)]
        others = {name: [some.get(row, "") for row in rows] for name, some in index.other_columns.items()}
        numbers, values = list(range(start + 1, end + 1)), link_values(linked, others, len(rows))
        yield Batch(cells, ids, texts, labels, end / total, numbers, values)
