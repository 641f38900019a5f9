"""The corpus's own set phrases and names, learnt from how they recur and kept only as hashes.

A set phrase is in several rows, and no one neighbour nearly always precedes or follows it (its accessor variety).
A name is a set phrase that, wherever it is cut, leaves a part that seldom occurs outside it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textgraph.core.jit import kernel
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.kinds import Kind
from textgraph.text.pieces import Pieces, after, before

_MOST_PIECES = 7  # the bits of `Matches.phrases`
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(44)


class Matches(NamedTuple):
    """One value for each piece."""

    phrases: np.ndarray  # bit n is set if a set phrase runs from here to n pieces on
    inside: np.ndarray  # whether it is of one name with the piece before


@dataclass
class Lexicon:
    hashes: np.ndarray  # uint64, ascending, so that their order retells no text
    is_name: np.ndarray

    @classmethod
    def fit(cls, pieces: Pieces, weights: KeywordWeights) -> "Lexicon":
        """Count the runs of two pieces, then of three, and so on, lengthening only those that recur."""
        tokens, links = pieces.tokens, _links(pieces)
        rows = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))
        closes = (weights.roles[tokens.kinds, 0] > 0) & ~pieces.negation
        opens, goes_on = closes | (tokens.kinds == Kind.NUMBER), after(links)
        widths = np.append(0, np.cumsum(np.where(pieces.chinese, pieces.lengths, np.minimum(pieces.lengths, 2))))
        neighbours = np.unique(pieces.hashes, return_inverse=True)[1]
        left = np.where(pieces.adjacent, np.roll(neighbours, 1), -1)
        right = np.where(after(pieces.adjacent), np.roll(neighbours, -1), -1)

        firsts, keys = np.arange(len(rows)), pieces.hashes
        counts_at = [np.bincount(neighbours)[neighbours].astype(np.int32)]  # by length, of the run from each piece
        commonest_name = np.zeros(len(rows), np.int32)  # within the run from each piece
        hashes, names = [keys[:0]], [links[:0]]
        for span in range(1, _MOST_PIECES):
            kept = goes_on[firsts + span - 1] & (counts_at[-1][firsts] >= weights.phrase_rows)
            firsts = firsts[kept]
            lasts = firsts + span
            keys = _extend(keys[kept], pieces.hashes[lasts])
            distinct, seen, runs, counts = np.unique(keys, True, True, True)
            first, last = firsts[seen], lasts[seen]
            is_phrase = opens[first] & closes[last] & (widths[last + 1] - widths[first] <= weights.widest_phrase)
            is_phrase &= np.bincount(_pairs(runs, rows[firsts])[0], minlength=len(counts)) >= weights.phrase_rows
            for side in left[firsts], right[lasts]:
                usual = np.zeros_like(counts)
                np.maximum.at(usual, *_pairs(runs[side >= 0], side[side >= 0]))
                is_phrase &= usual <= weights.usual_neighbour * counts

            rarer_parts = [np.minimum(counts_at[n][first], counts_at[span - 1 - n][first + n + 1]) for n in range(span)]
            is_name = is_phrase & (counts >= weights.name_share * np.max(rarer_parts, axis=0))
            commonest_name = np.maximum(commonest_name, np.roll(commonest_name, -1))
            is_name &= counts >= weights.outer_name_share * commonest_name[first]  # a city is no part of its streets
            counts_at.append(np.zeros(len(rows), np.int32))
            counts_at[-1][firsts] = counts[runs]
            commonest_name[firsts] = np.maximum(commonest_name[firsts], (counts * is_name)[runs])
            hashes.append(distinct[is_phrase])
            names.append(is_name[is_phrase])
        ascending, order = np.unique(np.concatenate(hashes), return_index=True)
        return cls(ascending, np.concatenate(names)[order])

    def match(self, pieces: Pieces) -> Matches:
        """Names are matched leftmost and longest."""
        return Matches(*_match(pieces.hashes, _links(pieces), self.hashes, self.is_name, self._sieve))

    @cached_property
    def _sieve(self) -> np.ndarray:
        """Most runs are no phrase, and their leading bits say so without a search."""
        sieve = np.zeros(2 ** (64 - int(_SIEVE_SHIFT)), bool)
        sieve[self.hashes >> _SIEVE_SHIFT] = True
        return sieve


def _links(pieces: Pieces) -> np.ndarray:
    """A name may hold a stop word, as 魅力之城 does, but no filler."""
    filler = pieces.filler & ~pieces.guessed
    return pieces.adjacent & ~filler & ~before(filler)


def _pairs(runs: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct pair of a run and a value: the run, and how often the pair occurs."""
    pairs, counts = np.unique(runs << 32 | values, return_counts=True)
    return pairs >> 32, counts


@kernel
def _extend(key: np.ndarray, piece: np.ndarray) -> np.ndarray:
    """These hashes are saved with a model, so they never change."""
    return ((key ^ key >> np.uint64(29)) * _PRIME + piece) * _PRIME


@kernel
def _match(
    pieces: np.ndarray, links: np.ndarray, hashes: np.ndarray, is_name: np.ndarray, sieve: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    phrases, inside = np.zeros(len(pieces), np.uint8), np.zeros(len(pieces), np.bool_)
    for first in range(len(pieces)):
        key = pieces[first]
        for last in range(first + 1, min(first + _MOST_PIECES, len(pieces))):
            if not links[last]:
                break
            key = _extend(key, pieces[last])
            if not sieve[key >> _SIEVE_SHIFT]:
                continue
            low, high = 0, len(hashes) - 1
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if hashes[middle] < key else (low, middle)
            if hashes[low] == key:
                phrases[first] |= 1 << last - first
                if is_name[low] and not inside[first]:
                    inside[first + 1 : last + 1] = True
    return phrases, inside
