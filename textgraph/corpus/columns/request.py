"""The columns that a caller names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from textgraph.corpus import column_names
from textgraph.corpus.formats.decoding import check_encoding

NO_COLUMN = ""  # as a table's label or id, it says that the table has none


@dataclass(frozen=True)
class Columns:
    """Column and sheet names. What is left empty is found by its usual names."""

    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # several are the levels of a tree, top first, or one 0/1 column a class
    id: str | None = None
    sheet: str | None = None
    encoding: str | None = None  # of text files; a model does not remember it
    links: tuple[str, ...] = ()  # rows that share a value in one of these are related
    link_separators: tuple[str, ...] = ()  # for each, the characters that part a cell's values, as the corpus showed

    def __post_init__(self) -> None:
        check_encoding(self.encoding)

    @property
    def names(self) -> list[str]:
        return [name for name in (*self.text, *self.label, self.id) if name is not None]


@dataclass(frozen=True)
class Request:
    """What a caller asks of a table."""

    required: Columns = Columns()
    preferred: tuple[Columns, ...] = ()  # for each role, the first whose columns the table has is used
    needs_labels: bool = True  # if not, an ambiguous label column is left unread
    needs_text: bool = True  # if not, ids and labels are enough

    @cached_property
    def known_names(self) -> frozenset[str]:
        chosen = [name for columns in (self.required, *self.preferred) for name in columns.names]
        return column_names.TABLE_NAMES | set(map(column_names.fold, chosen)) - {""}


def positions_of(name: str, header: Sequence[str]) -> list[int]:
    exact = [position for position, cell in enumerate(header) if cell == name]
    folded = column_names.fold(name)
    return exact or [position for position, cell in enumerate(header) if folded and column_names.fold(cell) == folded]


def listing(items: Sequence[str], most: int = 40) -> str:
    shown = ", ".join(repr(item if len(item) <= 60 else item[:60] + "…") for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")
