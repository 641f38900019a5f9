"""Python's lists, arrays and Series, checked and turned into what the pipeline reads."""

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any, TypedDict

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import SEVERAL, Labels, LabelSpace
from textgraph.core.run import Progress, Run
from textgraph.corpus import Columns, Corpus, limits
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.link_columns import choose_links, link_values

INDICATOR = "indicator"
_COLLECTIONS = list, tuple, set, frozenset, np.ndarray


class ColumnOptions(TypedDict, total=False):
    """The command line's options of the same names."""

    text_column: str | Sequence[str] | None
    label_column: str | Sequence[str] | None
    link_column: str | Sequence[str] | None  # for `build`; a model remembers them
    id_column: str | None
    date_column: str | None
    vote_column: str | Sequence[str] | None
    header_rows: int | None
    sheet: str | None
    encoding: str | None


def as_columns(options: ColumnOptions) -> Columns:
    for name in options.keys() - ColumnOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    lists = map(options.get, ("text_column", "label_column", "link_column", "vote_column"))
    text, label, links, votes = (_as_names(names) for names in lists)
    return Columns(
        text,
        label,
        options.get("id_column"),
        options.get("sheet"),
        options.get("encoding"),
        links,
        date=options.get("date_column"),
        votes=votes,
        header_rows=options.get("header_rows"),
    )


def _as_names(names: Any) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def as_run(seed: int, device: str, progress: Progress) -> Run:
    """A GPU that isn't there is refused, even for a model that would not have used it."""
    if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**31):
        raise TextGraphError(f"seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}.")
    if device not in ("auto", "cpu"):
        from textgraph.core.devices import choose_device

        choose_device(device)
    return Run(int(seed), str(device), progress=progress)


def as_list(values: Any, name: str, length: int | None = None) -> list[Any]:
    """One value for each row, in order."""
    if isinstance(values, str | bytes):
        raise TextGraphError(f"{name} must be a list, not one string. For a single value, put it in a list.")
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set) or getattr(values, "ndim", 1) != 1:
        shape = f" of shape {values.shape}" if hasattr(values, "shape") else ""
        raise TextGraphError(f"{name} must be a list, a 1-D array or a Series, not a {type(values).__name__}{shape}.")
    rows = list(values)
    if length is not None and len(rows) != length:
        raise TextGraphError(f"There are {length:,} texts, but {name} has {len(rows):,} entries. Give one for each.")
    return rows


def as_texts(values: Any) -> list[str]:
    """A missing value is an empty text, like a blank cell."""
    texts = as_list(values, "X")
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            if not _is_missing(text):
                raise TextGraphError(f"X must hold strings, but row {row} is of type {type(text).__name__}.")
            texts[row] = ""
        elif len(text) > limits.MAX_TEXT_CHARS:
            limits.check_size(f"Row {row}", len(text), limits.MAX_TEXT_CHARS, "characters")
    return list(map(str, texts))


def as_labels(values: Any, length: int, classes: Sequence[str] = ()) -> tuple[list[Labels], str]:
    """Each row's labels, and the form that they came in, such as "int", "list[str]" or "indicator".

    A row is a cell as a table would have it, or a list of labels. The classes of a 0/1 matrix are its columns'
    names, or else `classes`, or else numbers.
    """
    if getattr(values, "ndim", 1) == 2 and values.shape[1] == 1:  # as from frame[["label"]]
        values = (values.toarray() if hasattr(values, "toarray") else np.asarray(values, object))[:, 0]
    if getattr(values, "ndim", 1) == 2:
        matrix = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
        if not np.isin(matrix, (0, 1)).all():
            raise TextGraphError("A 2-D y must hold only 0 and 1, with a column for each class.")
        names = list(map(as_string, getattr(values, "columns", classes or range(matrix.shape[1]))))
        if len(names) != matrix.shape[1]:
            raise TextGraphError(f"y has {matrix.shape[1]:,} columns, but there are {len(names):,} classes.")
        return LabelSpace(names).decode(np.array(as_list(list(matrix), "y", length), bool)), INDICATOR
    rows = as_list(values, "y", length)
    lists = [list(row) if isinstance(row, _COLLECTIONS) else [row] for row in rows]
    for number, row in enumerate(lists):
        for value in row:
            if not (isinstance(value, str | Real | np.bool_) or _is_missing(value)):
                raise TextGraphError(
                    f"A label must be a string, a number or None, but row {number} has a {type(value).__name__}."
                )
    labels = [
        tuple(label for value in row if not _is_missing(value) for label in parse_labels(as_string(value)))
        for row in lists
    ]
    kind = _label_type([value for row in lists for value in row]).__name__
    return labels, f"list[{kind}]" if any(isinstance(row, _COLLECTIONS) for row in rows) else kind


