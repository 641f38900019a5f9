"""One reader for each file format. A table format gives grids; a document format gives text."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.decoding import encoding_of, read_top
from textgraph.corpus.formats.delimited import delimited_grid
from textgraph.corpus.formats.fasttext import fasttext_grid
from textgraph.corpus.formats.file_checks import check_file, parsing, reading
from textgraph.corpus.formats.frame import frame_grid
from textgraph.corpus.formats.grid import Grid
from textgraph.corpus.formats.json_records import json_grid
from textgraph.corpus.formats.markup import markup_grids
from textgraph.corpus.formats.parquet import parquet_grid
from textgraph.corpus.formats.workbook import OLE_MAGIC, ZIP_MAGIC, workbook_grids

if TYPE_CHECKING:
    from pandas import DataFrame

type Source = "Path | DataFrame"

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", *JSON_SUFFIXES, ".parquet")
JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
FASTTEXT = re.compile(r"\s*+(?:[^\r\n]*\s)?__label__\S")
_MARKUP = re.compile(r"\s*<(?:!doctype|!--|html|table|\?xml|meta|head|body|style|div|workbook)", re.IGNORECASE)


def open_grids(
    source: Source, known: frozenset[str], encoding: str | None = None, top_only: bool = False
) -> list[Grid]:
    """The one grid, or a workbook's sheets. `known` names help to tell the separator.

    Contents tell the format, since websites call anything .xls and people rename workbooks to .csv.
    """
    if not isinstance(source, Path):
        return [frame_grid(source)]
    check_file(source, limits.MAX_TABLE_BYTES)
    with reading(source), source.open("rb") as file:
        magic = file.read(4)
    if source.suffix.lower() == ".parquet":
        return [parquet_grid(source)]
    if magic in (ZIP_MAGIC, OLE_MAGIC):
        return workbook_grids(source)
    encoding = encoding_of(source, encoding)
    return [replace(grid, encoding=encoding) for grid in _text_grids(source, known, encoding, top_only)]


def _text_grids(path: Path, known: frozenset[str], encoding: str, top_only: bool) -> list[Grid]:
    top = read_top(path, encoding)
    if top.lstrip().startswith("```"):
        raise TextGraphError(f"{path} starts with a Markdown code fence. Remove the ``` lines.")
    if JSON.match(top) or (path.suffix.lower() in JSON_SUFFIXES and top.strip()):
        with parsing(path, "JSON"):
            return [json_grid(path, encoding, top, top_only)]
    if _MARKUP.match(top):
        return markup_grids(path, encoding)
    if FASTTEXT.match(top):
        return [fasttext_grid(path, encoding)]
    return [delimited_grid(path, encoding, top, known, top_only)]
