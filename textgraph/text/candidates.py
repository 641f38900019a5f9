"""Every run of content words in a text that could be a key phrase, with its score."""

from typing import NamedTuple

import numpy as np

from textgraph.core.jit import kernel
from textgraph.text.grammar import Grammar

MAX_TOKENS = 7  # "state-of-the-art"
# Log odds by width. Chinese terms cluster at four characters, as English ones do at two words.
_BY_WIDTH = np.array([0, -9, 0, 0.5, 0.8, 0.5, 0.2, 0.1, -0.8, -1.2, -1.6])
_WORD_SCORE = 0.7  # times the log of the mean word score
_EXTRA_WORD = -0.3
_RARE_OPENING = 0.15  # times the IDF of the first word
_RARE_NEIGHBOUR = -0.1  # times the IDF of an adjoining word that is left out: it is likely part of the same term
_REPEATED_PHRASE = 0.8  # times the log of the count, up to _ENOUGH_REPEATS
_ENOUGH_REPEATS = 8
_SPREAD = 1.8  # times the share of the text between the first and last occurrence


class Candidates(NamedTuple):
    """Each row's distinct phrases, each at its best occurrence."""

    firsts: np.ndarray  # positions among the tokens
    lasts: np.ndarray
    scores: np.ndarray  # log odds
    offsets: np.ndarray  # [rows + 1]


@kernel
def find_candidates(
    ids: np.ndarray, offsets: np.ndarray, word_scores: np.ndarray, idf: np.ndarray, grammar: Grammar
) -> Candidates:
    """`offsets` may be any consecutive part of the batch's."""
    room = (offsets[-1] - offsets[0]) * MAX_TOKENS
    firsts, lasts, scores = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.float64)
    earliest, latest, counts = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    keys, found_before, found = np.empty(room, np.int64), np.zeros(len(offsets), np.int64), 0
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        # A trie in a hash table: a phrase's key is the phrase one token shorter, and its last word.
        mask = 1
        while mask < (end - start) * MAX_TOKENS:
            mask = 2 * mask + 1
        table = np.full(mask + 1, -1, np.int32)
        for first in range(start, end):
            if word_scores[first] == 0:
                continue
            opening = grammar.opening[first] + _RARE_OPENING * idf[ids[first]]
            if grammar.continues[first]:
                opening += _RARE_NEIGHBOUR * idf[ids[first - 1]]
            phrase, width, words, total = -1, 0, 0, 0.0
            for last in range(first, min(first + MAX_TOKENS, end)):
                width += grammar.width[last]
                if last > first and (not grammar.continues[last] or width >= len(_BY_WIDTH)):
                    break
                if word_scores[last] > 0:
                    words += 1
                    total += word_scores[last]
                score = opening + grammar.closing[last] + _BY_WIDTH[min(width, len(_BY_WIDTH) - 1)]
                score += _WORD_SCORE * np.log(total / words) + _EXTRA_WORD * (words - 1)
                if last + 1 < end and grammar.continues[last + 1]:
                    score += _RARE_NEIGHBOUR * idf[ids[last + 1]]

                key = (phrase + 1) * len(idf) + ids[last]
                slot = (key * 0x61C8864680B583EB >> 32) & mask
                while table[slot] >= 0 and keys[table[slot]] != key:
                    slot = (slot + 1) & mask
                if table[slot] < 0:
                    table[slot], keys[found], earliest[found], counts[found] = found, key, first, 0
                    found += 1
                phrase = table[slot]
                if counts[phrase] == 0 or score > scores[phrase]:
                    firsts[phrase], lasts[phrase], scores[phrase] = first, last, score
                latest[phrase] = first
                counts[phrase] += 1
        for phrase in range(found_before[row], found):
            scores[phrase] += _SPREAD * (latest[phrase] - earliest[phrase]) / (end - start)
            if counts[phrase] > 1 and lasts[phrase] > firsts[phrase]:  # a word's own score already counts its repeats
                scores[phrase] += _REPEATED_PHRASE * np.log(min(counts[phrase], _ENOUGH_REPEATS))
        found_before[row + 1] = found
    return Candidates(firsts[:found], lasts[:found], scores[:found], found_before)
