"""A pandas DataFrame, read through its own methods so that pandas is never imported here."""

from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING

from textgraph.corpus.formats.grid import Chunk, Grid, cell_text

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_grid(frame: "DataFrame") -> Grid:
    return Grid("the DataFrame", partial(_chunks, frame), list(map(cell_text, frame.columns)), keeps_blanks=True)


def _chunks(frame: "DataFrame", size: int) -> Generator[Chunk]:
    for start in range(0, len(frame), size):
        part = frame.iloc[start : start + size].astype(object)
        rows = [list(map(cell_text, row)) for row in part.where(part.notna(), None).to_numpy().tolist()]
        yield Chunk(rows, range(start + 1, start + 1 + len(rows)), (start + len(rows)) / len(frame))
