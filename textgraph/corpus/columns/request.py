"""The columns that a caller names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

from textgraph.core.errors import TextGraphError
from textgraph.corpus import column_names
from textgraph.corpus.formats.decoding import check_encoding
from textgraph.corpus.formats.header import MADE_UP_NAME

NO_COLUMN = ""  # as a table's label, id, date or votes, it says that the table has none
_HASHED = "blake2b:"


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
    date: str | None = None  # when each text was written
    votes: tuple[str, ...] = ()  # counts of readers' votes, for or against
    header_rows: int | None = None  # how many rows stand above the texts

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        if self.header_rows is not None and self.header_rows < 0:
            raise TextGraphError(f"--header-rows must be 0 or more, not {self.header_rows}.")

    def renamed(self, change: Callable[[str], str]) -> "Columns":
        text, label = (tuple(map(change, names)) for names in (self.text, self.label))
        return replace(
            self, text=text, label=label, id=self.id and change(self.id), sheet=self.sheet and change(self.sheet)
        )

    @property
    def names(self) -> list[str]:
        return [name for name in (*self.text, *self.label, self.id, self.date, *self.votes) if name]


@dataclass(frozen=True)
class Request:
    """What a caller asks of a table."""

    required: Columns = Columns()
    preferred: tuple[Columns, ...] = ()  # for each role, the first whose columns the table has is used
    needs_labels: bool = True  # if not, an ambiguous label column is left unread
    needs_text: bool = True  # if not, ids and labels are enough

    @cached_property
    def known_names(self) -> frozenset[str]:
        chosen = [
            name
            for columns in (self.required, *self.preferred)
            for name in (*columns.text, *columns.label, columns.id or "")
        ]
        return column_names.TABLE_NAMES | set(map(column_names.fold, chosen)) - {""}


def has_no_header(columns: Columns) -> bool:
    """Whether the columns were named by their places, which mean nothing in another file."""
    return any(name.rstrip("0123456789") == MADE_UP_NAME for name in columns.names)


def hashed(name: str) -> str:
    """A name that `positions_of` can still find, but that nobody can read."""
    return _HASHED + blake2b(column_names.fold(name).encode(errors="replace"), digest_size=8).hexdigest()


def positions_of(name: str, header: Sequence[str]) -> list[int]:
    if name.startswith(_HASHED):
        return [position for position, cell in enumerate(header) if cell and hashed(cell) == name]
    exact = [position for position, cell in enumerate(header) if cell == name]
    folded = column_names.fold(name)
    return exact or [position for position, cell in enumerate(header) if folded and column_names.fold(cell) == folded]


def listing(items: Sequence[str], most: int = 40) -> str:
    shown = ", ".join(repr(item if len(item) <= 60 else item[:60] + "…") for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")
