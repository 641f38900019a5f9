"""A batch of tokenised texts, as flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from textgraph.store import stored

JOINED, SPACE, LINE_BREAK = range(3)


@stored("tokens")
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

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Return a mask of the tokens whose word passes the test, which runs once for each distinct word."""
        return np.fromiter(map(bool, map(test, self.words)), bool, len(self.words))[self.ids]

    def take(self, rows: slice | np.ndarray) -> "Tokens":
        """Return these rows as if they had been tokenised alone."""
        positions, offsets = gather(self.offsets[:-1][rows], self.offsets[1:][rows])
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


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Return where each of these consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def gather(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions in every range `start:end`, one range after another, and the offsets of the ranges."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]), offsets
