"""Notes on what files disagree about. Nothing of that kind stops a build: it is counted, and the first are listed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

LISTED_CASES = 10


class Place(NamedTuple):
    file: str
    row: int = 0  # 0 for a document, which is the whole file

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file


class Problems:
    """Rows that could not be used as they stand, gathered by the kind of problem."""

    def __init__(self) -> None:
        self._cases: dict[str, list[tuple[str, Place, str]]] = defaultdict(list)

    def report(self, problem: str, identifier: str, place: Place, detail: str = "") -> None:
        self._cases[problem].append((identifier, place, detail))

    def notes(self) -> list[str]:
        return [summarise(problem, cases, _describe) for problem, cases in self._cases.items()]


def summarise[Case](problem: str, cases: Sequence[Case], describe: Callable[[Case], str]) -> str:
    """One note that counts the cases and lists the first."""
    listed = "; ".join(map(describe, cases[:LISTED_CASES]))
    return f"{problem} ({len(cases):,}): {listed}{'; …' * (len(cases) > LISTED_CASES)}"


def _describe(case: tuple[str, Place, str]) -> str:
    identifier, place, detail = case
    return f"id {identifier[:60]!r} in {place}{detail}" if identifier else f"{place}{detail}"
