"""Finding the header row under titles and export details."""

from collections.abc import Sequence

from textgraph.corpus.names import VAGUE_NAMES, fold

SEARCH_ROWS = 30


def find_header(rows: Sequence[Sequence[str]], known: frozenset[str]) -> int | None:
    """The position of the header among a table's first rows, or None if they are all blank."""
    rows = rows[:SEARCH_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        return None
    clear_names = known - VAGUE_NAMES
    scores = [(count_known(row, clear_names), count_known(row, known)) for row in rows]
    best = scores.index(max(scores))
    clear_hits, hits = scores[best]
    # A lone known name may be a value, such as the label "content", unless the rows above look like a title.
    under_title = best == 0 or filled[best - 1] == 0 or max(filled[:best]) < max(2, filled[best])
    if (clear_hits and hits > 1) or (hits and under_title):
        return best
    return next(position for position, count in enumerate(filled) if 2 * count > max(filled))


def count_known(row: Sequence[str], known: frozenset[str]) -> int:
    return len(known.intersection(map(fold, row)))
