"""CSV and TSV."""

import csv
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO

from textgraph.core.atomic import write_error
from textgraph.corpus.formulas import guard
from textgraph.corpus.writers.base import Column, Writer, as_strings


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
        lines: list[str] = []
        sink = SimpleNamespace(write=lines.append)
        plain = csv.writer(sink, delimiter=self.separator)
        quoted = csv.writer(sink, delimiter=self.separator, quoting=csv.QUOTE_ALL)
        for row in guard([row + ours for row, *ours in zip(cells, *map(as_strings, added), strict=True)]):
            # Otherwise a cell with tabs and line breaks could pass for rows of a TSV that uses no quotes.
            (quoted if self.separator == "\t" and "\t" in "".join(row) else plain).writerow(row)
        # The line end is changed afterwards: given "\n", csv leaves a cell with a lone "\r" unquoted.
        self.file.write("".join([line[:-2] + self.line_end for line in lines]).encode(errors="replace"))
