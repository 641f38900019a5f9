"""What the writers share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from textgraph.corpus.columns.outputs import CORRECTED

Column = Sequence[str | float]
Part = tuple[list[list[str]], list[Any]]  # some of the user's rows, and a sequence for each added column


@dataclass(frozen=True)
class Form:
    """What makes a workbook a sheet to fill in. Other formats ignore it."""

    choices: Sequence[str]  # for the drop-down
    watched: tuple[str, ...] = ()  # columns that someone may overtype by mistake
    column: str = CORRECTED  # the one to fill in; this one is added


class Writer(Protocol):
    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        """Write the user's rows, and beside them one sequence for each added column."""


def distinct_names(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Number the names that are already in use: predicted_2."""
    used = {name.strip().casefold() for name in taken}
    result = []
    for name in names:
        candidate, copy = name, 1
        while candidate.strip().casefold() in used:
            copy += 1
            candidate = f"{name}_{copy}"
        used.add(candidate.strip().casefold())
        result.append(candidate)
    return result


def plain_values(column: Column) -> list[str | float]:
    """Strings, and Python numbers to four decimals. NaN is blank."""
    return [value if isinstance(value, str | int) else _rounded(float(value)) for value in _as_list(column)]


def as_strings(column: Column) -> list[str]:
    return [
        value if isinstance(value, str) else str(value) if isinstance(value, int) else _decimals(value)
        for value in _as_list(column)
    ]


def _as_list(column: Column) -> Column:
    return column.tolist() if hasattr(column, "tolist") else column  # NumPy scalars are slow one by one


def _decimals(number: float) -> str:
    return "" if math.isnan(number) else f"{number:.4f}"


def _rounded(number: float) -> str | float:
    return round(number, 4) if math.isfinite(number) else ""
