"""What all tabs share: the latest view, the queue of suggestions, and the changes that no build has read yet."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import RLock

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import Labels, LabelSource, LabelSpace
from textgraph.corpus.joining.corrections import source_named
from textgraph.corpus.row_keys import split_key
from textgraph.corpus.writing.corrections_file import (
    Correction,
    add_corrections,
    read_corrections,
    withdraw_corrections,
)
from textgraph.project import Project
from textgraph.web.app.journal import Journal
from textgraph.web.app.view import View


@dataclass
class _Step:
    """Rows are named by their keys, here and throughout the app."""

    given: dict[str, Labels]
    before: dict[str, Labels]
    journalled: dict[str, Labels | None]  # before


class Desk:
    def __init__(self, folder: Path, work: Path) -> None:
        self.folder, self.work = folder, work
        self.latest: View | None = None
        self.classes = LabelSpace([])
        self.suggested: list[str] = []
        self.lost: dict[str, Labels] = {}  # given here, but no longer in corrections.csv
        self.clock = 0  # counts changes
        self.version = 0  # counts views and lists of classes, so that a page knows when to ask again
        self._classes_changed = 0
        self._unread: dict[str, tuple[int, Labels]] = {}  # with when each was given
        self._steps: dict[int, _Step] = {}
        self._journal, self._turn = Journal(work), RLock()

    @property
    def view(self) -> View:
        if self.latest is None:
            raise TextGraphError("There are no texts yet. Add some files, and wait for them to be read.")
        return self.latest

    def adopt(self, view: View | None, read_at: int) -> None:
        """`view` was built from the folder as it was when the clock showed `read_at`."""
        with self._turn:
            self.latest, self.version = view, self.version + 1
            self._unread = {row: change for row, change in self._unread.items() if change[0] > read_at}
            if view and self._classes_changed <= read_at:
                self.classes = view.built.labels.space

    def resume(self, view: View) -> None:
        """Start from the last run's view, which may not have read the last labels."""
        with self._turn:
            self.adopt(view, 0)
            lines = read_corrections(self.folder)
            self._note({line.key: line.labels for line in lines if line.source >= LabelSource.EXPORT})

    def labels(self, view: View, row: int) -> Labels:
        change = self._unread.get(view.built.keys[row])
        return self.spelt(view.labels(row) if change is None else change[1])

    def spelt(self, labels: Collection[str]) -> Labels:
        """Under the names that the classes have now."""
        return tuple(dict.fromkeys(map(self.classes.spell, labels)))

    def labelled(self, view: View, by_people: bool = False) -> np.ndarray:
        mask = view.built.labels.by_people if by_people else view.labelled.copy()
        for row, labels in self._changed_rows(view):
            mask[row] = bool(labels)
        return mask

    def sizes(self, view: View) -> Counter[str]:
        sizes, built = Counter[str](), view.built.labels
        for name, size in zip(built.space.names, built.sizes.tolist(), strict=True):
            sizes[self.classes.spell(name)] += size
        for row, labels in self._changed_rows(view):
            sizes.subtract(self.spelt(view.labels(row)))
            sizes.update(self.spelt(labels))
        return sizes

    def waiting(self, view: View, queue: str, skipped: Collection[str]) -> tuple[int | None, int]:
        """A queue's next row, and how many it holds. Rows at random stand in once the suggestions run out."""
        labelled = self.labelled(view, by_people=queue == "check")
        wanted = labelled if queue == "doubted" else ~labelled
        passed = [*skipped, *(self._journal.checked if queue == "doubted" else ())]
        wanted[view.rows_with(passed)] = False
        rows = {"suggested": view.shuffled, "check": view.drawn, "flagged": view.flagged}.get(queue)
        rows = np.array(list(view.doubted), int) if rows is None else rows
        rows = rows[wanted[rows]]
        first = view.rows_with(self.suggested) if queue == "suggested" else []
        offered = (int(row) for row in chain(first, rows) if wanted[row] and view.built.texts[row].strip())
        row = next(offered, None)
        return row, 0 if row is None else len(rows)

    def label(self, given: Mapping[str, Collection[str]], source: str = "correction") -> int:
        """Save the labels, and return a number by which to undo that."""
        with self._turn:
            view = self.view
            labels = {view.built.keys[view.row(name)]: self.spelt(some) for name, some in given.items()}
            before = {key: self.labels(view, view.row(key)) for key in labels}
            journalled = {key: self._journal.labels.get(key) for key in labels}
            view.project.label(labels, source=source)
            self._journal.record(labels, checked=filter(before.__getitem__, before), source=source)
            self._note(labels)
            self._steps[self.clock] = _Step(labels, before, journalled)
            return self.clock

    def undo(self, number: int) -> None:
        with self._turn:
            if step := self._steps.get(number):
                withdraw_corrections(self.folder, _as_lines(step.given))  # its text may have left the corpus since
                del self._steps[number]
                standing = [row for row, labels in step.given.items() if self._journal.labels.get(row) == labels]
                self._journal.record({row: step.journalled[row] for row in standing})
                self._note({row: step.before[row] for row in standing})  # the others were relabelled in another tab

    def draw_check(self, count: int) -> None:
        """The sheet goes in the corpus folder, where the next round finds it. Its answers go in corrections.csv."""
        with self._turn:
            view = self.view
            if view.built.labels.by_people.all():
                raise TextGraphError("Every text has a label, so there is nothing to check. Add your newest texts.")
            number = view.built.checks.rounds.max(initial=0) + 1
            view.project.check(count, output=self.folder / f"check-{number}.csv")

    def edit_classes(self, edit: Callable[[Project], LabelSpace]) -> None:
        with self._turn:
            self.classes = edit(self.view.project)
            self.clock += 1
            self._classes_changed, self.version = self.clock, self.version + 1

    def look_for_lost(self) -> None:
        with self._turn:
            self.lost = self._journal.missing_from(read_corrections(self.folder))

    def settle_lost(self, restore: bool) -> None:
        with self._turn:
            self.look_for_lost()
            if restore:
                self._restore(self.lost)
            else:
                self._journal.record(dict.fromkeys(self.lost))
            self.lost = {}

    def _restore(self, lost: dict[str, Labels]) -> None:
        """A text that is not in the corpus just now gets a line with its key alone, which finds it if it returns."""
        built, lines = self.view.built, []
        for line in _as_lines(lost):
            line = line._replace(source=source_named(self._journal.sources[line.key], ""))
            rows = self.view.rows.get(line.key)
            lines.append(line._replace(id=built.ids[rows[0]], text=built.texts[rows[0]]) if rows else line)
        add_corrections(self.folder, lines)
        self._note(lost)

    def _note(self, labels: Mapping[str, Labels]) -> None:
        self.clock += 1
        self._unread = self._unread | {key: (self.clock, some) for key, some in labels.items()}

    def _changed_rows(self, view: View) -> list[tuple[int, Labels]]:
        return [(row, labels) for key, (_, labels) in self._unread.items() for row in view.rows.get(key, ())]


def _as_lines(labels: Mapping[str, Labels]) -> list[Correction]:
    return [Correction(key, parts.id if (parts := split_key(key)) else "", "", some) for key, some in labels.items()]
