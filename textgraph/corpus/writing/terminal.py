"""A table for a person at a terminal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from textgraph.corpus.writing.base import Column, Writer, as_strings

SHOWN_ROWS = 200
SHOWN_CHARS = 120
_CONTROLS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")  # escapes and changes of direction


@contextmanager
def terminal_table(names: list[str]) -> Iterator[Writer]:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text  # unlike a str, never read as markup

    preview = _Preview()
    yield preview
    table = Table()
    for name in names:
        table.add_column(Text(_printable(name)), overflow="fold")
    for row in preview.rows:
        table.add_row(*map(Text, row))
    console = Console()
    console.print(table)
    if preview.total > SHOWN_ROWS:
        console.print(Text(f"The first {SHOWN_ROWS} of {preview.total:,} rows. Use --output to save them all."))


@dataclass
class _Preview:
    rows: list[list[str]] = field(default_factory=list)
    total: int = 0

    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        self.total += len(cells)
        for row, *ours in islice(zip(cells, *map(as_strings, added), strict=True), SHOWN_ROWS - len(self.rows)):
            self.rows.append([_printable(cell) for cell in (*row, *ours)])


def _printable(cell: str) -> str:
    text = _CONTROLS.sub(" ", cell).strip()
    return text if len(text) <= SHOWN_CHARS else text[:SHOWN_CHARS] + "…"
