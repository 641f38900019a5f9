"""Where a command's rows go: to a file, to standard output, or into a DataFrame."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textgraph.corpus import open_writer
from textgraph.corpus.writers.base import distinct_names

if TYPE_CHECKING:
    from pandas import DataFrame

STANDARD_OUTPUT = "-"
Place = str | PathLike[str]
Part = tuple[list[list[str]], list[Any]]  # some of the user's rows, and a sequence for each added column


def write_table(
    output: Place, header: list[str], added: list[str], parts: Iterable[Part], keep: Sequence[Path]
) -> None:
    """The output is checked before the first part is asked for, and replaces nothing in `keep`."""
    with open_writer(None if str(output) == STANDARD_OUTPUT else Path(output), header, added, keep) as writer:
        for cells, columns in parts:
            writer.write(cells, columns)


def as_frame(header: list[str], added: list[str], parts: Iterable[Part], source: object = None) -> "DataFrame":
    """Where the rows came from a DataFrame, its index and its columns' types are kept."""
    import pandas as pd

    cells, columns = list[list[str]](), {name: list[Any]() for name in distinct_names(added, taken=header)}
    for rows, values in parts:
        cells += rows
        for column, some in zip(columns.values(), values, strict=True):
            column.extend(some)
    return (source if isinstance(source, pd.DataFrame) else pd.DataFrame(cells, columns=header)).assign(**columns)
