"""One entry for each id, however many files speak of it."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from textgraph.core.labels import label_key

ELLIPSIS = "…"
LISTED_ROWS = 10
_NOT_COMPARED = re.compile(r"^'+|[\s\x00-\x1f]+")  # what a trip through a spreadsheet changes

Place = tuple[str, int]  # a file and a row in it; row 0 is the whole file


class Ledger:
    """Nothing that files disagree on stops the reading: it is set aside, and listed in `notes`."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.texts: list[str] = []
        self.labels: list[tuple[str, ...]] = []
        self._positions: dict[str, int] = {}
        self._documents: set[int] = set()
        self._first_labels: dict[int, tuple[tuple[str, ...], Place]] = {}
        self._shared: set[int] = set()  # positions whose id other texts have too
        self._copies: Counter[str] = Counter()
        self._aliases: dict[str, list[int]] = {}
        self._aliased = 0
        self._faults: dict[str, list[str]] = defaultdict(list)

    def add(self, identifier: str, text: str, place: Place) -> int:
        """Enter a text, or confirm the one that its id already has, and return its position."""
        identifier = identifier or numbered(_digest(text), self._copies)
        position = self._positions.setdefault(identifier, len(self.ids))
        if position == len(self.ids):
            self.ids.append(identifier)
            self.texts.append(text)
            self.labels.append(())
            if not place[1]:
                self._documents.add(position)
        elif not _repeats(text, self.texts[position]):
            if not _repeats(self.texts[position], text):
                self._shared.add(position)
                self._list("rows kept under a longer id, as another text has theirs", identifier, place)
                return self.add(f"{identifier}-{_digest(text)}", text, place)
            self.texts[position] = text
        return position

    def label(self, position: int, labels: tuple[str, ...], place: Place) -> None:
        if not labels:
            return
        known, known_place = self._first_labels.setdefault(position, (labels, place))
        if known_place == place:
            self.labels[position] = labels
        elif set(map(label_key, labels)) != set(map(label_key, known)):
            self.labels[position] = ()
            detail = f": {'|'.join(labels)!r}, but {'|'.join(known)!r} in {_describe(known_place)}"
            self._list("rows left unlabelled, as their labels conflict", self.ids[position], place, detail)

    def find(self, name: str, place: Place) -> int | None:
        """The position of an id. A document also answers to its file name, with or without the extension."""
        if name not in self._positions:
            self._add_aliases()
        found = [self._positions[name]] if name in self._positions else self._aliases.get(_alias(name), [])
        if len(found) == 1 and found[0] not in self._shared:
            return found[0]
        self._list(f"rows left out, as {'several texts have' if found else 'no text has'} their id", name, place)
        return None

    @property
    def notes(self) -> list[str]:
        return [
            f"{fault} ({len(rows):,}): {'; '.join(rows[:LISTED_ROWS])}{'; …' * (len(rows) > LISTED_ROWS)}"
            for fault, rows in self._faults.items()
        ]

    def _list(self, fault: str, identifier: str, place: Place, detail: str = "") -> None:
        self._faults[fault].append(f"id {identifier[:60]!r} in {_describe(place)}{detail}")

    def _add_aliases(self) -> None:
        for position in range(self._aliased, len(self.ids)):
            names = {self.ids[position]}
            if position in self._documents:
                path = PurePosixPath(self.ids[position])
                names |= {path.name, path.stem, str(path.with_suffix(""))}
            for alias in set(map(_alias, names)):
                self._aliases.setdefault(alias, []).append(position)
        self._aliased = len(self.ids)


def numbered(identifier: str, copies: Counter[str]) -> str:
    copies[identifier] += 1
    return identifier if copies[identifier] == 1 else f"{identifier}-{copies[identifier]}"


def _digest(text: str) -> str:
    """An id that survives sorting and new rows. The letter keeps Excel from making it a number."""
    return "t" + hashlib.blake2b(text.strip().encode(errors="replace"), digest_size=6).hexdigest()


def _describe(place: Place) -> str:
    return f"{place[0]}, row {place[1]}" if place[1] else place[0]


def _alias(name: str) -> str:
    return label_key(name).replace("\\", "/").removeprefix("./")


def _repeats(text: str, known: str) -> bool:
    """Whether `text` says nothing new: it is blank, the same, or the known text's start and an ellipsis."""
    if text == known:
        return True
    start, whole = (
        _NOT_COMPARED.sub("", unicodedata.normalize("NFKC", part)) for part in (text.removesuffix(ELLIPSIS), known)
    )
    return whole.startswith(start) if text.endswith(ELLIPSIS) else start in ("", whole)
