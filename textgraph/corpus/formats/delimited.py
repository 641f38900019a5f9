"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.decoding import encoding_of, open_text, share_read
from textgraph.corpus.formats.grid import Chunk, Grid
from textgraph.corpus.header import SEARCH_ROWS, count_known, find_header

SEPARATORS = ",\t;|，"
NO_SEPARATOR = "\uffff"  # not a character: in a one-column file, commas are part of the text
SAMPLE_CHARS = 2**16
_MARKUP = re.compile(r"\s*(?:(```)|<(?:!doctype|html|table|\?xml|meta|head))", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False  # a space follows each separator
    quoted: bool = True


def delimited_grid(path: Path, known: frozenset[str], encoding: str | None) -> Grid:
    encoding = encoding_of(path, encoding)
    with open_text(path, encoding) as file:
        sample = file.read(SAMPLE_CHARS)
    if markup := _MARKUP.match(sample):
        raise TextGraphError(
            f"{path} starts with a Markdown code fence. Remove the ``` lines."
            if markup[1]
            else f"{path} is a web page or XML, not a table. Open it in Excel and save it as .xlsx."
        )
    return Grid(str(path), partial(_chunks, path, encoding, find_dialect(sample, known)), encoding=encoding)


def find_dialect(sample: str, known: frozenset[str]) -> Dialect:
    """The separator that reveals the most column names, and failing that the most even rows."""

    def evidence(separator: str) -> tuple[int, bool, int]:
        header, rows = split_sample(sample, separator, known)
        return count_known(header, known), len(header) > 1, sum(len(row) == len(header) for row in rows)

    separator = max(SEPARATORS, key=evidence)
    header, _ = split_sample(sample, separator, known)
    if len(header) < 2:
        separator = NO_SEPARATOR
    padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    # Programs that write tabs, and people who type a text a line, often leave quotation marks as they are.
    return Dialect(separator, padded, quoted=separator not in ("\t", NO_SEPARATOR) or _quotes_pair(sample, separator))


def split_sample(sample: str, separator: str, known: frozenset[str]) -> tuple[list[str], list[list[str]]]:
    """The header and the first rows under it."""
    rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), SEARCH_ROWS))
    position = find_header(rows, known)
    return ([], []) if position is None else (rows[position], [row for row in rows[position + 1 :] if row])


def _quotes_pair(sample: str, separator: str) -> bool:
    """False if a quoted phrase opens a cell and more words follow it, which no CSV writer produces."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, strict=True)
    last_whole_line = 0
    try:
        for _ in reader:
            last_whole_line = reader.line_num
    except csv.Error as error:
        return "expected after" not in str(error) or reader.line_num > last_whole_line + 1
    return True


def _chunks(path: Path, encoding: str, dialect: Dialect, size: int) -> Generator[Chunk, None, None]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARS))
    with open_text(path, encoding) as file:
        reader = csv.reader(
            file,
            delimiter=dialect.separator,
            skipinitialspace=dialect.padded,
            quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
            strict=True,  # or an unclosed quote swallows the rows after it
        )
        first = 1
        while True:
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, size))
            except csv.Error as error:
                raise TextGraphError(f"{path}, row {first + len(rows)}: {_explain(error)}") from error
            if not rows:
                return
            yield Chunk(rows, range(first, first + len(rows)), share_read(file, path))
            first += len(rows)


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is over the limit of {limits.MAX_TEXT_CHARS:,} characters. Split it, or close its quote."
    return (
        'a cell opens with a quote (") that is not closed at the end of the cell. '
        'Put quotes round the whole cell and double those inside it ("").'
    )
