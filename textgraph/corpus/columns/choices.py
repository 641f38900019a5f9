"""The choices that a corpus folder remembers, in its textgraph.toml."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus.columns.request import NO_COLUMN, Columns, Request, listing
from textgraph.corpus.formats.decoding import check_encoding, read_text

FILE_NAME = "textgraph.toml"
# A table's keys are named after the options, and each fills one field of `Columns`.
TABLE_KEYS = {
    "sheet": "sheet",
    "text_column": "text",
    "label_column": "label",
    "id_column": "id",
    "date_column": "date",
    "vote_column": "votes",
    "header_rows": "header_rows",
    "encoding": "encoding",
}
_FOLDER_KEYS = "link_column", "encoder", "encoding", "tables"
_LISTS = "text_column", "label_column", "link_column", "vote_column"
_TYPES = {"tables": dict, "header_rows": int}  # the rest are strings


@dataclass(frozen=True)
class Choices:
    tables: dict[str, Columns] = field(default_factory=dict)  # by each file's path within the folder, oldest first
    links: tuple[str, ...] = ()
    encoder: str | None = None
    encoding: str | None = None  # of the files that are not tables of texts

    @classmethod
    def load(cls, folder: Path) -> "Choices":
        """The folder's choices. It need not have any."""
        path = folder / FILE_NAME
        if not path.exists():
            return cls()
        try:
            found = _checked(tomllib.loads(read_text(path)), _FOLDER_KEYS)
            tables = {name: _columns(entry) for name, entry in found.get("tables", {}).items()}
            check_encoding(found.get("encoding"))
        except (tomllib.TOMLDecodeError, TextGraphError) as error:
            raise TextGraphError(f"{path} has a mistake: {str(error).rstrip('.')}. Correct or delete it.") from error
        return cls(tables, found.get("link_column", ()), found.get("encoder") or None, found.get("encoding"))

    def request(self, table: str | None, asked: Request) -> Request:
        """How to read one table: by its own choices, and then by any others whose columns it has, newest first.

        So next week's export, a renamed file and an output are all read like the table that they resemble. A choice
        whose column is missing is passed over, so none can stop a table from being read.
        """
        own = [self.tables[table]] if table in self.tables else []
        others = [_lent(columns) for name, columns in reversed(self.tables.items()) if name != table]
        first = own[0] if own else Columns()
        rows = first.header_rows if asked.required.header_rows is None else asked.required.header_rows
        required = replace(asked.required, encoding=asked.required.encoding or first.encoding, header_rows=rows)
        return replace(asked, required=required, preferred=(*own, *asked.preferred, *others, Columns(links=self.links)))


def _lent(columns: Columns) -> Columns:
    """That one table lacks a kind of column says nothing of another."""
    label, votes = (tuple(filter(None, names)) for names in (columns.label, columns.votes))
    return replace(columns, label=label, id=columns.id or None, date=columns.date or None, votes=votes)


def _columns(entry: object) -> Columns:
    values = {TABLE_KEYS[key]: value for key, value in _checked(entry, tuple(TABLE_KEYS)).items()}
    for role in "label", "votes":
        if values.get(role) == ():
            values[role] = (NO_COLUMN,)
    return Columns(**values)


def _checked(entry: object, keys: tuple[str, ...]) -> dict[str, Any]:
    """A TOML table with only these keys, and with tuples where a key takes several names."""
    if not isinstance(entry, dict):
        raise TextGraphError('each table needs a heading such as [tables."export.csv"]')
    checked = {}
    for key, value in entry.items():
        if key not in keys:
            raise TextGraphError(f"{key!r} is not one of {listing(keys)}")
        parts = value if key in _LISTS and isinstance(value, list) else [value]
        if not all(isinstance(part, _TYPES.get(key, str)) for part in parts):
            raise TextGraphError(f"{key} cannot be {value!r}")
        checked[key] = tuple(parts) if key in _LISTS else value
    return checked
