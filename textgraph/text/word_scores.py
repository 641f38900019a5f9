"""How much each word matters to its own text: TextRank, grammatical salience and TF-IDF, mixed 1:1:2."""

import numpy as np

from textgraph.core.jit import kernel

WINDOW = 3  # each content word is linked to the two before it
DAMPING = 0.85
_TOLERANCE = 1e-3  # on the mean change in a rank, where ranks average 1


@kernel
def textrank(sequence: np.ndarray, size: int) -> np.ndarray:
    """PageRank, times `size`, on the graph whose edges count how often two words share a window of `sequence`."""
    degree = np.zeros(size)
    for i in range(len(sequence)):
        for j in range(max(0, i - WINDOW + 1), i):
            if sequence[i] != sequence[j]:
                degree[sequence[i]] += 1
                degree[sequence[j]] += 1
    rank, share, received = np.ones(size), np.empty(size), np.empty(size)
    for _ in range(100 if size > 1 else 0):
        for word in range(size):
            share[word], received[word] = rank[word] / degree[word], 0
        for i in range(len(sequence)):
            for j in range(max(0, i - WINDOW + 1), i):
                if sequence[i] != sequence[j]:
                    received[sequence[i]] += share[sequence[j]]
                    received[sequence[j]] += share[sequence[i]]
        change = 0.0
        for word in range(size):
            updated = 1 - DAMPING + DAMPING * received[word]
            change += abs(updated - rank[word])
            rank[word] = updated
        if change < _TOLERANCE * size:
            break
    return rank


@kernel
def score_words(ids: np.ndarray, offsets: np.ndarray, salience: np.ndarray, idf: np.ndarray) -> np.ndarray:
    """Give each token its word's score in its row, from 0 to 1. Tokens of no salience take no part, and score 0."""
    scores = np.zeros(len(ids), np.float32)
    node_of = np.full(len(idf), -1, np.int32)
    sequence = np.empty(len(ids), np.int32)
    for row in range(len(offsets) - 1):
        tokens = range(offsets[row], offsets[row + 1])
        grammar, counts, tfidf = np.zeros(len(tokens)), np.zeros(len(tokens)), np.zeros(len(tokens))
        length = size = 0
        for token in tokens:
            if salience[token] > 0:
                if node_of[ids[token]] < 0:
                    node_of[ids[token]] = size
                    size += 1
                node = sequence[length] = node_of[ids[token]]
                length += 1
                grammar[node] = max(grammar[node], salience[token])
                counts[node] += 1
                tfidf[node] = idf[ids[token]] * (1 + np.log(counts[node]))
        rank = textrank(sequence[:length], size)
        top_rank = top_grammar = top_tfidf = 0.0
        for node in range(size):
            top_rank, top_grammar = max(top_rank, rank[node]), max(top_grammar, grammar[node])
            top_tfidf = max(top_tfidf, tfidf[node])
        for token in tokens:
            if salience[token] > 0:
                node = node_of[ids[token]]
                scores[token] = (rank[node] / top_rank + grammar[node] / top_grammar + 2 * tfidf[node] / top_tfidf) / 4
        for token in tokens:
            node_of[ids[token]] = -1
    return scores


@kernel
def top_words(ids: np.ndarray, offsets: np.ndarray, scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return one token for each of a row's `count` best words, and the offsets of the rows among them."""
    left = scores.copy()
    chosen, chosen_offsets = np.empty(len(ids), np.int64), np.zeros(len(offsets), np.int64)
    found = 0
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        for _ in range(min(count, end - start)):
            best = start
            for token in range(start, end):
                if left[token] > left[best]:
                    best = token
            if left[best] == 0:
                break
            chosen[found] = best
            found += 1
            for token in range(best, end):
                if ids[token] == ids[best]:
                    left[token] = 0
        chosen_offsets[row + 1] = found
    return chosen[:found], chosen_offsets
