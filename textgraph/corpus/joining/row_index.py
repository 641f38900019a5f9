"""The corpus's rows as they are gathered, and the ways to look one up."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from textgraph.core.labels import label_key
from textgraph.corpus.joining.sameness import comparable_id, fingerprint
from textgraph.corpus.notes import Place
from textgraph.corpus.row_keys import split_key, text_digest


class SameText(NamedTuple):
    """Stands for all the rows that have one text and, unless `id` is None, one comparable id."""

    id: str | None
    fingerprint: int


class _Lookup:
    """Rows by some property. It is filled when first asked, since a corpus of one table needs none."""

    def __init__(self, rows: Sequence[object], values_of: Callable[[int], Iterable[Hashable]]) -> None:
        self._rows, self._values_of, self._filled = rows, values_of, 0
        self._found: dict[Hashable, list[int]] = defaultdict(list)

    def __getitem__(self, value: Hashable) -> list[int]:
        for row in range(self._filled, len(self._rows)):
            self.enter(row)
        self._filled = len(self._rows)
        return self._found.get(value, [])

    def enter(self, row: int) -> None:
        for value in self._values_of(row):
            self._found[value].append(row)

    def update(self, row: int) -> None:
        """Let a row that has changed be found by its new values too."""
        for value in self._values_of(row) if row < self._filled else ():
            if row not in self._found[value]:
                self._found[value].append(row)


class RowIndex:
    """Rows are numbered in the order in which they are added."""

    def __init__(self) -> None:
        self.ids: list[str] = []  # the user's own; "" if a row has none
        self.texts: list[str] = []
        self.places: list[Place] = []  # where each was first met
        self.other_columns: dict[str, dict[int, str]] = {}  # cells by row
        self._fingerprints: list[int] = []
        self._first: dict[tuple[str | None, int], int] = {}  # by id and text, for the rows that have an id
        self._by_text = _Lookup(self.ids, lambda row: [self._fingerprints[row]])
        self._by_text_without_id = _Lookup(
            self.ids, lambda row: [] if comparable_id(self.ids[row]) else [self._fingerprints[row]]
        )
        self._by_digest = _Lookup(self.ids, lambda row: [text_digest(self.texts[row])])
        self._by_id = _Lookup(self.ids, lambda row: [self.ids[row]])
        self._by_alias = _Lookup(self.ids, self._aliases)

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, identifier: str, text: str, place: Place) -> int:
        """Return the new row or, if one has this id and text already, that one."""
        row, mark = len(self.ids), fingerprint(text)
        if (name := comparable_id(identifier)) and (known := self._first.setdefault((name, mark), row)) != row:
            return known
        self.ids.append(identifier)
        self.texts.append(text)
        self.places.append(place)
        self._fingerprints.append(mark)
        return row

    def replace(self, row: int, identifier: str, text: str) -> None:
        """Give a row a better id or a newer text. Its old ones still find it."""
        self.ids[row], self.texts[row], self._fingerprints[row] = identifier, text, fingerprint(text)
        if (same := self.same_as(row)).id:
            self._first.setdefault(same, row)
        for lookup in self._by_text, self._by_text_without_id, self._by_digest, self._by_id, self._by_alias:
            lookup.update(row)

    def same_as(self, row: int) -> SameText:
        return SameText(comparable_id(self.ids[row]), self._fingerprints[row])

    def rows(self, same: SameText) -> list[int]:
        if same.id is None:
            return self._by_text[same.fingerprint]
        if not same.id:
            return self._by_text_without_id[same.fingerprint]
        return [self._first[same]] if same in self._first else []

    def fingerprint_of(self, digest: str) -> int | None:
        """That of the text which a key names, if some row has it."""
        return next((self._fingerprints[row] for row in self._by_digest[digest]), None)

    def with_key(self, name: str) -> int | None:
        """The row that a key names, or an id that we made up."""
        if (parts := split_key(name)) is None or (mark := self.fingerprint_of(parts.digest)) is None:
            return None
        copies = self.rows(SameText(comparable_id(parts.id), mark))
        return copies[parts.copy - 1] if parts.copy <= len(copies) else None

    def with_id(self, identifier: str) -> list[int]:
        """The rows that have this id. Failing any, those that have it in another spelling, or as their file's name."""
        if not comparable_id(identifier):
            return []
        if (row := self.with_key(identifier)) is not None:
            return [row]
        return self._by_id[identifier] or self.namesakes(identifier)

    def namesakes(self, identifier: str) -> list[int]:
        """The rows that have this id in any spelling."""
        return self._by_alias[_alias(identifier)] if comparable_id(identifier) else []

    def _aliases(self, row: int) -> set[str]:
        names = {self.ids[row]}
        if not self.places[row].row:  # a document
            path = PurePosixPath(self.ids[row])
            names |= {path.name, path.stem, str(path.with_suffix(""))}
        return set(map(_alias, names))


def _alias(name: str) -> str:
    return label_key(comparable_id(name)).replace("\\", "/").removeprefix("./")
