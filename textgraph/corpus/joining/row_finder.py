"""Finding the row that a person labelled, though its id, its text or the choice of columns has changed since."""

from collections import defaultdict
from functools import cached_property

from textgraph.corpus.joining.row_index import RowIndex, SameText
from textgraph.corpus.joining.sameness import (
    comparable_id,
    fingerprint,
    is_partial,
    is_start_of,
    replaced_words,
    words_of,
)
from textgraph.corpus.row_keys import own_id, split_key


class RowFinder:
    """Each way of finding a row needs the text as evidence, and gives up where two different texts would fit.

    The index must not change while a finder is in use.
    """

    def __init__(self, index: RowIndex) -> None:
        self._index = index

    def find(self, identifier: str, text: str, key: str = "") -> SameText | None:
        """The rows that a label is for, given the id, text and key that were saved with it. Any may be blank."""
        index = self._index
        identifier, digest = self._id_and_digest(identifier, text, key)
        if mark := self._known_fingerprint(text, digest):
            own = SameText(comparable_id(identifier) or None, mark)
            return own if index.rows(own) else SameText(None, mark)  # the id has changed
        if not text.strip():
            return None if digest else self._only(index.with_id(identifier))
        namesakes = index.namesakes(identifier)
        if is_partial(text) and (whole := [row for row in namesakes if is_start_of(text, index.texts[row])]):
            return self._only(whole)
        return self._only(self._in_other_columns(identifier, text) or self.edited(identifier, text))

    def _id_and_digest(self, identifier: str, text: str, key: str) -> tuple[str, str]:
        """A key holds the id as it was before any spreadsheet saw it. Someone who has retyped the id overrules that."""
        own = own_id(identifier, text)
        if (parts := split_key(key)) and (split_key(own) or comparable_id(own) in ("", comparable_id(parts.id))):
            return parts.id, parts.digest
        if (parts := split_key(identifier)) and (own != identifier or self._index.with_key(identifier) is not None):
            return parts.id, parts.digest
        return identifier, ""

    def _known_fingerprint(self, text: str, digest: str) -> int | None:
        """The digest finds a text that its cell no longer shows whole, as when Excel has saved emoji as "?"."""
        if text.strip() and self._index.rows(SameText(None, mark := fingerprint(text))):
            return mark
        return self._index.fingerprint_of(digest) if digest else None

    def _only(self, rows: list[int]) -> SameText | None:
        found = set(map(self._index.same_as, rows))
        if len(found) > 1 and len(marks := {same.fingerprint for same in found}) == 1:
            return SameText(None, marks.pop())
        return found.pop() if len(found) == 1 else None

    def _in_other_columns(self, identifier: str, text: str) -> list[int]:
        """The rows that still hold this id and every line of this text, in whichever columns."""
        holders = sorted((self._rows_by_line.get(line, []) for line in _lines(f"{identifier}\n{text}")), key=len)
        return [row for row in holders[0] if _lines(f"{identifier}\n{text}") <= self._lines_of(row)]

    def edited(self, identifier: str, text: str) -> list[int]:
        """The rows that have this id, and an edit of this text."""
        old, found = list(words_of(text)), []
        for row in self._index.namesakes(identifier):
            new = list(words_of(self._index.texts[row]))
            replaced = replaced_words(old, new)
            if replaced == 0 or (replaced and not self._has_rival(old, new)):
                found.append(row)
        return found

    def _has_rival(self, old: list[str], new: list[str]) -> bool:
        """Whether some other text is no more than twice as far from `old`, as among texts from one template."""
        from rapidfuzz.distance import Indel
        from rapidfuzz.process import extract_iter

        near = extract_iter(old, self._words, scorer=Indel.distance, score_cutoff=2 * Indel.distance(old, new))
        return any(words != new for words, _, _ in near)

    @cached_property
    def _words(self) -> list[list[str]]:
        return [list(words_of(text)) for text in self._index.texts]

    @cached_property
    def _rows_by_line(self) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for row in range(len(self._index)):
            for line in self._lines_of(row):
                rows[line].append(row)
        return rows

    def _lines_of(self, row: int) -> set[int]:
        index = self._index
        others = [cells.get(row, "") for cells in index.other_columns.values()]
        return _lines("\n".join([index.ids[row], index.texts[row], *others]))


def _lines(text: str) -> set[int]:
    """Hashes take less memory than the lines of a whole corpus would."""
    return set(map(hash, filter(None, map(str.strip, text.split("\n")))))
