"""Changing one of the corpus folder's small CSV files, so that no crash and no second writer loses a line."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from textgraph.core.atomic import replacing, write_error
from textgraph.core.errors import TextGraphError
from textgraph.corpus import column_names
from textgraph.corpus.formats import open_grids
from textgraph.corpus.formats.grid import listed_grid
from textgraph.corpus.formats.sheet import Sheet
from textgraph.corpus.writing.delimited import delimited_file

_KNOWN = column_names.TABLE_NAMES | column_names.CLASS_LIST_NAMES
_LOCK_SECONDS = 30
_TRIES, _PAUSE_SECONDS = 10, 0.1


@dataclass
class Draft:
    path: Path
    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, path: Path) -> "Draft":
        """The file as it was last saved, by anyone. It need not exist."""
        if not path.exists():
            return cls(path, [], [])
        sheet = Sheet(open_grids(path, _KNOWN)[0], _KNOWN)
        rows = [row for chunk in sheet.chunks(1_000, 1) for row in chunk.rows] if sheet.header else []
        return cls(path, list(sheet.header), rows)

    def column(self, found: list[int], name: str) -> int:
        """The first column that was found, or else a new one with this name."""
        if found:
            return found[0]
        self.header.append(name)
        for row in self.rows:
            row.append("")
        return len(self.header) - 1

    def append(self, cells: Mapping[int, str]) -> None:
        self.rows.append([cells.get(column, "") for column in range(len(self.header))])

    def as_sheet(self) -> Sheet:
        return Sheet(listed_grid(str(self.path), self.rows, self.header), _KNOWN)


@contextmanager
def editing(path: Path) -> Iterator[Draft]:
    """If the block succeeds, its changes are on the disk when it ends. If anything fails, the file is as it was."""
    lock = FileLock(path.with_name(".textgraph.lock"), timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except OSError as error:
        raise write_error(path, error) from error
    try:
        draft = Draft.of(path)
        yield draft
        _save(draft)
    finally:
        lock.release()


def _save(draft: Draft) -> None:
    """Windows refuses to replace a file that is open. A build or a virus scanner soon lets go; Excel does not."""
    for tries_left in reversed(range(_TRIES)):
        try:
            with replacing(draft.path) as scratch, delimited_file(scratch, draft.path, draft.header) as writer:
                writer.write(draft.rows, [])
            return
        except TextGraphError as error:
            if not (tries_left and isinstance(error.__cause__, PermissionError)):
                raise
            time.sleep(_PAUSE_SECONDS)
