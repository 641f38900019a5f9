"""What was found, as plain values and as lines for a terminal."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

_CLASSES_SHOWN = 3


@dataclass
class Group:
    rank: int  # from 1
    name: str
    count: int
    example_rows: list[int]  # positions in the corpus, the most typical first
    examples: list[str]  # how those rows begin
    classes: dict[str, int]  # rows of each class, commonest first
    uncovered: bool | None  # no known class covers it; None where that can't be known
    first_date: str | None  # 2024-03-09
    last_date: str | None
    rising: bool | None  # None without dates
    votes: dict[str, int]  # the sum of each column of votes

    def lines(self) -> Iterator[str]:
        marks = [mark for mark, is_set in (("no known class", self.uncovered), ("rising", self.rising)) if is_set]
        yield f"{self.rank}. {self.name}" + "".join(f"  [{mark}]" for mark in marks)
        facts = [f"{self.count:,} texts"]
        if self.first_date:
            facts.append(" to ".join(dict.fromkeys([self.first_date, str(self.last_date)])))
        facts += [f"{column} {votes:,}" for column, votes in self.votes.items() if votes]
        if classes := list(self.classes.items())[:_CLASSES_SHOWN]:
            facts.append("classes: " + ", ".join(f"{name} ({rows:,})" for name, rows in classes))
        yield "   " + "; ".join(facts)
        yield from (f"   - {example}" for example in self.examples)


@dataclass
class Discovery:
    level: str
    ranks: np.ndarray  # each row's group, by rank; 0 for none
    groups: list[Group]
    date_column: str | None
    vote_columns: list[str]
    notes: list[str]

    def cells(self) -> tuple[list[int | None], list[str]]:
        """Each row's `group` and `group_name`."""
        names, ranks = ["", *(group.name for group in self.groups)], self.ranks.tolist()
        return [rank or None for rank in ranks], [names[rank] for rank in ranks]

    def summary(self, top: int | None = None) -> dict[str, Any]:
        """All but the rows' ranks, ready for JSON."""
        counts = {"rows": len(self.ranks), "grouped": int(np.count_nonzero(self.ranks)), "found": len(self.groups)}
        columns = {"date_column": self.date_column, "vote_columns": self.vote_columns, "notes": self.notes}
        return {"level": self.level, **counts, **columns, "groups": list(map(asdict, self.groups[:top]))}

    def lines(self, top: int | None = None) -> Iterator[str]:
        if not self.groups:
            yield f"No groups: no three of the {len(self.ranks):,} texts are about one thing."
            return
        shown, order = self.groups[:top], "hottest" if self.vote_columns else "largest"
        yield (
            f"Groups: {len(self.groups):,}, holding {np.count_nonzero(self.ranks):,} of {len(self.ranks):,} texts. "
            + (f"The {len(shown):,} {order}:" if len(shown) < len(self.groups) else f"The {order} first:")
        )
        if self.date_column:
            yield f"Dates are from {self.date_column!r}."
        yield from self.notes
        for group in shown:
            yield ""
            yield from group.lines()
