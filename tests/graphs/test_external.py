import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from textgraph.core.nodes import Nodes
from textgraph.graphs import Context, link_corpus


def rows(words, links):
    return Nodes({"words": csr_array(np.array(words, np.float32))}, {"links": csr_array(np.array(links, np.float32))})


def link(corpus, context, **settings):
    linkers = link_corpus(corpus, ["external"], {"external": settings}, context)
    return linkers["external"], corpus.edges["external"].toarray()


PAIRED = np.eye(2, dtype=np.float32).repeat(2, 0)


@pytest.mark.parametrize("source", [{"word_vectors": PAIRED}, {"synonyms": [[0, 1], [2, 3]]}])
def test_similar_words_rescue_rows_that_share_no_word(source):
    notes = []
    linker, edges = link(rows(np.eye(4), np.zeros((4, 4))), Context(note=notes.append, **source), neighbours=2)
    assert ((edges > 0) == PAIRED @ PAIRED.T - np.eye(4)).all()
    assert "4 isolated nodes became 0" in notes[0]
    new = Nodes({"words": csr_array(np.eye(1, 4, 3))}, {"structure": csr_array(np.eye(1, 4))})
    assert sorted(linker.connect(new).indices) == [0, 2, 3]


def test_without_text_words_are_similar_when_they_occur_together():
    random = np.random.default_rng(0)
    x, links = random.random((20, 12)) * (random.random((20, 12)) < 0.4), np.eye(20, k=1) + np.eye(20, k=-1)
    _, edges = link(rows(x, links), Context(), keywords=3, similar_words=2, neighbours=2)

    def best(matrix, count):
        return matrix * (matrix >= np.sort(matrix)[:, [-count]])

    keywords = best(x * (np.log(21 / ((x > 0).sum(0) + 1)) + 1), 3)
    assert keywords.any(0).all()
    reach = keywords @ (np.eye(12) + best(cosine_similarity(x.T) - np.eye(12), 2))
    added = best(cosine_similarity(reach) - np.eye(20), 2)
    np.testing.assert_allclose(edges, np.maximum(links, np.maximum(added, added.T)), atol=1e-5)


def test_rows_with_no_words_stay_isolated():
    assert not link(rows(np.zeros((3, 2)), np.zeros((3, 3))), Context())[1].any()
