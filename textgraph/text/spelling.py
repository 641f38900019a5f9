"""The terms that a word is made of, as 64-bit hashes: itself, and its character n-grams.

A Chinese word gives its characters and their pairs; any other gives the 3- to 5-grams of `<word>`.
The hashes are saved with a model, so they never change.
"""

from dataclasses import dataclass

import numpy as np

from textgraph.core.jit import kernel
from textgraph.core.ragged import offsets_of
from textgraph.text.characters import PRIME, CharacterTable, code_points
from textgraph.text.normalisation import has_chinese

_WHOLE_WORD, _GRAM = np.uint64(1), np.uint64(2)
_LONGEST_SPELT = 40  # past this a "word" is a URL or a blob, and only its start is spelt out
_NO, _YES = 1, 2
_is_chinese = CharacterTable(lambda character: _YES if has_chinese(character) else _NO)


@dataclass
class Spellings:
    """Word w's terms are `terms[offsets[w]:offsets[w + 1]]`, and the first is the word itself."""

    terms: np.ndarray
    offsets: np.ndarray
    whole: np.ndarray  # each word's own hash
    chinese: np.ndarray
    first: np.ndarray  # each word's first and last code points
    last: np.ndarray
    letters: np.ndarray  # code points: word w has `lengths[w]` of them, from `starts[w]`
    starts: np.ndarray
    lengths: np.ndarray

    def across(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The term that spans two adjacent words: a pair of characters in Chinese, a pair of words elsewhere."""
        whole = self.whole
        characters = _extend(_extend(np.full(len(self.last), _GRAM), self.last)[left], self.first[right])
        return np.where(self.chinese[left] & self.chinese[right], characters, _extend(whole[left], whole[right]))


def spell(words: list[str]) -> Spellings:
    letters, lengths = code_points(f"<{'><'.join(words)}>"), np.fromiter(map(len, words), np.int32, len(words))
    bounds = offsets_of(lengths + 2)
    terms, offsets, chinese = _spell(letters, bounds, _is_chinese(letters) == _YES)
    starts = bounds[:-1] + 1
    first, last = letters[starts].astype(np.uint64), letters[bounds[1:] - 2].astype(np.uint64)
    return Spellings(terms, offsets, terms[offsets[:-1]], chinese, first, last, letters, starts, lengths)


@kernel
def _extend(hashed: np.ndarray, code: np.ndarray) -> np.ndarray:
    mixed = (hashed * PRIME + code) * PRIME
    return mixed ^ (mixed >> np.uint64(29))


@kernel
def _spell(codes: np.ndarray, bounds: np.ndarray, han: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    terms = np.empty(3 * len(codes), np.uint64)
    offsets, chinese = np.zeros(len(bounds), np.int64), np.zeros(len(bounds) - 1, np.bool_)
    count = 0
    for word in range(len(chinese)):
        start, end = bounds[word], bounds[word + 1]
        hashed = _WHOLE_WORD
        for at in range(start, end):
            hashed = _extend(hashed, codes[at])
            chinese[word] |= han[at]
        terms[count] = hashed
        count += 1
        shortest, longest = 3, 5
        if chinese[word]:
            start, end, shortest, longest = start + 1, end - 1, 1, 2
        end = min(end, start + _LONGEST_SPELT)
        for first in range(start, end):
            hashed = _GRAM
            for at in range(first, min(first + longest, end)):
                hashed = _extend(hashed, codes[at])
                if at - first + 1 >= shortest:
                    terms[count] = hashed
                    count += 1
        offsets[word + 1] = count
    return terms[:count], offsets, chinese
