"""The app's own record of the labels given in it. It shows what a spreadsheet has saved an older copy over."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from textgraph.core.labels import Labels


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.labels: dict[str, Labels] = {}
        self.checked: set[str] = set()  # rows that had a label, and were looked at again
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # blank, or cut short by a crash
                self._enter(*json.loads(line))

    def record(self, labels: Mapping[str, Labels | None], checked: Iterable[str] = ()) -> None:
        """None forgets a row. The labels are already safe in corrections.csv, so a failure here is not one."""
        checked = set(checked)
        entries = [(identifier, some, identifier in checked) for identifier, some in labels.items()]
        for entry in entries:
            self._enter(*entry)
        with suppress(OSError), self._path.open("a", encoding="ascii") as file:
            file.writelines(f"\n{json.dumps(entry)}" for entry in entries)

    def missing_from(self, lines: Iterable[tuple[str, Labels]]) -> dict[str, Labels]:
        return dict(self.labels.items() - set(lines))

    def _enter(self, identifier: str, labels: Iterable[str] | None, checked: bool) -> None:
        (self.checked.add if checked else self.checked.discard)(identifier)
        if labels is None:
            self.labels.pop(identifier, None)
        else:
            self.labels[identifier] = tuple(labels)
