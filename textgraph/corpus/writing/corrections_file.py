"""Writing corrections.csv. Lines are added at its end, and the user's own lines and columns are kept."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import SEVERAL, Labels, LabelSource
from textgraph.corpus import column_names
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.outputs import ROW_KEY
from textgraph.corpus.columns.request import listing, positions_of
from textgraph.corpus.joining.corrections import SOURCE_COLUMN, source_named
from textgraph.corpus.row_keys import excerpt, row_key
from textgraph.corpus.writing.csv_draft import Draft, editing

FILE_NAME = "corrections.csv"


class Correction(NamedTuple):
    """One line of the file."""

    key: str  # the id again, on a line that someone typed without a text
    id: str
    text: str
    labels: Labels
    source: LabelSource = LabelSource.CORRECTION


def add_corrections(folder: Path, corrections: Iterable[Correction]) -> None:
    with editing(folder / FILE_NAME) as draft:
        columns = _columns(draft)
        for line in corrections:
            cells = line.id, SEVERAL.join(line.labels), excerpt(line.text), line.key, line.source.name.lower()
            draft.append(dict(zip(columns, cells, strict=True)))


def withdraw_corrections(folder: Path, corrections: Iterable[Correction]) -> None:
    """Remove the last line that gives each row these labels, so that whatever it overruled counts again."""
    with editing(folder / FILE_NAME) as draft:
        last = {(line.key, line.labels): at for at, line in enumerate(_lines(draft))}
        withdrawn = {last.get((line.key, line.labels), last.get((line.id, line.labels))) for line in corrections}
        draft.rows = [row for at, row in enumerate(draft.rows) if at not in withdrawn]


def read_corrections(folder: Path) -> list[Correction]:
    return _lines(Draft.of(folder / FILE_NAME))


def _lines(draft: Draft) -> list[Correction]:
    columns, lines = _columns(draft), []
    for row in draft.rows:
        identifier, label, text, key, source = (row[column].strip() for column in columns)
        key = key or (row_key(identifier, text) if text else identifier)
        lines.append(Correction(key, identifier, text, parse_labels(label), source_named(source, str(draft.path))))
    return lines


def _columns(draft: Draft) -> list[int]:
    """The columns of the id, label, text, key and source. Any that the file lacks is added."""
    header = draft.header
    labels = [] if column_names.find_levels(header) else column_names.LABEL.find(header)
    if draft.rows and not labels:  # beside a new column, its lines would all be blank, and unlabel their rows
        raise TextGraphError(f"{draft.path} needs the columns id and label, but has {listing(header)}.")
    texts = [at for at in column_names.BODY.find(header) if column_names.fold(header[at]) not in column_names.VAGUE]
    found = {"id": column_names.ID.find(header), "label": labels, "text": texts}
    found |= {name: positions_of(name, header) for name in (ROW_KEY, SOURCE_COLUMN)}
    return [draft.column(positions, name) for name, positions in found.items()]
