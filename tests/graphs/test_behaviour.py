import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from tests.toy_graphs import adjacency, texts
from textgraph.graphs import Context, link_corpus

A = adjacency(30).numpy()


def linked():
    corpus = texts(30)
    corpus.edges["links"] = csr_array(2 * A)  # weights play no part
    return corpus, link_corpus(corpus, ["behaviour", "enhanced"], {}, Context())


def assert_holds_the_best(edges, similarity, count):
    """Ties at the last place may fall either way."""
    last = np.sort(similarity)[:, [-count]]
    assert edges[similarity > last + 1e-6].all()
    assert ((edges & (similarity >= last - 1e-6)).sum(1) >= np.minimum(count, (similarity > 0).sum(1))).all()
    return (similarity >= last - 1e-6) & (similarity > 0)


def test_both_graphs_follow_the_papers_algorithm():
    corpus, _ = linked()
    similarity = cosine_similarity(A + np.eye(30)) * (1 - np.eye(30))
    for name, count, given in ("behaviour", 3, np.zeros_like(A)), ("enhanced", 1, A):
        edges = corpus.edges[name].toarray() > 0
        allowed = assert_holds_the_best(edges, similarity, count)
        assert (edges == edges.T).all() and edges[given > 0].all() and not edges[-1].any()
        assert not edges[~(allowed | allowed.T | (given > 0))].any()


def test_a_new_rows_vector_is_its_edges_into_the_corpus():
    _, linkers = linked()
    new, given = texts(2), np.zeros((2, 30), np.float32)
    given[0, [3, 7]] = 1
    new.edges["structure"] = csr_array(given)
    edges = linkers["behaviour"].connect(new).toarray() > 0
    assert_holds_the_best(edges, cosine_similarity(given, A + np.eye(30)), 3)
    assert edges.sum(1).tolist() == [3, 0]
    assert linkers["enhanced"].connect(new).toarray()[0, [3, 7]].all()
