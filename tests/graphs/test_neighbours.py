import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array
from sklearn.preprocessing import normalize

from textgraph.graphs.cells import Cells
from textgraph.graphs.neighbours import index_of, nearest, search, undirected


def brute_force(products, k):
    kept = np.zeros_like(products)
    order = np.argsort(-products, axis=1, kind="stable")[:, :k]
    np.put_along_axis(kept, order, np.take_along_axis(products, order, 1), 1)
    return kept.clip(0)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(1, 30), st.integers(1, 12), st.booleans(), st.booleans())
def test_small_searches_are_exact_and_ties_go_to_the_earlier_key(seed, rows, k, dense, skip_self):
    keys = np.random.default_rng(seed).integers(-2, 3, (rows, 6)).clip(0).astype(np.float32)
    products = keys @ keys.T * (1 - skip_self * np.eye(rows))
    given_keys = keys if dense else csr_array(keys)
    np.testing.assert_array_equal(nearest(given_keys, given_keys, k, skip_self).toarray(), brute_force(products, k))


@pytest.mark.parametrize("dense", [False, True])
def test_approximate_searches_find_most_neighbours_with_exact_weights(dense):
    random = np.random.default_rng(0)
    if dense:
        keys = normalize(
            random.normal(size=(50, 16))[random.integers(50, size=12_000)] + random.normal(size=(12_000, 16)) / 2
        )
        keys = keys.astype(np.float32)
        index, products = Cells.fit(keys, exact_rows=100), keys[:200] @ keys.T
    else:
        keys = csr_array(normalize(random_array((3000, 300), density=0.02, rng=random, format="csr")), dtype=np.float32)
        index, products = index_of(keys, depth=30), (keys[:200] @ keys.T).toarray()
    found = search(index, keys[:200], 10).toarray()
    assert ((found > 0) & (brute_force(products, 10) > 0)).sum() > 0.85 * 2000
    np.testing.assert_allclose(found[found > 0], products[found > 0], atol=1e-5)
    np.testing.assert_array_equal(search(index, keys[7:8], 10).toarray()[0], found[7])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(1, 6), st.integers(1, 4))
def test_a_shallow_search_scores_the_shortlist_that_its_partial_sums_give(seed, k, shortlist):
    """Every word is in 20 keys, so a depth of 8 reads each one's 8 heaviest. Whole weights make many ties."""
    random = np.random.default_rng(seed)
    keys = random.permuted(random.integers(1, 5, (60, 9)) * (np.arange(60) < 20)[:, None], axis=0).astype(np.float32)
    queries = random.integers(3, size=(10, 9)).astype(np.float32)
    candidates = brute_force(queries @ brute_force(keys.T, 8), shortlist * k) > 0
    found = search(index_of(csr_array(keys), 8, shortlist), csr_array(queries), k)
    np.testing.assert_array_equal(found.toarray(), brute_force(queries @ keys.T * candidates, k))


def test_a_hub_keeps_its_strongest_edges():
    star = np.zeros((5, 5), np.float32)
    star[1:, 0] = [0.1, 0.4, 0.3, 0.2]
    edges = undirected(csr_array(star), 2).toarray()
    np.testing.assert_array_equal(edges[0], np.float32([0, 0, 0.4, 0.3, 0]))
    np.testing.assert_array_equal(edges[1:], star[1:])
