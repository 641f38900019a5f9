"""Parquet."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

from textgraph.corpus import limits
from textgraph.corpus.formats.file_checks import parsing
from textgraph.corpus.formats.grid import Chunk, Grid, cell_text, in_chunks


def parquet_grid(path: Path) -> Grid:
    with parsing(path, "Parquet"), _open(path) as file:
        sizes = [file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups)]
        header = file.schema_arrow.names
    limits.check_size(path, sum(sizes), limits.MAX_TABLE_BYTES, "bytes when unpacked")
    limits.check_size(path, max(sizes, default=0), limits.MAX_ROW_GROUP_BYTES, "unpacked bytes in one row group")
    return Grid(str(path), partial(_chunks, path), header)


def _open(path: Path) -> Any:
    from pyarrow.parquet import ParquetFile

    # Unbuffered or pre-buffered, pyarrow holds whole row groups in memory.
    return ParquetFile(path, buffer_size=limits.MEGABYTE, pre_buffer=False)


def _chunks(path: Path, size: int) -> Generator[Chunk]:
    with parsing(path, "Parquet"), _open(path) as file:
        batches = file.iter_batches(size, use_threads=False)
        rows = (row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True))
        cells = (list(map(cell_text, row)) for row in rows)
        yield from in_chunks(enumerate(cells, 1), size, lambda done: done / file.metadata.num_rows)
