"""One entry for each id, however many files speak of it."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from textgraph.core.labels import label_key

ELLIPSIS = "…"
LISTED_ROWS = 10
_CONFLICT = "rows left unlabelled, as their labels conflict"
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
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._indexed = 0
        self._faults: dict[str, list[tuple[str, str]]] = defaultdict(list)  # an id, and what to say of it
        self._corrected: set[str] = set()
        self.spell: Callable[[str], str] = str  # gives an old name's new one, so that the two don't conflict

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
                self.report("rows kept under a longer id, as another text has theirs", identifier, place)
                return self.add(f"{identifier}-{_digest(text)}", text, place)
            self.texts[position] = text
        return position

    def label(self, position: int, labels: tuple[str, ...], place: Place) -> None:
        if not labels:
            return
        known, known_place = self._first_labels.setdefault(position, (labels, place))
        if known_place == place:
            self.labels[position] = labels
        elif not self.agree(labels, known):
            self.labels[position] = ()
            detail = f": {'|'.join(labels)!r}, but {'|'.join(known)!r} in {describe_place(known_place)}"
            self.report(_CONFLICT, self.ids[position], place, detail)

    def correct(self, position: int, labels: tuple[str, ...]) -> None:
        """Overrule whatever the files said."""
        self.labels[position] = labels
        self._corrected.add(self.ids[position])

    def agree(self, labels: tuple[str, ...], others: tuple[str, ...]) -> bool:
        return {label_key(self.spell(label)) for label in labels} == {label_key(self.spell(label)) for label in others}

    def holders(self, text: str) -> list[int]:
        """The positions that have this text."""
        for position in range(self._indexed, len(self.ids)):
            self._by_text[_comparable(self.texts[position])].append(position)
        self._indexed = len(self.ids)
        return list(self._by_text.get(_comparable(text), ()))

    def find(self, name: str, place: Place) -> int | None:
        """The position of an id. A document also answers to its file name, with or without the extension."""
        if name not in self._positions:
            self._add_aliases()
        found = [self._positions[name]] if name in self._positions else self._aliases.get(_alias(name), [])
        if len(found) == 1 and found[0] not in self._shared:
            return found[0]
        self.report(f"rows left out, as {'several texts have' if found else 'no text has'} their id", name, place)
        return None

    @property
    def notes(self) -> list[str]:
        standing = {
            fault: [line for identifier, line in rows if fault != _CONFLICT or identifier not in self._corrected]
            for fault, rows in self._faults.items()
        }
        return [summarise(fault, lines) for fault, lines in standing.items() if lines]

    def report(self, fault: str, identifier: str, place: Place, detail: str = "") -> None:
        self._faults[fault].append((identifier, f"id {identifier[:60]!r} in {describe_place(place)}{detail}"))

    def _add_aliases(self) -> None:
        for position in range(self._aliased, len(self.ids)):
            names = {self.ids[position]}
            if position in self._documents:
                path = PurePosixPath(self.ids[position])
                names |= {path.name, path.stem, str(path.with_suffix(""))}
            for alias in set(map(_alias, names)):
                self._aliases.setdefault(alias, []).append(position)
        self._aliased = len(self.ids)


def summarise(fault: str, cases: Sequence[str], describe: Callable[[str], str] = str) -> str:
    """One note that counts the cases and lists the first."""
    return (
        f"{fault} ({len(cases):,}): {'; '.join(map(describe, cases[:LISTED_ROWS]))}{'; …' * (len(cases) > LISTED_ROWS)}"
    )


def numbered(identifier: str, copies: Counter[str]) -> str:
    copies[identifier] += 1
    return identifier if copies[identifier] == 1 else f"{identifier}-{copies[identifier]}"


def _digest(text: str) -> str:
    """An id that survives sorting and new rows. The letter keeps Excel from making it a number."""
    return "t" + hashlib.blake2b(text.strip().encode(errors="replace"), digest_size=6).hexdigest()


def describe_place(place: Place) -> str:
    return f"{place[0]}, row {place[1]}" if place[1] else place[0]


def _alias(name: str) -> str:
    return label_key(name).replace("\\", "/").removeprefix("./")


def _comparable(text: str) -> str:
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKC", text))


def _repeats(text: str, known: str) -> bool:
    """Whether `text` says nothing new: it is blank, the same, or the known text's start and an ellipsis."""
    if text == known:
        return True
    start, whole = _comparable(text.removesuffix(ELLIPSIS)), _comparable(known)
    return whole.startswith(start) if text.endswith(ELLIPSIS) else start in ("", whole)