def _label_type(values: list[Any]) -> type:
    """The plainest type that holds every label."""
    given = [value for value in values if not _is_missing(value) and value != ""]
    for kind, members in (bool, (bool, np.bool_)), (int, (Integral,)), (float, (Real,)):
        if all(isinstance(value, members) for value in given):
            return kind
    return str


def as_string(value: Any) -> str:
    """A label or an id as text. pandas turns whole numbers into floats when one is missing."""
    return str(int(value)) if isinstance(value, float | np.floating) and float(value).is_integer() else str(value)


def as_cells(values: Any, length: int) -> dict[str, list[str]]:
    """Link columns, from a DataFrame or a dict of lists. A cell may itself be a list of values."""
    if values is None:
        return {}
    if not (isinstance(values, Mapping) or hasattr(values, "columns")):
        raise TextGraphError('values must be a DataFrame or a dict of columns, such as {"author": ["Li; Wu", "Li"]}.')
    columns = {str(name): as_list(cells, f"values[{name!r}]", length) for name, cells in values.items()}
    return {name: list(map(_as_cell, cells)) for name, cells in columns.items()}


def _as_cell(value: Any) -> str:
    parts = value if isinstance(value, _COLLECTIONS) else [value]
    return SEVERAL.join(as_string(part) for part in parts if not _is_missing(part))


def as_corpus(texts: list[str], labels: list[Labels], ids: Any, links: Any, values: Any = None) -> Corpus:
    """Without `ids`, a row's id is its position. `links` holds pairs of ids, and `values` link columns."""
    if not any(text.strip() for text in texts):
        raise TextGraphError("X holds no texts. Give a list of strings.")
    names = list(map(as_string, range(len(texts)) if ids is None else as_list(ids, "ids", len(texts))))
    positions: dict[str, int] = {}
    for row, name in enumerate(names):
        if positions.setdefault(name, row) != row:
            raise TextGraphError(f"Rows {positions[name]} and {row} both have the id {name!r}. Give each its own.")
    cells = as_cells(values, len(texts))
    columns, pairs = choose_links(Columns(), list(cells), cells), _link_positions(links, positions)
    shared = link_values(columns, cells, len(texts))
    return Corpus(names, texts, labels, pairs, [], [], [], columns, [], cells, link_values=shared)


def _link_positions(links: Any, positions: dict[str, int]) -> np.ndarray:
    pairs = np.array([] if links is None else list(links) if isinstance(links, Set | zip) else links, object)
    if pairs.size and pairs.shape[1:] != (2,):
        raise TextGraphError("links must be pairs of ids, such as [('a', 'b'), ('a', 'c')].")
    try:
        return np.array([positions[as_string(end)] for end in pairs.ravel()], np.int64).reshape(-1, 2)
    except KeyError as error:
        raise TextGraphError(f"A link names {error.args[0]!r}, but no row has that id.") from None


def _is_missing(value: Any) -> bool:
    """None, NaN or pandas's NA."""
    return value is None or (isinstance(value, Real) and value != value) or type(value).__name__ == "NAType"
