"""The user's own words, matched before any segmenter can split them."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from textgraph.text.kinds import Kind, kind_of_tag
from textgraph.text.normalisation import HAN, normalise

ENTRY_MARK = "\x02"
_INSIDE_A_WORD = f"(?<=[^\\W{HAN}])[^\\W{HAN}]"
_SPACES = re.compile("[ \t]{2,}|\t")
_JIEBA_TAG = re.compile("[a-z]{1,2}")  # not a label of the user's own, such as "company"


def entry_spelling(word: str) -> str:
    """Spell a dictionary entry or stop word as it would appear among the tokens."""
    return " ".join(normalise(word).split())


class UserDictionary:
    """Leftmost, longest matching, at a cost that does not grow with the number of entries."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        self.kinds = {
            spelling: kind_of_tag(tag) if _JIEBA_TAG.fullmatch(tag) else Kind.TERM
            for word, tag in entries
            if (spelling := entry_spelling(word))
        }
        self._prefixes = {word[:end] for word in self.kinds for end in range(1, len(word) + 1)}
        self._initials = re.escape("".join(sorted({word[0] for word in self.kinds})))

    @cached_property
    def _inside_a_word(self) -> Callable[[str, int], object]:
        return re.compile(_INSIDE_A_WORD).match

    def mark(self, text: str) -> str:
        """Put ENTRY_MARK on both sides of each entry in a normalised text."""
        text = _SPACES.sub(" ", text)
        parts, done = [], 0
        for initial in re.finditer(f"[{self._initials}]", text):
            start = initial.start()
            if start >= done and (end := self._entry_end(text, start)) and not self._inside_a_word(text, start):
                parts += [text[done:start], text[start:end]]
                done = end
        return ENTRY_MARK.join([*parts, text[done:]])

    def _entry_end(self, text: str, start: int) -> int | None:
        longest = None
        for end in range(start + 1, len(text) + 1):
            if (prefix := text[start:end]) not in self._prefixes:
                break
            if prefix in self.kinds and not self._inside_a_word(text, end):
                longest = end
        return longest
