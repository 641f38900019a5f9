"""Finding the header: under titles and export details, in two rows, or missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high, mode

from textgraph.core.identifiers import holds_identifier
from textgraph.corpus import column_names
from textgraph.corpus.formats.column_profile import (
    MAX_NAME_WIDTH,
    MIN_TEXT_WIDTH,
    is_date,
    is_number,
    is_sentence,
    profiles_of,
    width,
)

SEARCH_ROWS = 30
MOST_HEADER_ROWS = 3
MAX_NOVELTY = 0.02  # in a column of classes this settled, a value that never recurs is its name
MADE_UP_NAME = "column"  # and its place, from 1

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    start: int  # its rows, as a slice; empty if the names are made up
    stop: int
    is_plain: bool = False  # one first row, whose names are familiar or are clearly unlike the cells under them


def find_header(rows: Sequence[Row], known: frozenset[str], stop: int | None = None) -> Header | None:
    """The header of a table that starts with these rows, or None if they are all blank.

    `stop` is the number of rows above the texts, where the user has given it.
    """
    filled = list(map(count_filled, rows))
    if not any(filled):
        return None
    if stop is not None and not any(filled[:stop]):
        return _made_up(rows, stop)
    position = named_row(rows[:stop], known)
    if stop is not None:
        position = filled.index(max(filled[:stop])) if position is None else position
    elif position is None or (
        not count_known(rows[position], known - column_names.VAGUE) and sum(_votes(rows, position)) > 0
    ):
        usual = median_high(filter(None, filled))
        first = next(position for position, count in enumerate(filled) if 2 * count > usual)
        position = _unnamed_row(rows, first, usual)
        if position is None:
            # What stands above is a title only if a gap or a # sets it apart: it may be a text with no label.
            return _made_up(
                rows, first if first and (not filled[first - 1] or rows[first - 1][0].startswith("# ")) else 0
            )
    if position and _goes_on(rows, position - 1, known):
        position -= 1
    if stop is None:
        stop = position + 1
        while stop < position + MOST_HEADER_ROWS and _goes_on(rows, stop - 1, known):
            stop += 1
    names = list(rows[position])
    if position and filled[position - 1] > 1 and len(rows[position - 1]) == len(names):  # cells merged downwards
        names = [name if name.strip() else above for name, above in zip(names, rows[position - 1], strict=True)]
    for lower in rows[position + 1 : stop]:
        names = _divided(names, lower)
    return Header(names, position, stop, stop == 1 and (count_known(names, known) > 0 or sum(_votes(rows, 0)) < -1))


def _made_up(rows: Sequence[Row], start: int) -> Header:
    columns = mode([len(row) for row in rows[start:] if len(row) > 1] or [1])
    return Header([f"{MADE_UP_NAME}{number + 1}" for number in range(columns)], start, start)


def named_row(rows: Sequence[Row], known: frozenset[str]) -> int | None:
    """The position of the row with the most known column names."""
    rows = rows[:SEARCH_ROWS]
    scores = [(count_known(row, known - column_names.VAGUE), count_known(row, known)) for row in rows] or [(0, 0)]
    best = scores.index(max(scores))
    clear_hits, hits = scores[best]
    if not hits or (clear_hits and hits > 1):
        return best if hits else None
    # A lone known name may be a value, such as the label "content", unless the rows above look like a title.
    *above, own = map(count_filled, rows[: best + 1])
    return best if not above or not above[-1] or max(above) < max(2, own) else None


def count_known(row: Row, known: frozenset[str]) -> int:
    return len(known.intersection(map(column_names.fold, row)))


def count_filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _unnamed_row(rows: Sequence[Row], first: int, usual: int) -> int | None:
    """A header of unfamiliar names, in the first full row or under a few rows of details."""
    for position in range(first + 1, min(len(rows), first + 6)):
        if max(map(width, [*rows[position], *rows[position - 1], ""])) > MAX_NAME_WIDTH:
            break
        if count_filled(rows[position]) >= usual and sum(_votes(rows, position)) < 0:
            return position
    row = list(rows[first])
    if row == list(map(str, range(len(row)))) and not all(p.holds_numbers for p in profiles_of(rows, len(row))):
        return first  # as pandas numbers its columns
    if any(map(is_sentence, row)) or any(map(holds_identifier, row)):
        return None
    if likeness := sum(_votes(rows, first)):
        return first if likeness < 0 else None
    widest, cell = max(zip((p.width for p in profiles_of(rows[first + 1 :], len(row))), row, strict=True))
    return first if width(cell) <= min(MAX_NAME_WIDTH, max(widest / 2, MIN_TEXT_WIDTH - 1)) else None


def _votes(rows: Sequence[Row], position: int) -> list[int]:
    """1 for each of a row's cells that is like those under it, and -1 for each that is more like their name."""
    row = rows[position]
    below = [other for other in rows[position + 1 :] if other != row and count_filled(other)]
    votes = [-1] * bool(column_names.BODY.find(row) and count_known(row, column_names.VAGUE) == 0)
    for cell, profile in zip(map(str.strip, row), profiles_of(below, len(row)), strict=True):
        if cell and profile.holds_numbers:
            votes.append(1 if is_number(cell) else -1)
        elif cell and profile.holds_dates:
            votes.append(1 if is_date(cell) else -1)
        elif cell in profile.counts:
            votes.append(1)
        elif cell and profile.holds_classes and profile.novelty < MAX_NOVELTY and len(profile.counts) > 1:
            votes.append(-1)
    return votes


def _goes_on(rows: Sequence[Row], top: int, known: frozenset[str]) -> bool:
    """Whether the next row is header too: it divides some columns, translates them, or describes them."""
    if len(rows) < top + 3 or len(rows[top]) != len(rows[top + 1]) or not count_filled(rows[top + 1]):
        return False
    upper, lower = rows[top], rows[top + 1]
    profiles = profiles_of(rows[top + MOST_HEADER_ROWS :][:SEARCH_ROWS] or rows[top + 2 :], len(upper))
    text = max(range(len(upper)), key=lambda position: profiles[position].width)
    if not upper[text].strip() or count_filled(upper) < 2:
        return False
    # A survey's export describes its columns under their names, so words stand above its start and end dates.
    if (
        sum(
            p.holds_dates and len(cell) > len("null") and not is_date(cell)
            for p, cell in zip(profiles, lower, strict=True)
        )
        > 1
    ):
        return 1 not in _votes(rows, top + 1)
    translated = min(count_known(row, known - column_names.VAGUE) for row in (upper, lower)) > 1
    divided = any(below.strip() and not above.strip() for above, below in zip(upper, lower, strict=True))
    spanned = lower[text].strip() in ("", upper[text].strip())
    return (translated or spanned) and sum(_votes(rows, top + 1)) <= (0 if translated or divided else -1)


def _divided(upper: Row, lower: Row) -> list[str]:
    """A name that spans several columns gives way to the names under it."""
    return [
        below if below.strip() and not (above.strip() and after.strip() and above != after) else above
        for above, after, below in zip(upper, [*upper[1:], "end"], [*lower, *[""] * len(upper)], strict=False)
    ]
