"""Reading the sheets of `textgraph check`: which rows were drawn, and how far the person got."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from textgraph.core.checks import MISSING, Checks
from textgraph.core.errors import TextGraphError
from textgraph.corpus.columns.outputs import CHECK_DRAW, ROW_KEY
from textgraph.corpus.joining.row_finder import RowFinder
from textgraph.corpus.joining.row_index import RowIndex
from textgraph.corpus.joining.tables import LoadedTable

_DRAW = re.compile(r"r([0-9]{1,6})n([0-9]{1,4})", re.IGNORECASE).fullmatch


class _Line(NamedTuple):
    row: int | None
    is_answered: bool


def draw_name(check_round: int, number: int) -> str:
    """A line's place in the draw, which outlasts sorting. The letters keep Excel from making it a date."""
    return f"r{check_round}n{number:04}"


def read_checks(tables: list[LoadedTable], answered_elsewhere: set[str], index: RowIndex) -> Checks:
    """`answered_elsewhere` has the keys of the rows whose answers are in corrections.csv, where the app saves them."""
    rounds: dict[int, dict[int, list[_Line]]] = defaultdict(lambda: defaultdict(list))
    finder = RowFinder(index)
    for table in (table for table in tables if table.roles.output.is_check):
        output, seen = table.roles.output, set[str]()
        for at, (draw, key) in enumerate(zip(table.cells_under(CHECK_DRAW), table.cells_under(ROW_KEY), strict=True)):
            if not draw:  # a line that someone added was not drawn
                continue
            if not (parts := _DRAW(draw)):
                raise TextGraphError(f"{table.place(at)}: {draw[:60]!r} under {CHECK_DRAW} was changed. Put it back.")
            same = finder.find(table.ids[at], table.texts[at], key)
            is_typed = bool(output.typed_label(table.cells[at]) or output.correction(table.cells[at]))
            # Copies of a text may share a key. An answer to the first does not show that the person got to the others.
            line = _Line(same and index.rows(same)[0], is_typed or (key in answered_elsewhere and key not in seen))
            rounds[int(parts[1])][int(parts[2])].append(line)
            seen.add(key)
    found = [(check_round, *line) for check_round in sorted(rounds) for line in _in_order(rounds[check_round])]
    numbers, rows, reached = np.array(found, np.int64).reshape(-1, 3).T
    return Checks(rows, numbers, reached.astype(bool))


def _in_order(lines: dict[int, list[_Line]]) -> list[tuple[int, bool]]:
    """Each line's row, and whether the person reached it. A sheet that is here twice counts once."""
    last = max((number for number, some in lines.items() if any(line.is_answered for line in some)), default=0)
    ordered = []
    for number in range(1, max(lines) + 1):
        some = lines.get(number, [])
        rows = dict.fromkeys(line.row for line in some if line.row is not None)
        ordered += [(row, number <= last) for row in rows]
        if not rows and number <= last and not any(line.is_answered for line in some):
            ordered.append((MISSING, True))
    return ordered
