"""The app's own record of the labels given in it. It shows what a spreadsheet has saved an older copy over."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from textgraph.core.labels import Labels
from textgraph.corpus.writing.corrections_file import Correction

# A row's key, its labels or None to forget it, whether it had a label before, and the new label's source.
Entry = tuple[str, Labels | None, bool, str]


class Journal:
    """It holds rows' keys and no texts, so that a text which is taken out of the corpus does not linger here."""

    def __init__(self, work: Path) -> None:
        self._path = work / "textgraph-journal.jsonl"
        self.labels: dict[str, Labels] = {}
        self.sources: dict[str, str] = {}
        self.checked: set[str] = set()  # rows that had a label, and were looked at again
        for entry in _entries(self._path):
            self._enter(*entry)

    def record(
        self, labels: Mapping[str, Labels | None], checked: Iterable[str] = (), source: str = "correction"
    ) -> None:
        """None forgets a row. The labels are already safe in corrections.csv, so a failure here is not one."""
        checked = set(checked)
        entries = [(key, some, key in checked, source) for key, some in labels.items()]
        for entry in entries:
            self._enter(*entry)
        with suppress(OSError), self._path.open("a", encoding="ascii") as file:
            file.writelines(f"\n{json.dumps(entry)}" for entry in entries)

    def missing_from(self, lines: Iterable[Correction]) -> dict[str, Labels]:
        return dict(self.labels.items() - {(line.key, line.labels) for line in lines})

    def take_over(self, by_id: Path, key_of: Callable[[str], str | None]) -> None:
        """Enter what a journal of format 2 holds, which named rows by their ids."""
        for identifier, labels, checked, _ in [] if self._path.exists() else list(_entries(by_id)):
            if key := key_of(identifier):
                self.record({key: labels}, [key] if checked else [])

    def _enter(self, key: str, labels: Labels | None, checked: bool, source: str) -> None:
        (self.checked.add if checked else self.checked.discard)(key)
        if labels is None:
            self.labels.pop(key, None)
        else:
            self.labels[key], self.sources[key] = labels, source


def _entries(path: Path) -> Iterator[Entry]:
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):  # blank, or cut short by a crash
            key, labels, checked, *source = json.loads(line)
            yield key, None if labels is None else tuple(labels), checked, next(iter(source), "correction")
