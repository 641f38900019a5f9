"""The dates and votes of a corpus's rows. Each table has its own columns for them, and its own way of writing."""

import numpy as np

from textgraph.core.dates import DAY, Dates
from textgraph.corpus.column_names import fold
from textgraph.corpus.columns.dates import read_dates
from textgraph.corpus.columns.votes import read_votes
from textgraph.corpus.joining.join import Joined
from textgraph.corpus.joining.texts import JoinedTable


def dates_of(joined: Joined, kept: list[int], notes: list[str]) -> Dates | None:
    """The dates of the `kept` rows. Where tables share a row, the first that dates it counts."""
    days, names, remarks = np.full(len(joined.index), "NaT", DAY), [], []
    for texts in joined.with_texts:
        if (column := texts.table.roles.date) is not None:
            rows, cells = _cells(texts, column)
            names.append(texts.table.header[column])
            found, unread = read_dates(names[-1], cells)
            days[rows] = np.where(np.isnat(days[rows]), found, days[rows])
            remarks += unread
    notes += remarks
    return Dates(names[0], days[kept].view(np.int64), remarks) if not np.isnat(days[kept]).all() else None


def votes_of(joined: Joined, kept: list[int], notes: list[str]) -> dict[str, np.ndarray]:
    """The votes of the `kept` rows, by column. Votes only grow, so a row that tables share has the highest count."""
    votes, spellings = dict[str, np.ndarray](), dict[str, str]()
    for texts in joined.with_texts:
        for column in texts.table.roles.votes:
            rows, cells = _cells(texts, column)
            name = spellings.setdefault(fold(texts.table.header[column]), texts.table.header[column])
            counts, unread = read_votes(name, cells)
            np.maximum.at(votes.setdefault(name, np.zeros(len(joined.index), np.int64)), rows, counts)
            notes += unread
    return {name: counts[kept] for name, counts in votes.items()}


def _cells(texts: JoinedTable, column: int) -> tuple[np.ndarray, list[str]]:
    placed = [at for at, row in enumerate(texts.rows) if row is not None]
    return np.array([texts.rows[at] for at in placed], np.int64), [texts.table.cells[at][column] for at in placed]
