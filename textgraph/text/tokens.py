"""A batch of tokenised texts, as flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import kernel
from textgraph.core.ragged import concatenated_ranges, kept_offsets, offsets_of
from textgraph.text.spelling import Spellings, spell

JOINED, SPACE, LINE_BREAK = range(3)
SAMPLE_TOKENS = 1_000_000


class SpeltOut(NamedTuple):
    """Tokens as one text, with a space or a line break for each gap. Token t is `codes[starts[t]:ends[t]]`."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@dataclass
class Tokens:
    """Row r is the tokens `offsets[r]:offsets[r + 1]`. Punctuation is a token; whitespace is not."""

    words: list[str]  # the batch's distinct normalised words, in order of first appearance
    ids: np.ndarray  # int32 [tokens]: positions in `words`
    offsets: np.ndarray  # int64 [rows + 1]
    kinds: np.ndarray  # uint8 [tokens]: a Kind
    gaps: np.ndarray  # uint8 [tokens]: what came before: JOINED, SPACE or LINE_BREAK (as at the start of a row)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def spellings(self) -> Spellings:
        return spell(self.words)

    @property
    def lengths(self) -> np.ndarray:
        """Of each token, in characters."""
        return self.spellings.lengths[self.ids]

    def spelt_out(self, positions: slice | np.ndarray = slice(None)) -> SpeltOut:
        words = self.spellings
        return SpeltOut(
            *_spell_out(self.ids[positions], self.gaps[positions], words.letters, words.starts, words.lengths)
        )

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Return a mask of the tokens whose word passes the test, which runs once for each distinct word."""
        return np.fromiter(map(test, self.words), bool, len(self.words))[self.ids]

    def take(self, rows: slice | np.ndarray) -> "Tokens":
        """Return these rows as if they had been tokenised alone."""
        positions, offsets = concatenated_ranges(self.offsets[:-1][rows], self.offsets[1:][rows])
        ids = self.ids[positions]
        first_seen = np.full(len(self.words), len(ids))
        np.minimum.at(first_seen, ids, np.arange(len(ids)))
        kept = ids[np.sort(first_seen[first_seen < len(ids)])]
        renumbered = np.empty(len(self.words), np.int32)
        renumbered[kept] = np.arange(len(kept))
        words = [self.words[word] for word in kept.tolist()]
        return Tokens(words, renumbered[ids], offsets, self.kinds[positions], self.gaps[positions])

    def view(self, rows: slice) -> "Tokens":
        """Return consecutive rows, which share this batch's arrays and all its words."""
        offsets = self.offsets[rows.start : rows.stop + 1]
        span = slice(offsets[0], offsets[-1])
        view = Tokens(self.words, self.ids[span], offsets - offsets[0], self.kinds[span], self.gaps[span])
        vars(view)["spellings"] = self.spellings
        return view

    def sample(self) -> "Tokens":
        """Evenly spaced rows, enough to learn phrases from, with no row twice."""
        rows = self.take(slice(None, None, len(self.ids) // SAMPLE_TOKENS + 1))
        sums = np.append(np.uint64(0), rows.spellings.whole[rows.ids].cumsum())
        return rows.take(np.sort(np.unique(np.diff(sums[rows.offsets]), return_index=True)[1]))

    @staticmethod
    def concatenate(parts: Iterable["Tokens"]) -> "Tokens":
        """Return the parts' rows as if they had been tokenised together. No part's words are kept for long."""
        places: dict[str, int] = defaultdict(count().__next__)
        arrays = [(np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0, np.uint8), np.empty(0, np.uint8))]
        for part in parts:
            renumbered = np.fromiter(map(places.__getitem__, part.words), np.int32, len(part.words))
            arrays.append((renumbered[part.ids], np.diff(part.offsets), part.kinds, part.gaps))
        ids, lengths, kinds, gaps = map(np.concatenate, zip(*arrays, strict=True))
        return Tokens(list(places), ids, offsets_of(lengths), kinds, gaps)

    def __reduce__(self) -> tuple[Any, ...]:
        """The spellings are quicker to work out again than to send to a cluster."""
        return Tokens, (self.words, self.ids, self.offsets, self.kinds, self.gaps)


@kernel
def _spell_out(
    ids: np.ndarray, gaps: np.ndarray, letters: np.ndarray, firsts: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts, ends, end = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32), 0
    for token in range(len(ids)):
        starts[token] = end + (gaps[token] != JOINED)
        ends[token] = end = starts[token] + lengths[ids[token]]
    codes = np.empty(end, np.uint32)
    for token in range(len(ids)):
        if gaps[token] != JOINED:
            codes[starts[token] - 1] = 32 if gaps[token] == SPACE else 10
        for at in range(lengths[ids[token]]):
            codes[starts[token] + at] = letters[firsts[ids[token]] + at]
    return codes, starts, ends


def encode(strings: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Return the distinct strings in order of first appearance, and each string's place among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(places.__getitem__, strings), np.int32, len(strings))
    return list(places), ids


def before(values: np.ndarray) -> np.ndarray:
    """The value before each, and 0 for the first."""
    moved = np.zeros(len(values), values.dtype)
    moved[1:] = values[:-1]
    return moved


def after(values: np.ndarray) -> np.ndarray:
    moved = np.zeros(len(values), values.dtype)
    moved[:-1] = values[1:]
    return moved


def word_counts(tokens: Tokens, counted: np.ndarray) -> csr_array:
    """Rows x the batch's words: how often each occurs among the counted tokens."""
    ids = tokens.ids[counted]
    counts = csr_array(
        (np.ones(len(ids), np.float32), ids, kept_offsets(tokens.offsets, counted)), (len(tokens), len(tokens.words))
    )
    counts.sum_duplicates()
    return counts


def document_counts(tokens: Tokens, counted: np.ndarray) -> np.ndarray:
    """For each of the batch's words, the rows that have it among their counted tokens."""
    counts = np.zeros(len(tokens.words), np.int64)
    _count_rows(tokens.ids, tokens.offsets, counted, counts)
    return counts


@kernel
def _count_rows(ids: np.ndarray, offsets: np.ndarray, counted: np.ndarray, counts: np.ndarray) -> None:
    last_row = np.full(len(counts), -1, np.int32)
    for row in range(len(offsets) - 1):
        for token in range(offsets[row], offsets[row + 1]):
            if counted[token] and last_row[ids[token]] != row:
                last_row[ids[token]] = row
                counts[ids[token]] += 1


def distinct_pairs(ones: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct pair of numbers: the first of the two, and how often the pair occurs."""
    pairs, counts = np.unique(ones << 32 | others, return_counts=True)
    return pairs >> 32, counts
