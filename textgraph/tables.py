"""Where a command's rows go: to a file, to standard output, or into a DataFrame."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textgraph.corpus import Form, excerpt, open_writer
from textgraph.corpus.columns.outputs import CORRECTED
from textgraph.corpus.writing.base import Part, distinct_names

if TYPE_CHECKING:
    from pandas import DataFrame

    from textgraph.pipeline.build import Build

STANDARD_OUTPUT = "-"
Place = str | PathLike[str]


def write_table(
    output: Place,
    header: list[str],
    added: list[str],
    parts: Iterable[Part],
    keep: Sequence[Path],
    form: Form | None = None,
) -> None:
    """The output is checked before the first part is asked for, and replaces nothing in `keep`."""
    path = None if str(output) == STANDARD_OUTPUT else Path(output)
    with open_writer(path, header, added, keep, form) as writer:
        for cells, columns in parts:
            writer.write(cells, columns)


def corpus_header(build: "Build", added: list[str], with_others: bool) -> list[str]:
    """`with_others` brings the user's other columns, renamed where one of ours has the name."""
    ours = ["id", "text", "label"]
    return ours + distinct_names(list(build.other_columns) if with_others else [], taken=[*ours, *added, CORRECTED])


def corpus_cells(build: "Build", rows: Sequence[int], with_others: bool) -> list[list[str]]:
    others = build.other_columns.values() if with_others else ()
    return [
        [build.ids[row], excerpt(build.texts[row]), label, *(column[row] for column in others)]
        for row, label in zip(rows, build.labels.take(rows).cells(), strict=True)
    ]


def as_frame(header: list[str], added: list[str], parts: Iterable[Part], source: object = None) -> "DataFrame":
    """Where the rows came from a DataFrame, its index and its columns' types are kept."""
    import pandas as pd

    cells, columns = list[list[str]](), {name: list[Any]() for name in distinct_names(added, taken=header)}
    for rows, values in parts:
        cells += rows
        for column, some in zip(columns.values(), values, strict=True):
            column.extend(some)
    return (source if isinstance(source, pd.DataFrame) else pd.DataFrame(cells, columns=header)).assign(**columns)
