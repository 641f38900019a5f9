"""The confusion matrix of the held-out rows, with some of each cell's texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from textgraph.pipeline.build import Build
from textgraph.pipeline.held_out import HeldOut
from textgraph.report.quotes import Quote, quote

NONE, OTHERS = -1, -2  # stand in for a class
MOST_CLASSES = 100
_MOST_IN_A_CELL, _MOST_QUOTES = 100, 4_000


@dataclass
class Cell:
    given: int
    predicted: int
    count: int
    quotes: list[int]  # positions in `Confusion.quotes`, the most confident first


@dataclass
class Confusion:
    axis: list[int]  # the classes down the side, and along the top
    cells: list[Cell]  # those that are not empty
    quotes: list[Quote]


def confusion_matrix(build: Build, held_out: HeldOut) -> Confusion:
    truth, decisions = held_out.truth, held_out.decisions
    shown = np.argsort(-truth.sum(0), kind="stable")[:MOST_CLASSES].tolist()
    places = {label: label for label in [*shown, NONE]}
    members: dict[tuple[int, int], list[int]] = defaultdict(list)
    for row in np.argsort(-decisions.confidence, kind="stable").tolist():
        pairs = label_pairs(truth[row], decisions.chosen[row])
        for cell in {(places.get(given, OTHERS), places.get(predicted, OTHERS)) for given, predicted in pairs}:
            members[cell].append(row)
    room = _room_in_a_cell(np.array([len(rows) for rows in members.values()]))
    quoted: dict[int, int] = {}
    cells = [
        Cell(*cell, len(rows), [quoted.setdefault(row, len(quoted)) for row in rows[:room]])
        for cell, rows in sorted(members.items())
    ]
    return Confusion(
        shown + [extra for extra in (OTHERS, NONE) if any(extra in cell for cell in members)],
        cells,
        [
            quote(build, held_out.rows[row], truth[row], decisions.chosen[row], decisions.confidence[row])
            for row in quoted
        ],
    )


def label_pairs(given: np.ndarray, predicted: np.ndarray) -> Iterator[tuple[int, int]]:
    """A label that was found pairs with itself. Each one missed pairs with each one wrongly added, or with NONE."""
    found, missed, added = (
        np.flatnonzero(labels).tolist() for labels in (given & predicted, given & ~predicted, predicted & ~given)
    )
    yield from zip(found, found, strict=True)
    if missed or added:
        yield from product(missed or [NONE], added or [NONE])


def _room_in_a_cell(counts: np.ndarray) -> int:
    """Every cell opens onto at least one text, however many cells there are."""
    fitting = (room for room in range(_MOST_IN_A_CELL, 1, -1) if np.minimum(counts, room).sum() <= _MOST_QUOTES)
    return next(fitting, 1)
