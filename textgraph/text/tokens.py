"""A batch of tokenised texts, as flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.ragged import concatenated_ranges, kept_offsets, offsets_of
from textgraph.text.spelling import Spellings, spell

JOINED, SPACE, LINE_BREAK = range(3)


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

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Return a mask of the tokens whose word passes the test, which runs once for each distinct word."""
        return np.fromiter(map(bool, map(test, self.words)), bool, len(self.words))[self.ids]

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

    @staticmethod
    def concatenate(parts: Sequence["Tokens"]) -> "Tokens":
        """Return the parts' rows as if they had been tokenised together."""
        words, renumbered = encode([word for part in parts for word in part.words])
        starts = offsets_of([len(part.words) for part in parts])
        nothing = np.empty(0, np.uint8)  # so that no parts make an empty batch
        return Tokens(
            words,
            np.concatenate([renumbered[:0], *(renumbered[starts[i] :][part.ids] for i, part in enumerate(parts))]),
            offsets_of(np.concatenate([nothing, *(np.diff(part.offsets) for part in parts)])),
            np.concatenate([nothing, *(part.kinds for part in parts)]),
            np.concatenate([nothing, *(part.gaps for part in parts)]),
        )


def encode(strings: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Return the distinct strings in order of first appearance, and each string's place among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(places.__getitem__, strings), np.int32, len(strings))
    return list(places), ids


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
    return np.bincount(word_counts(tokens, counted).indices, minlength=len(tokens.words))
