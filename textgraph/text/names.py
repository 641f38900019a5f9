"""The corpus's own names and set phrases, learnt from how they recur and kept only as hashes.

One is in several rows, no one neighbour nearly always precedes or follows it (its accessor variety), and wherever it
is cut, one part seldom occurs outside it (its cohesion).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textgraph.core.jit import kernel
from textgraph.core.ragged import concatenated_ranges, kept_offsets
from textgraph.text.characters import PRIME, distinct_spans
from textgraph.text.kinds import PUNCTUATION, STOP, Kind
from textgraph.text.markup import SIGNS, is_markup
from textgraph.text.phrase_words import PhraseWords
from textgraph.text.spelling import character_hashes, spell
from textgraph.text.tokens import JOINED, LINE_BREAK, SpeltOut, Tokens, after, before, distinct_pairs
from textgraph.text.word_index import WordIndex, slot_of

_FEWEST_ROWS = 3
_MOST_PIECES, _WIDEST = 7, 8  # a word in another script is as wide as two Chinese characters
_USUAL_NEIGHBOUR = 0.75  # a run with the same neighbour more often than this is part of something longer
_COHESION = 0.6  # its share of the occurrences of its rarer part, wherever it is cut
_OUTER_SHARE = 0.2  # its share of the occurrences of any name within it: a city is no part of its streets


class _Pieces(NamedTuple):
    """The tokens, with each word that the segmenter only guessed cut into characters.

    A guess often straddles the edge of a name, as 县星沙 does in A7县星沙.
    """

    owners: np.ndarray  # the token that each was cut from
    starts: np.ndarray  # in the spelt-out text
    ends: np.ndarray
    hashes: np.ndarray
    gaps: np.ndarray
    guessed: np.ndarray

    @classmethod
    def cut(cls, tokens: Tokens, text: SpeltOut) -> "_Pieces":
        guessed = tokens.kinds == Kind.UNLISTED
        starts, offsets = concatenated_ranges(text.starts, np.where(guessed, text.ends, text.starts + 1))
        owners = np.repeat(np.arange(len(guessed)), np.diff(offsets))
        guessed, hashes, gaps = guessed[owners], tokens.spellings.whole[tokens.ids][owners], np.zeros(len(owners), "u1")
        hashes[guessed], gaps[offsets[:-1]] = character_hashes(text.codes[starts[guessed]]), tokens.gaps
        return cls(owners, starts, np.where(guessed, starts + 1, text.ends[owners]), hashes, gaps, guessed)


@dataclass
class Names(WordIndex):
    """Their hashes ascend, so that their order retells no text."""

    @classmethod
    def fit(cls, tokens: Tokens) -> "Names":
        """Count the runs of two pieces, then of three, and so on, lengthening only those that recur."""
        tokens, listed = tokens.sample(), PhraseWords()
        pieces = _Pieces.cut(tokens, tokens.spelt_out())
        owners, rows = pieces.owners, np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))[pieces.owners]
        kinds, chinese = tokens.kinds[owners], tokens.spellings.chinese[tokens.ids][owners]
        word = (kinds != PUNCTUATION) & ~is_markup(tokens, tokens.where(SIGNS.__contains__))[owners]
        adjacent = word & before(word) & (pieces.gaps != LINE_BREAK)
        adjacent &= (pieces.gaps == JOINED) | ~chinese & ~before(chinese)
        # The only stop words in a name are like those of 魅力之城 and "degrees of freedom".
        barred = (kinds == STOP) & ~(chinese & (tokens.lengths == 1)[owners]) & ~tokens.where("of".__eq__)[owners]
        barred |= tokens.where({*listed.fillers, *listed.negations}.__contains__)[owners]
        goes_on = after(adjacent & ~barred) & ~barred
        closes = (kinds > Kind.ADVERB) & (kinds != Kind.CIRCUMSTANCE)
        closes &= ~np.isin(pieces.hashes, spell(listed.fillers).whole)  # which a guess may hold
        opens = closes | (kinds == Kind.NUMBER) | (kinds == Kind.ADVERB)
        widths = np.append(0, np.where(chinese, pieces.ends - pieces.starts, (pieces.ends - pieces.starts).clip(max=2)))
        widths, neighbours = widths.cumsum(), np.unique(pieces.hashes, return_inverse=True)[1].astype(np.int32)
        alike = np.where(~chinese & after(chinese), len(neighbours), neighbours)  # 5栋 and C栋 are one context
        left, right = np.where(adjacent, before(alike), -1), np.where(after(adjacent), after(alike), -1)

        firsts, keys, names = np.arange(len(rows)), pieces.hashes, [pieces.hashes[:0]]
        counts_at = [np.bincount(neighbours).astype(np.int32)[neighbours]]  # by length, of the run from each piece
        commonest_name = np.zeros(len(rows), np.int32)  # within the run from each piece
        for span in range(1, _MOST_PIECES):
            kept = goes_on[firsts + span - 1] & (counts_at[-1][firsts] >= _FEWEST_ROWS)
            kept &= after(counts_at[-1])[firsts] >= _FEWEST_ROWS
            firsts = firsts[kept]
            lasts = firsts + span
            keys = _extend(keys[kept], pieces.hashes[lasts], pieces.gaps[lasts])
            distinct, seen, runs, counts = np.unique(keys, True, True, True)
            first, last = firsts[seen], lasts[seen]
            is_name = opens[first] & closes[last] & (widths[last + 1] - widths[first] <= _WIDEST)
            is_name &= np.bincount(distinct_pairs(runs, rows[firsts])[0], minlength=len(counts)) >= _FEWEST_ROWS
            for side in left[firsts], right[lasts]:
                usual = np.zeros_like(counts)
                np.maximum.at(usual, *distinct_pairs(runs[side >= 0], side[side >= 0]))
                is_name &= usual <= _USUAL_NEIGHBOUR * counts
            rarer_parts = [np.minimum(counts_at[n][first], counts_at[span - 1 - n][first + n + 1]) for n in range(span)]
            is_name &= counts >= _COHESION * np.max(rarer_parts, axis=0)
            commonest_name = np.maximum(commonest_name, after(commonest_name))
            is_name &= counts >= _OUTER_SHARE * commonest_name[first]
            counts_at.append(np.zeros(len(rows), np.int32))
            counts_at[-1][firsts] = counts[runs]
            commonest_name[firsts] = np.maximum(commonest_name[firsts], (counts * is_name)[runs])
            names.append(distinct[is_name])
        return cls(np.unique(np.concatenate(names)))

    def join(self, tokens: Tokens, kind_of_word: Callable[[str], int]) -> Tokens:
        """Make one token of each name, leftmost and longest, and one of whatever it leaves of a guess."""
        text = tokens.spelt_out()
        pieces = _Pieces.cut(tokens, text)
        inside = _match(pieces.hashes, pieces.gaps, self.hashes, self.table)
        if not inside.any():
            return tokens
        named = inside | after(inside)
        opens = ~inside & ((pieces.starts == text.starts[pieces.owners]) | named | before(named))
        firsts, lasts = np.flatnonzero(opens), np.flatnonzero(~after(~opens))
        starts, ends, owners = pieces.starts[firsts], pieces.ends[lasts], pieces.owners[lasts]
        words, ids = distinct_spans(text.codes, starts, ends)

        # A set phrase is of its last word's kind, but stray characters make a name.
        kinds, stray = tokens.kinds[owners], named & (pieces.ends - pieces.starts == 1)
        kinds[np.searchsorted(firsts, np.flatnonzero(stray), "right") - 1] = Kind.NAME
        kinds[named[firsts] & (kinds == STOP)] = Kind.NAME
        remnants = np.flatnonzero(~named[firsts] & (ends - starts < tokens.lengths[owners]))
        kinds[remnants] = [kind_of_word(words[word]) for word in ids[remnants].tolist()]
        offsets = kept_offsets(np.searchsorted(pieces.owners, tokens.offsets), opens).astype(np.int64)
        return Tokens(words, ids, offsets, kinds, pieces.gaps[firsts])


@kernel
def _extend(key: np.ndarray, piece: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """These hashes are saved with a model, so they never change."""
    return ((key ^ key >> np.uint64(29)) * PRIME + piece + gap) * PRIME


@kernel
def _match(pieces: np.ndarray, gaps: np.ndarray, names: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Mark each piece that is of one name with the piece before."""
    inside = np.zeros(len(pieces), np.bool_)
    for first in range(len(pieces)):
        key = pieces[first]
        for last in range(first + 1, first if inside[first] else min(first + _MOST_PIECES, len(pieces))):
            if gaps[last] == LINE_BREAK:
                break
            key = _extend(key, pieces[last], gaps[last])
            if table[slot_of(names, table, key)] >= 0:
                inside[first + 1 : last + 1] = True
    return inside
