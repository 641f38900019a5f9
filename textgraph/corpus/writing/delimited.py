"""CSV and TSV."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from textgraph.core.atomic import write_error
from textgraph.corpus.formats.formulas import guard
from textgraph.corpus.writing.base import Column, Writer, as_strings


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
    def __init__(self, file: BinaryIO, names: list[str], separator: str, line_end: str) -> None:
        self.file, self.separator, self.line_end = file, separator, line_end
        self.write([names], [])

    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        """What the csv module would write, but by columns, since it tests every character twice."""
        columns = list(map(guard, [*zip(*cells, strict=True), *map(as_strings, added)]))
        rows = zip(*(_quoted_as_needed(column, self.separator) for column in columns), strict=True)
        lines = [line or '""' for line in map(self.separator.join, rows)]  # or a lone blank cell would be no row
        if self.separator == "\t":
            # Unless all its row is quoted, a cell with tabs and line breaks could pass for rows with bare quotes.
            for row, line in enumerate(lines):
                if line.count("\t") >= len(columns):
                    lines[row] = "\t".join(_quoted(column[row]) for column in columns)
        self.file.write(self.line_end.join([*lines, ""]).encode(errors="replace"))


def _quoted_as_needed(column: Sequence[str], separator: str) -> Sequence[str]:
    if not any(map("".join(column).__contains__, (separator, '"', "\n", "\r"))):
        return column
    return [
        _quoted(cell) if separator in cell or '"' in cell or "\n" in cell or "\r" in cell else cell for cell in column
    ]


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
