"""What every table format is read into: rows of strings, with no meaning yet."""

import datetime
import json
import math
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice


@dataclass
class Chunk:
    rows: list[list[str]]
    numbers: Sequence[int]  # as a spreadsheet would number these rows
    progress: float


@dataclass
class Grid:
    name: str  # for messages
    chunks: Callable[[int], Generator[Chunk]]  # reads from the top, so many rows at a time
    header: list[str] | None = None  # where the format keeps it apart from the rows
    sheet: str | None = None
    hidden: bool = False
    encoding: str | None = None
    keeps_blanks: bool = False  # every row comes back, so that results line up with the caller's


def in_chunks(
    numbered: Iterable[tuple[int, list[str]]], size: int, progress: Callable[[int], float]
) -> Generator[Chunk]:
    """`progress` is given the last row's number."""
    numbered = iter(numbered)
    while part := list(islice(numbered, size)):
        yield Chunk([row for _, row in part], [number for number, _ in part], progress(part[-1][0]))


def listed_grid(name: str, rows: list[list[str]], header: list[str] | None = None, sheet: str | None = None) -> Grid:
    return Grid(name, lambda size: in_chunks(enumerate(rows, 1), size, lambda done: done / len(rows)), header, sheet)


def cell_text(value: object) -> str:
    """A typed value as a person would write it: 1 and not 1.0, a date without midnight, a list as a|b."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if hasattr(value, "tolist"):  # from NumPy
        return cell_text(value.tolist())
    if isinstance(value, tuple):
        value = list(value)
    if isinstance(value, float):
        return "" if math.isnan(value) else format(Decimal(repr(value)), "f").removesuffix(".0")
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list) and not any(isinstance(item, list | dict | tuple) for item in value):
        return "|".join(map(cell_text, value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
