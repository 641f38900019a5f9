"""One reader for each file format. A table format gives grids; a document format gives text."""

from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.files import check_file, reading
from textgraph.corpus.formats.delimited import delimited_grid
from textgraph.corpus.formats.grid import Grid
from textgraph.corpus.formats.jsonl import jsonl_grid
from textgraph.corpus.formats.parquet import parquet_grid
from textgraph.corpus.formats.workbook import OLE_MAGIC, ZIP_MAGIC, workbook_grids

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".jsonl", ".ndjson", ".parquet")


def open_grids(path: Path, known: frozenset[str], encoding: str | None) -> list[Grid]:
    """The file's one grid, or a workbook's sheets. `known` names help to tell the separator."""
    check_file(path, limits.MAX_TABLE_BYTES)
    suffix = path.suffix.lower()
    if suffix not in (*TABLE_SUFFIXES, ".txt"):
        raise TextGraphError(f"{path} is not a kind of table that can be read. Save it as {', '.join(TABLE_SUFFIXES)}.")
    if suffix == ".parquet":
        return [parquet_grid(path)]
    if suffix in (".jsonl", ".ndjson"):
        return [jsonl_grid(path, encoding)]
    # Websites call tab-separated text .xls, and people rename workbooks to .csv.
    with reading(path), path.open("rb") as file:
        is_workbook = file.read(4) in (ZIP_MAGIC, OLE_MAGIC)
    return workbook_grids(path) if is_workbook else [delimited_grid(path, known, encoding)]
