"""CSV, TSV and their kin."""

import csv
import io
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.decoding import open_text, share_read
from textgraph.corpus.formats.formulas import unguard
from textgraph.corpus.formats.grid import Chunk, Grid
from textgraph.corpus.formats.header import SEARCH_ROWS, count_filled, count_known, named_row

NO_SEPARATOR = "\uffff"  # not a character: in a one-column file, commas are part of the text
_LONG_SEPARATOR, _UNIT = "_!_", "\x1f"  # of Toutiao's data sets, and the one character that stands for it here
# With no known names to go by, the share of rows that a separator must split. Sentences have commas, but no tabs.
SEPARATORS = {"\t": 0.1, ",": 0.7, ";": 0.7, "|": 0.7, "，": float("inf"), _UNIT: 0.1}
QUOTE_SEARCH_ROWS = 1000


def delimited_grid(path: Path, encoding: str, top: str, known: frozenset[str], top_only: bool) -> Grid:
    separator, rows = split_top(top, known)
    width = len(rows[0]) if rows else 1
    padded = width > 1 and all(name.startswith(" ") for name in rows[0][1:])
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": padded}
    if separator == _UNIT:
        dialect["quoting"] = csv.QUOTE_NONE
    # Programs that write tabs, and people who type a text a line, often leave quotation marks as they are.
    if separator in ("\t", NO_SEPARATOR):
        with open_text(path, encoding) as file:
            if not _uses_quotes(file, separator, width, QUOTE_SEARCH_ROWS if top_only or width == 1 else None):
                dialect["quoting"] = csv.QUOTE_NONE
    return Grid(str(path), partial(_chunks, path, encoding, dialect))


def split_top(top: str, known: frozenset[str]) -> tuple[str, list[list[str]]]:
    """The separator that reveals the most column names, or else the most even rows; and the rows from the header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARS))
    choices, top = [], top.replace(_LONG_SEPARATOR, _UNIT)
    for separator in [NO_SEPARATOR, *(mark for mark in SEPARATORS if mark in top)]:
        rows = list(islice(csv.reader(io.StringIO(top, newline=""), delimiter=separator), SEARCH_ROWS))
        position = named_row(rows, known)
        hits = 0 if position is None else count_known(rows[position], known)
        rows = [row for row in rows[position:] if count_filled(row)]
        if separator == NO_SEPARATOR:
            choices.append(((hits, 0.5), separator, rows))
        elif split := [len(row) for row in rows if len(row) > 1 and (hits or count_filled(row) > 1 or row[0])]:
            width = len(rows[0]) if hits else Counter(split).most_common(1)[0][0]
            if width > 1 and (hits or len(split) >= SEPARATORS[separator] * len(rows)):
                start = list(map(len, rows)).index(width)
                choices.append(((hits, split.count(width)), separator, rows[start:]))
    return max(choices, key=lambda choice: choice[0])[1:]


def _uses_quotes(file: Iterable[str], separator: str, width: int, most_rows: int | None) -> bool:
    """Judged by the first quote that isn't closed at the end of a cell on its own line."""
    lines: list[str] = []  # of the row being read

    def remembered() -> Iterator[str]:
        for line in file:
            lines.append(line)
            yield line

    try:
        for _ in islice(csv.reader(remembered(), delimiter=separator, strict=True), most_rows):
            if len(lines) > 1:
                break
            lines.clear()
        if not lines or (lines[0].startswith('"') and lines[-1].rstrip().endswith('"')):
            return True
    except csv.Error:
        if len(lines) == 1:  # a quoted phrase and more words, which no CSV writer produces
            return False
    return width == 1 or any(line.count(separator) != width - 1 for line in lines if line.strip() or separator in line)


def _chunks(path: Path, encoding: str, dialect: dict[str, Any], size: int) -> Generator[Chunk]:
    with open_text(path, encoding) as file:
        lines = (line.replace(_LONG_SEPARATOR, _UNIT) for line in file) if dialect["delimiter"] == _UNIT else file
        reader = csv.reader(lines, strict=True, **dialect)  # or an unclosed quote swallows the rows after it
        first = 1
        while True:
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, size))
            except csv.Error as error:
                raise TextGraphError(
                    f'{path}, row {first + len(rows)}: a cell opens with a quote (") that is not closed at its end, or '
                    f"is over the limit of {limits.MAX_TEXT_CHARS:,} characters. "
                    'Put quotes round the whole cell and double those inside it ("").'
                ) from error
            if not rows:
                return
            yield Chunk(unguard(rows), range(first, first + len(rows)), share_read(file, path))
            first += len(rows)
