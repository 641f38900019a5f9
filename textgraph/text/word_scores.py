"""How much each word matters to its own text: TextRank, grammatical salience and TF-IDF, mixed 1:1:2."""

import numpy as np

from textgraph.core.jit import inlined, kernel

WINDOW = 3  # each content word is linked to the two before it
DAMPING = 0.85
_TOLERANCE = 1e-3  # on the mean change in a rank, where ranks average 1


@inlined
def textrank(sequence: np.ndarray, rank: np.ndarray, room: np.ndarray) -> None:
    """Fill in PageRank, with a mean of 1, on the graph whose edges count how often two words share a window."""
    size, outflow, share, received = len(rank), room[0], room[1], room[2]
    for word in range(size):
        rank[word], received[word] = 1, 0
    _pass_on(sequence, rank, received)  # which counts each word's edges
    for word in range(size):
        outflow[word] = 1 / received[word]
        share[word], received[word] = outflow[word], 0
    for _ in range(100 if size > 1 else 0):
        _pass_on(sequence, share, received)
        change = 0.0
        for word in range(size):
            updated = 1 - DAMPING + DAMPING * received[word]
            change += abs(updated - rank[word])
            rank[word], share[word], received[word] = updated, updated * outflow[word], 0
        if change < _TOLERANCE * size:
            break


@inlined
def _pass_on(sequence: np.ndarray, share: np.ndarray, received: np.ndarray) -> None:
    for at in range(len(sequence)):
        word, total = sequence[at], 0.0
        for step in range(1, WINDOW):
            if at >= step and sequence[at - step] != word:
                total += share[sequence[at - step]]
            if at + step < len(sequence) and sequence[at + step] != word:
                total += share[sequence[at + step]]
        received[word] += total


@kernel
def score_words(
    ids: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, roles: np.ndarray, lone: np.ndarray, idf: np.ndarray
) -> np.ndarray:
    """Give each token its word's score in its row, from 0 to 1.

    A kind's salience is its first role, halved for a word of one character. Tokens with none take no part.
    """
    scores, longest = np.zeros(len(ids), np.float32), 0
    for row in range(len(offsets) - 1):
        longest = max(longest, offsets[row + 1] - offsets[row])
    node_of, room = np.full(len(idf), -1, np.int32), np.empty((7, longest))
    sequence, places = np.empty(longest, np.uint32), np.empty(longest, np.int64)
    rank, grammar, tally, tfidf = room[3], room[4], room[5], room[6]
    for row in range(len(offsets) - 1):
        length = size = 0
        top_rank = top_grammar = top_tfidf = 0.0
        for token in range(offsets[row], offsets[row + 1]):
            word, salience = ids[token], roles[kinds[token], 0]
            if salience == 0:
                continue
            if node_of[word] < 0:
                node_of[word], grammar[size], tally[size] = size, 0, 0
                size += 1
            node = sequence[length] = node_of[word]
            places[length], length = token, length + 1
            grammar[node], tally[node] = max(grammar[node], salience / (1 + lone[word])), tally[node] + 1
            tfidf[node] = idf[word] * (1 + np.log(tally[node]) if tally[node] > 1 else 1)
            top_grammar, top_tfidf = max(top_grammar, grammar[node]), max(top_tfidf, tfidf[node])
        textrank(sequence[:length], rank[:size], room)
        for node in range(size):
            top_rank = max(top_rank, rank[node])
        for at in range(length):
            token, node = places[at], sequence[at]
            scores[token] = (rank[node] / top_rank + grammar[node] / top_grammar + 2 * tfidf[node] / top_tfidf) / 4
            node_of[ids[token]] = -1
    return scores


@kernel
def top_words(
    ids: np.ndarray, offsets: np.ndarray, scores: np.ndarray, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each row's `count` best allowed words, best first, as the three arrays of a CSR matrix of their scores."""
    room = min(len(ids), count * len(offsets)) + 1
    best, words, starts = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(offsets), np.int32)
    for row in range(len(offsets) - 1):
        start = end = np.int64(starts[row])
        for token in range(offsets[row], offsets[row + 1]):
            place, score, taken = end, scores[token], False
            if score == 0 or not allowed[ids[token]] or (end - start == count and score <= best[end - 1]):
                continue
            for earlier in range(start, end):
                taken |= words[earlier] == ids[token]
            if taken:
                continue
            while place > start and best[place - 1] < score:
                best[place], words[place] = best[place - 1], words[place - 1]
                place -= 1
            best[place], words[place], end = score, ids[token], min(end + 1, start + count)
        starts[row + 1] = end
    return best[: starts[-1]], words[: starts[-1]], starts
