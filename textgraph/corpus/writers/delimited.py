"""CSV and TSV."""

import csv
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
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
        rows = zip(*map(guard, [*zip(*cells, strict=True), *map(as_strings, added)]), strict=True)
        # Unless all its row is quoted, a cell with tabs and line breaks could pass for rows of a TSV with bare quotes.
        runs = groupby(rows, lambda row: "\t" in "".join(row)) if self.separator == "\t" else [(False, rows)]
        for has_tab, run in runs:
            csv.writer(
                sink, delimiter=self.separator, quoting=csv.QUOTE_ALL if has_tab else csv.QUOTE_MINIMAL
            ).writerows(run)
        if self.line_end != "\r\n":  # changed afterwards: given "\n", csv leaves a cell with a lone "\r" unquoted
            lines = [line[:-2] + self.line_end for line in lines]
        self.file.write("".join(lines).encode(errors="replace"))
