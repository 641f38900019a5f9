"""Python's lists, arrays and Series, checked and turned into what the pipeline reads."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, Corpus, limits
from textgraph.corpus.labels import parse_labels, usual_spellings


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


def as_labels(values: list[Any]) -> list[tuple[str, ...]]:
    """Each row's labels, as they would be read from a table's cell."""
    for row, value in enumerate(values):
        if not (isinstance(value, str | Real | np.bool_) or _is_missing(value)):
            raise TextGraphError(
                f"A label must be a string, a number or None, but row {row} is of type {type(value).__name__}. "
                'Write several labels as "a|b".'
            )
    return [() if _is_missing(value) else parse_labels(spelt(value)) for value in values]


def label_type(values: list[Any]) -> type:
    """The plainest type that holds every label."""
    given = [value for value in values if not _is_missing(value) and value != ""]
    for kind, members in (bool, (bool, np.bool_)), (int, (Integral,)), (float, (Real,)):
        if all(isinstance(value, members) for value in given):
            return kind
    return str


def spelt(value: Any) -> str:
    """A label or an id as text. pandas turns whole numbers into floats when one is missing."""
    return str(int(value)) if isinstance(value, float | np.floating) and float(value).is_integer() else str(value)


def as_corpus(texts: list[str], labels: list[tuple[str, ...]], ids: Any, links: Any) -> Corpus:
    """Without `ids`, a row's id is its position. `links` holds pairs of ids."""
    if not any(text.strip() for text in texts):
        raise TextGraphError("X holds no texts. Give a list of strings.")
    names = list(map(spelt, range(len(texts)) if ids is None else as_list(ids, "ids", len(texts))))
    positions: dict[str, int] = {}
    for row, name in enumerate(names):
        if positions.setdefault(name, row) != row:
            raise TextGraphError(f"Rows {positions[name]} and {row} both have the id {name!r}. Give each its own.")
    usual = usual_spellings(label for row in labels for label in row)
    labels = [tuple(dict.fromkeys(usual[label] for label in row)) for row in labels]
    return Corpus(names, texts, labels, _link_positions(links, positions), [], [], [], Columns(), [])


def _link_positions(links: Any, positions: dict[str, int]) -> np.ndarray:
    pairs = np.array([] if links is None else list(links) if isinstance(links, Set | zip) else links, object)
    if pairs.size and pairs.shape[1:] != (2,):
        raise TextGraphError("links must be pairs of ids, such as [('a', 'b'), ('a', 'c')].")
    try:
        return np.array([positions[spelt(end)] for end in pairs.ravel()], np.int64).reshape(-1, 2)
    except KeyError as error:
        raise TextGraphError(f"A link names {error.args[0]!r}, but no row has that id.") from None


def _is_missing(value: Any) -> bool:
    """None, NaN or pandas's NA."""
    return value is None or (isinstance(value, Real) and value != value) or type(value).__name__ == "NAType"
