"""Every run of content words in a text that could be a key phrase, with its score."""

from typing import NamedTuple

import numpy as np

from textgraph.core.jit import kernel
from textgraph.text.grammar import Grammar
from textgraph.text.keyword_weights import KeywordWeights

MAX_TOKENS = 7  # "state-of-the-art"


class Candidates(NamedTuple):
    """Each row's distinct phrases, each at its best occurrence."""

    firsts: np.ndarray  # positions among the tokens
    lasts: np.ndarray
    scores: np.ndarray  # log odds
    offsets: np.ndarray  # [rows + 1]


@kernel
def find_candidates(
    ids: np.ndarray,
    offsets: np.ndarray,
    word_scores: np.ndarray,
    idf: np.ndarray,
    grammar: Grammar,
    weights: KeywordWeights,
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
            opening = grammar.opening[first] + weights.rare_opening * idf[ids[first]]
            if grammar.continues[first]:
                opening += weights.rare_neighbour * idf[ids[first - 1]]
            phrase, width, words, total = -1, 0, 0, 0.0
            for last in range(first, min(first + MAX_TOKENS, end)):
                width += grammar.width[last]
                if last > first and (not grammar.continues[last] or width >= len(weights.by_width)):
                    break
                if word_scores[last] > 0:
                    words += 1
                    total += word_scores[last]
                score = opening + grammar.closing[last] + weights.by_width[min(width, len(weights.by_width) - 1)]
                score += weights.word_score * np.log(total / words) + weights.extra_word * (words - 1)
                if last + 1 < end and grammar.continues[last + 1]:
                    score += weights.rare_neighbour * idf[ids[last + 1]]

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
            scores[phrase] += weights.spread * (latest[phrase] - earliest[phrase]) / (end - start)
            if counts[phrase] > 1 and lasts[phrase] > firsts[phrase]:  # a word's own score already counts its repeats
                scores[phrase] += weights.repeated * np.log(min(counts[phrase], weights.enough_repeats))
        found_before[row + 1] = found
    return Candidates(firsts[:found], lasts[:found], scores[:found], found_before)
