"""One entry for each id, however many files speak of it."""

import hashlib
import re
import unicodedata
from collections import Counter
from pathlib import PurePosixPath

from textgraph.core.errors import TextGraphError
from textgraph.corpus.labels import label_key

ELLIPSIS = "…"
_NOT_COMPARED = re.compile(r"[\s\x00-\x1f]+")  # what spreadsheets change on saving

Place = tuple[str, int]  # a file and a row in it; row 0 is the whole file


class Ledger:
    def __init__(self) -> None:
        self.ids: list[str] = []
        self.texts: list[str] = []
        self.labels: list[tuple[str, ...]] = []
        self._positions: dict[str, int] = {}
        self._text_places: list[Place] = []
        self._label_places: dict[int, Place] = {}
        self._copies: Counter[str] = Counter()
        self._aliases: dict[str, list[int]] = {}
        self._aliased = 0

    def add(self, identifier: str, text: str, place: Place) -> int:
        """Enter a text, or confirm the one that its id already has, and return its position."""
        identifier = identifier or self._stable_id(text)
        position = self._positions.setdefault(identifier, len(self.ids))
        if position == len(self.ids):
            self.ids.append(identifier)
            self.texts.append(text)
            self.labels.append(())
            self._text_places.append(place)
        elif not _repeats(text, self.texts[position]):
            if not _repeats(self.texts[position], text):
                raise TextGraphError(
                    f"{describe(place)}: id {identifier!r} has another text in {describe(self._text_places[position])}."
                    " Give each text its own id, or make the two the same."
                )
            self.texts[position], self._text_places[position] = text, place
        return position

    def label(self, position: int, labels: tuple[str, ...], place: Place) -> None:
        known = self.labels[position]
        if labels and not known:
            self.labels[position], self._label_places[position] = labels, place
        elif labels and set(map(label_key, labels)) != set(map(label_key, known)):
            raise TextGraphError(
                f"{describe(place)}: id {self.ids[position]!r} is labelled {'|'.join(labels)!r}, but "
                f"{'|'.join(known)!r} in {describe(self._label_places[position])}. Correct or clear one of them."
            )

    def find(self, name: str, place: Place) -> int:
        """The position of an id. A document also answers to its file name, with or without the extension."""
        if name in self._positions:
            return self._positions[name]
        self._add_aliases()
        found = self._aliases.get(_alias(name), [])
        if len(found) > 1:
            first, second = (self.ids[position] for position in found[:2])
            raise TextGraphError(f"{describe(place)}: {name!r} could be {first!r} or {second!r}. Write it in full.")
        if not found:
            raise TextGraphError(f"{describe(place)}: no text has the id {name!r}. Correct or remove the row.")
        return found[0]

    def _add_aliases(self) -> None:
        for position in range(self._aliased, len(self.ids)):
            names = {self.ids[position]}
            if self._text_places[position][1] == 0:
                path = PurePosixPath(self.ids[position])
                names |= {path.name, path.stem, str(path.with_suffix(""))}
            for alias in set(map(_alias, names)):
                self._aliases.setdefault(alias, []).append(position)
        self._aliased = len(self.ids)

    def _stable_id(self, text: str) -> str:
        """Drawn from the text, so it survives sorting and new rows. The letter keeps Excel from making it a number."""
        identifier = "t" + hashlib.blake2b(text.strip().encode(), digest_size=6).hexdigest()
        self._copies[identifier] += 1
        return identifier if self._copies[identifier] == 1 else f"{identifier}-{self._copies[identifier]}"


def describe(place: Place) -> str:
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
