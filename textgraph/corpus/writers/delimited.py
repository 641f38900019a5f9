"""CSV and TSV."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from textgraph.core.atomic import write_error
from textgraph.corpus.writers.base import Column, Writer, as_strings

_FORMULA_START = re.compile(r"\s*[=+@-]")
# Signed numbers and bare signs, such as the labels -1, +1 and --, call nothing and must survive as typed.
_HARMLESS = re.compile(r"(?:[+-]*(?:[0-9]+(?:\.[0-9]+)?%?)?(?:\||\Z))+")


@contextmanager
def delimited_file(temporary: Path, path: Path, names: list[str]) -> Iterator[Writer]:
    with temporary.open("wb") as file:
        file.write("\ufeff".encode())  # without the mark, Excel assumes the system's code page
        yield _DelimitedWriter(file, names, "\t" if path.suffix.lower() == ".tsv" else ",", "\r\n")


@contextmanager
def piped_csv(names: list[str]) -> Iterator[Writer]:
    try:
        sys.stdout.flush()
        yield _DelimitedWriter(sys.stdout.buffer, names, ",", "\n")  # UTF-8, whatever the locale
        sys.stdout.buffer.flush()
    except OSError as error:
        if isinstance(error, BrokenPipeError) or error.filename:
            raise
        raise write_error("standard output", error) from error


class _DelimitedWriter:
    """Works a column at a time, which is several times faster than `csv.writer`: most columns need no quotes."""

    def __init__(self, file: BinaryIO, names: list[str], separator: str, line_end: str) -> None:
        self.file, self.separator, self.line_end = file, separator, line_end
        self._write_columns([[name] for name in names])

    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        if cells:
            theirs = [[row[position] for row in cells] for position in range(len(cells[0]))]
            self._write_columns(theirs + [_without_formulas(column) for column in added])

    def _write_columns(self, columns: Sequence[Sequence[str]]) -> None:
        lines = map(self.separator.join, zip(*map(self._quoted, columns), strict=True))
        self.file.write(self.line_end.join([*lines, ""]).encode(errors="replace"))

    def _quoted(self, column: Sequence[str]) -> Sequence[str]:
        separator, whole = self.separator, "".join(column)
        if not any(mark in whole for mark in (separator, '"', "\n", "\r")):
            return column
        return [
            '"' + cell.replace('"', '""') + '"' if separator in cell or '"' in cell or "\n" in cell or "\r" in cell
            else cell
            for cell in column
        ]  # fmt: skip


def _without_formulas(column: Column) -> list[str]:
    cells = as_strings(column)
    whole = "".join(cells)
    if not any(mark in whole for mark in "=+@-"):
        return cells
    return ["'" + cell if _FORMULA_START.match(cell) and not _HARMLESS.fullmatch(cell) else cell for cell in cells]
