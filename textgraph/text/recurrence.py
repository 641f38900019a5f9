"""Learn a corpus's names and set phrases from how they recur.

One is in several rows, no one neighbour nearly always precedes or follows it (its accessor variety), and wherever it
is cut, one part seldom occurs outside it (its cohesion).
"""

from dataclasses import dataclass

import numpy as np

from textgraph.core.ragged import concatenated_ranges
from textgraph.text.characters import distinct_spans
from textgraph.text.kinds import PUNCTUATION, STOP, Kind
from textgraph.text.markup import SIGNS, is_markup
from textgraph.text.names import Names, span_hashes
from textgraph.text.phrase_words import PhraseWords
from textgraph.text.tokens import JOINED, LINE_BREAK, Tokens, after, before, distinct_pairs

_FEWEST_ROWS = 3
_WIDEST = 8  # a word in another script is as wide as two Chinese characters
_USUAL_NEIGHBOUR = 0.75  # a run with the same neighbour more often than this is part of something longer
_COHESION = 0.6  # its share of the occurrences of its rarer part, wherever it is cut
_OUTER_SHARE = 0.2  # its share of the occurrences of any name within it: a city is no part of its streets


@dataclass
class _Pieces:
    """The tokens, with each word that the segmenter only guessed cut into characters."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    ids: np.ndarray
    rows: np.ndarray
    widths: np.ndarray  # of all the pieces before each, and then of all
    opens: np.ndarray  # whether a name may start with it,
    closes: np.ndarray  # end with it,
    goes_on: np.ndarray  # and hold both it and the next
    left: np.ndarray  # its neighbours, or -1
    right: np.ndarray

    @classmethod
    def cut(cls, tokens: Tokens) -> "_Pieces":
        text, listed, chinese = tokens.spelt_out(), PhraseWords(), tokens.spellings.chinese[tokens.ids]
        lettered = chinese & (tokens.gaps == JOINED) & before((tokens.kinds == Kind.ALPHABETIC) & ~chinese)  # A/市长
        guessed = (tokens.kinds == Kind.UNLISTED) | (lettered & (tokens.kinds > Kind.NUMBER))
        starts, offsets = concatenated_ranges(text.starts, np.where(guessed, text.ends, text.starts + 1))
        owners = np.repeat(np.arange(len(guessed)), np.diff(offsets))
        starts, ends = starts.astype(np.int32), np.where(guessed[owners], starts + 1, text.ends[owners]).astype("i4")
        gaps, (words, ids) = np.zeros(len(owners), np.uint8), distinct_spans(text.codes, starts, ends)
        gaps[offsets[:-1]] = tokens.gaps
        kinds, chinese, lone = tokens.kinds[owners], chinese[owners], ends - starts == 1

        endings = set(listed.endings)
        wordlike = (kinds != PUNCTUATION) & ~is_markup(tokens, tokens.where(SIGNS.__contains__))[owners]
        adjacent = wordlike & before(wordlike) & (gaps != LINE_BREAK) & ((gaps == JOINED) | ~chinese & ~before(chinese))
        # The only stop words in a name are like those of 魅力之城 and "degrees of freedom".
        barred = (kinds == STOP) & ~(chinese & lone) & ~tokens.where("of".__eq__)[owners]
        barred |= tokens.where({*listed.fillers, *listed.negations}.__contains__)[owners]
        closes = (kinds > Kind.ADVERB) & (kinds != Kind.CIRCUMSTANCE)
        closes &= ~np.fromiter(map(set(listed.fillers).__contains__, words), bool)[ids]  # which a guess may hold
        opens = closes | (kinds == Kind.NUMBER) | (kinds == Kind.ADVERB)
        ending = np.fromiter((word[-1] in endings for word in words), bool)[ids]
        opens &= ~(lone & ending & adjacent & ~before(ending))  # 曲塘/路/交汇
        closes &= ~(lone & (kinds == Kind.VERB) & ~before(lone))  # 公园/建

        rows = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))[owners]
        widths = np.append(0, np.where(chinese, ends - starts, 2 - lone).cumsum())
        alike = np.where(~chinese & after(chinese), len(words), ids)  # 5栋 and C栋 are one context
        left, right = np.where(adjacent, before(alike), -1), np.where(after(adjacent), after(alike), -1)
        goes_on = after(adjacent & ~barred) & ~barred
        return cls(text.codes, starts, ends, ids, rows, widths, opens, closes, goes_on, left, right)


def recurring_names(tokens: Tokens) -> Names:
    """Count the runs of two pieces, then of three, and so on, lengthening only those that recur."""
    pieces = _Pieces.cut(tokens.sample())
    firsts, names = np.arange(len(pieces.ids)), []
    counts_at = [np.bincount(pieces.ids).astype(np.int32)[pieces.ids]]  # by length, of the run from each piece
    commonest_name = np.zeros(len(firsts), np.int32)  # within the run from each piece
    for span in range(1, _WIDEST):
        recurs = np.minimum(counts_at[-1], after(counts_at[-1]))[firsts] >= _FEWEST_ROWS
        firsts = firsts[recurs & pieces.goes_on[firsts + span - 1]]
        lasts = firsts + span
        keys = span_hashes(pieces.codes, pieces.starts[firsts], pieces.ends[lasts])
        _, seen, runs, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        first, last = firsts[seen], lasts[seen]
        is_name = 2 * np.bincount(runs, pieces.opens[firsts] & pieces.closes[lasts]) > counts
        is_name &= pieces.widths[last + 1] - pieces.widths[first] <= _WIDEST
        is_name &= np.bincount(distinct_pairs(runs, pieces.rows[firsts])[0], minlength=len(counts)) >= _FEWEST_ROWS
        for side in pieces.left[firsts], pieces.right[lasts]:
            usual = np.zeros_like(counts)
            np.maximum.at(usual, *distinct_pairs(runs[side >= 0], side[side >= 0]))
            is_name &= usual <= _USUAL_NEIGHBOUR * counts
        rarer_parts = [np.minimum(counts_at[n][first], counts_at[span - 1 - n][first + n + 1]) for n in range(span)]
        is_name &= counts >= _COHESION * np.max(rarer_parts, axis=0)
        commonest_name = np.maximum(commonest_name, after(commonest_name))
        is_name &= counts >= _OUTER_SHARE * commonest_name[first]
        counts_at.append(np.zeros(len(pieces.ids), np.int32))
        counts_at[-1][firsts] = counts[runs]
        commonest_name[firsts] = np.maximum(commonest_name[firsts], (counts * is_name)[runs])
        names.append([pieces.starts[first[is_name]], pieces.ends[last[is_name]]])
    return Names.at(pieces.codes, *np.hstack(names))
