from collections import Counter

import networkx as nx
import numpy as np
import pytest

from textgraph.text.word_scores import score_words, textrank, top_words


def pagerank(sequence):
    pairs = [*zip(sequence, sequence[1:], strict=False), *zip(sequence, sequence[2:], strict=False)]
    graph = nx.empty_graph(set(sequence))
    counts = Counter(frozenset(pair) for pair in pairs if pair[0] != pair[1])
    graph.add_weighted_edges_from((*pair, count) for pair, count in counts.items())
    ranks = nx.pagerank(graph, alpha=0.85, tol=1e-10, max_iter=1000)
    return np.array([ranks[word] for word in sorted(ranks)])


@pytest.mark.parametrize("length", [1, 2, 3, 8, 40, 500])
def test_textrank_is_pagerank(length):
    words, sequence = np.unique(np.random.default_rng(length).zipf(1.5, length), return_inverse=True)
    ranks = np.empty(len(words))
    textrank(sequence.astype(np.uint32), ranks, np.empty((3, len(words))))
    np.testing.assert_allclose(ranks / len(words), pagerank(sequence.tolist()), rtol=0.01)


def test_three_scores_are_mixed_one_one_two():
    ids = np.array([0, 1, 4, 0, 2, 3], np.int32)  # word 4 is a stop word
    salience, lone = np.array([0.5, 0.8, 0.4, 0.2, 0], np.float32), np.arange(5) == 3
    roles, kinds = (salience * (1 + lone))[:, None].astype(np.float32), ids.astype(np.uint8)
    idf = np.array([1, 2, 4, 3, 9], np.float32)
    rank, tfidf = pagerank([0, 1, 0, 2, 3]), np.array([1 + np.log(2), 2, 4, 3])
    expected = np.append((rank / rank.max() + salience[:4] / 0.8 + 2 * tfidf / 4) / 4, 0)
    np.testing.assert_allclose(score_words(ids, np.array([0, 6]), kinds, roles, lone, idf), expected[ids], atol=1e-3)


def test_top_words_are_distinct_and_scored():
    ids, scores = np.array([0, 1, 1, 2, 3, 0], np.int32), np.array([0.2, 0.9, 0.9, 0.5, 0, 0.4], np.float32)
    best, words, offsets = top_words(ids, np.array([0, 4, 4, 6]), scores, np.ones(4, bool), 2)
    assert (best.tolist(), words.tolist(), offsets.tolist()) == (scores[[1, 3, 5]].tolist(), [1, 2, 0], [0, 2, 2, 3])
    assert top_words(ids, np.array([0, 4]), scores, np.arange(4) != 1, 2)[1].tolist() == [2, 0]
