"""How each text opens, as terms that don't depend on where a segmenter cut it.

One Chinese name is cut in several ways (区丽发/新城, 丽发/新城), so its terms are pairs of adjacent characters.
In other scripts a term is a word.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.ragged import concatenated_ranges, kept_offsets, offsets_of
from textgraph.features.words import is_content
from textgraph.text import PUNCTUATION, STOP, Tokens
from textgraph.text.normalisation import HAN, has_chinese
from textgraph.text.tokens import JOINED, LINE_BREAK, SPACE, encode

_HEADLINE_TOKENS = 40
_FEWEST_HEADLINE_WORDS = 4  # a shorter first line is a greeting
_OPENING_TOKENS = 150
_UNIT = re.compile(f" ?(?:[{HAN}]|[^{HAN} ]+)")  # a name is one token, but several units
FIRST_WORD = 0x110000  # past the last code point


@dataclass
class Openings:
    """The units of each row's first tokens. A unit is a Chinese character, or a word of any other script."""

    tokens: Tokens
    words: list[str]  # the distinct units
    codes: np.ndarray  # [units]: a code point, or FIRST_WORD + a position in `words`
    gaps: np.ndarray  # [units]: as in `Tokens`
    owners: np.ndarray  # [units]: the position of the token that each belongs to
    offsets: np.ndarray  # [rows + 1]
    in_headline: np.ndarray  # bool [units]: in the first line, which is the title where a table has one
    terms: np.ndarray  # [units]: the term that starts at each, or -1

    @classmethod
    def read(cls, tokens: Tokens) -> "Openings":
        split = [_UNIT.findall(word) for word in tokens.words]
        spelt = list(chain.from_iterable(split))
        words, ids = encode([unit.lstrip() for unit in spelt])
        letters = np.array([ord(word) if has_chinese(word) else FIRST_WORD + at for at, word in enumerate(words)], "i4")
        spaces = np.array([SPACE if unit[0] == " " else JOINED for unit in spelt], np.uint8)
        bounds, starts = offsets_of(list(map(len, split))), tokens.offsets[:-1]
        kept, by_row = concatenated_ranges(starts, np.minimum(tokens.offsets[1:], starts + _OPENING_TOKENS))
        positions, by_token = concatenated_ranges(bounds[tokens.ids[kept]], bounds[tokens.ids[kept] + 1])
        codes, owners, offsets = letters[ids][positions], np.repeat(kept, np.diff(by_token)), by_token[by_row]
        gaps = spaces[positions]
        gaps[by_token[:-1]] = tokens.gaps[kept]
        in_headline = owners < np.repeat(_headline_ends(tokens), np.diff(offsets))

        kinds, after = tokens.kinds[owners], np.roll(codes, -1)
        paired = (np.roll(gaps, -1) == JOINED) & (after < FIRST_WORD) & (kinds != PUNCTUATION)
        starts_term = paired | (codes >= FIRST_WORD) & (kinds != PUNCTUATION) & (kinds != STOP)
        terms = np.full(len(codes), -1, np.int32)
        keys = (codes.astype(np.int64) << 32 | after * paired)[starts_term]
        terms[starts_term] = np.unique(keys, return_inverse=True)[1]
        return cls(tokens, words, codes, gaps, owners, offsets, in_headline, terms)

    def of_words(self, values: Sequence[int]) -> np.ndarray:
        """Give each unit the value of its word, and Chinese characters 0."""
        return np.append(0, values)[(self.codes - FIRST_WORD + 1).clip(0)]

    def holding(self, units: np.ndarray | bool = True) -> csr_array:
        """Rows x terms, with a 1 for each term that starts at one of these units."""
        kept = (self.terms >= 0) & units
        offsets = kept_offsets(self.offsets, kept)
        shape = len(self.tokens), self.terms.max(initial=0) + 1
        held = csr_array((np.ones(offsets[-1], np.float32), self.terms[kept], offsets), shape)
        held.sum_duplicates()
        held.data[:] = 1
        return held

    @cached_property
    def mentions(self) -> csr_array:
        return self.holding()

    @cached_property
    def headlines(self) -> csr_array:
        return self.holding(self.in_headline)

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows that hold each term."""
        return self.mentions.sum(0)


def _headline_ends(tokens: Tokens) -> np.ndarray:
    starts = tokens.offsets[:-1]
    breaks = np.append(np.flatnonzero(tokens.gaps == LINE_BREAK), len(tokens.ids))
    words_before = np.append(0, np.cumsum(is_content(tokens)))
    long_enough = np.searchsorted(words_before[breaks[:-1]], words_before[starts] + _FEWEST_HEADLINE_WORDS)
    return np.minimum(breaks[long_enough], starts + _HEADLINE_TOKENS)
