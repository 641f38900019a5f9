"""Every run of content words in a text that could be a key phrase, with its score."""

from typing import NamedTuple

import numpy as np

from textgraph.core.jit import kernel
from textgraph.text.grammar import Grammar
from textgraph.text.keyword_weights import KeywordWeights

_PRIME = np.uint64(0x9E3779B97F4A7C15)


class Candidates(NamedTuple):
    """Each row's distinct phrases, each at its best occurrence."""

    firsts: np.ndarray  # positions among the pieces
    lasts: np.ndarray
    scores: np.ndarray  # log odds
    offsets: np.ndarray  # [rows + 1]


@kernel
def find_candidates(
    offsets: np.ndarray, word_scores: np.ndarray, idf: np.ndarray, grammar: Grammar, weights: KeywordWeights
) -> Candidates:
    """`offsets` may be any consecutive part of the batch's. The scores and IDF are each piece's."""
    hashes, scripts, widths, continues, inside, telling, openings, closings, phrases = grammar
    by_width, word_score, extra_word = weights.by_width, weights.word_score, weights.extra_word
    rare_opening, rare_neighbour, set_phrase = weights.rare_opening, weights.rare_neighbour, weights.set_phrase
    late, spread, repeated, widest = weights.late, weights.spread, weights.repeated, by_width.shape[1] - 1
    room = (offsets[-1] - offsets[0]) * weights.most_pieces
    firsts, lasts, scores = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.float64)
    earliest, latest, counts = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    keys, found_before, found = np.empty(room, np.uint64), np.zeros(len(offsets), np.int64), 0
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        mask = 1
        while mask < (end - start) * weights.most_pieces:
            mask = 2 * mask + 1
        table = np.full(mask + 1, -1, np.int32)  # the row's phrases by their hashes
        for first in range(start, end):
            if openings[first] == -np.inf:
                continue
            key, width, words, scored, total, tells = np.uint64(0), 0, 0, 0, 0.0, False
            for last in range(first, min(first + weights.most_pieces, end)):
                width += widths[last]
                if last > first and (not continues[last] or width > widest):
                    break
                key, tells = (key + hashes[last]) * _PRIME, tells or telling[last]
                if word_scores[last] > 0:
                    words += scored == 0 or not inside[last]
                    scored += 1
                    total += word_scores[last]
                if scored == 0 or (last + 1 < end and inside[last + 1]):
                    continue
                script = scripts[last]
                score = openings[first] + rare_opening[script] * idf[first]
                if continues[first]:
                    score += rare_neighbour[script] * idf[first - 1]
                score += closings[last] + by_width[script, min(width, widest)]
                score += word_score[script] * np.log(total / scored) + extra_word[script] * (words - 1)
                if last + 1 < end and continues[last + 1]:
                    score += rare_neighbour[script] * idf[last + 1]
                if phrases[first] >> last - first & 1:
                    score += set_phrase[script]
                if not tells:
                    score += weights.says_little

                slot = np.int64(key >> np.uint64(32)) & mask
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
            script = scripts[lasts[phrase]]
            scores[phrase] += spread[script] * (latest[phrase] - earliest[phrase]) / (end - start)
            scores[phrase] += late[script] * (earliest[phrase] - start) / (end - start)
            if counts[phrase] > 1 and lasts[phrase] > firsts[phrase]:  # a word's own score already counts its repeats
                scores[phrase] += repeated[script] * np.log(min(counts[phrase], weights.enough_repeats))
        found_before[row + 1] = found
    return Candidates(firsts[:found], lasts[:found], scores[:found], found_before)
