"""Writing corrections.csv. Lines are added at its end, and the user's own lines and columns are kept."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import SEVERAL, Labels
from textgraph.corpus import names
from textgraph.corpus.columns import listing
from textgraph.corpus.editing import Draft, editing
from textgraph.corpus.labels import parse_labels
from textgraph.corpus.rows import excerpt

FILE_NAME = "corrections.csv"


def add_corrections(folder: Path, lines: Iterable[tuple[str, Labels, str]]) -> None:
    """Each line is an id, its labels and its text, which tells rows apart where exports reuse their ids."""
    with editing(folder / FILE_NAME) as draft:
        columns = _columns(draft)
        for identifier, labels, text in lines:
            draft.append(dict(zip(columns, (identifier, SEVERAL.join(labels), excerpt(text)), strict=True)))


def withdraw_corrections(folder: Path, given: Mapping[str, Labels]) -> None:
    """Remove the last line that gives each id these labels, so that whatever it overruled counts again."""
    with editing(folder / FILE_NAME) as draft:
        last = {line: at for at, line in enumerate(_lines(draft))}
        withdrawn = {last.get(line) for line in given.items()}
        draft.rows = [row for at, row in enumerate(draft.rows) if at not in withdrawn]


def read_corrections(folder: Path) -> list[tuple[str, Labels]]:
    return _lines(Draft.of(folder / FILE_NAME))


def _lines(draft: Draft) -> list[tuple[str, Labels]]:
    identifier, label, _ = _columns(draft)
    return [(row[identifier].strip(), parse_labels(row[label])) for row in draft.rows]


def _columns(draft: Draft) -> tuple[int, int, int]:
    header = draft.header
    labels = [] if names.find_levels(header) else names.LABEL.find(header)
    if draft.rows and not labels:  # beside a new column, its lines would all be blank, and unlabel their rows
        raise TextGraphError(f"{draft.path} needs the columns id and label, but has {listing(header)}.")
    texts = [at for at in names.BODY.find(header) if names.fold(header[at]) not in names.VAGUE]
    return draft.column(names.ID.find(header), "id"), draft.column(labels, "label"), draft.column(texts, "text")
