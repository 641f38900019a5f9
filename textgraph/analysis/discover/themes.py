"""Groups the size of a class: communities of a neighbour graph, tidied by their centroids."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from textgraph.analysis.discover.clusters import membership, neighbour_graph, products
from textgraph.analysis.discover.louvain import louvain
from textgraph.core.linalg import each_entry, squared_lengths, unit_rows, with_data
from textgraph.graphs.neighbours import nearest, strongest

_CANDIDATES = 20
_RESOLUTION = 5.5
_ROWS_A_RESOLUTION = 500  # a small corpus gets a lower one, or every few rows would be a theme
_CENTROID_TOPICS = 0.12  # in a row's closeness to a group, beside 1 for TF-IDF
_NEIGHBOUR_VOTE = 0.08
_SAME = 0.5  # the cosine of two centroids, less most of the mean that all long texts share
_CENTRING = 0.7
_PASSES = 5


def find_themes(tfidf: csr_array, topics: np.ndarray, graph: csr_array, seed: int) -> np.ndarray:
    """Return each row's cluster."""
    graph = neighbour_graph(tfidf, topics, graph + nearest(topics, topics, _CANDIDATES, skip_self=True))
    groups = louvain(
        graph, float(np.clip(len(topics) / _ROWS_A_RESOLUTION, 1, _RESOLUTION)), np.random.default_rng(seed)
    )
    groups = _rejoined(tfidf, graph, groups)
    for _ in range(_PASSES):
        groups = _closest_groups(tfidf, topics, graph, groups)
    return groups


def _rejoined(tfidf: csr_array, graph: csr_array, groups: np.ndarray) -> np.ndarray:
    """Modularity cuts up a theme that fills much of a corpus. Join the parts whose centroids agree."""
    members, mean = membership(groups), _CENTRING * tfidf.mean(0)
    edges, centroids = csr_array(members @ graph @ members.T), csr_array(members @ tfidf / members.sum(1)[:, None])
    offsets = centroids @ mean - mean @ mean / 2  # subtracting the mean itself would make the centroids dense
    lengths = np.sqrt((squared_lengths(centroids) - 2 * offsets).clip(1e-9))
    centred = products(edges, centroids, centroids) - each_entry(edges, offsets) - offsets[edges.indices]
    same = centred >= _SAME * each_entry(edges, lengths) * lengths[edges.indices]
    return connected_components(with_data(edges, same) > 0)[1][groups]


def _closest_groups(tfidf: csr_array, topics: np.ndarray, graph: csr_array, groups: np.ndarray) -> np.ndarray:
    """Move each row to the closest of its own and its neighbours' groups, not counting its own words in either."""
    members = membership(groups)
    sums, choices = csr_array(members @ tfidf), csr_array(members @ graph + members)  # groups x rows
    own = each_entry(choices, np.arange(len(choices.indptr) - 1)) == groups[choices.indices]
    lengths = each_entry(choices, np.sqrt(squared_lengths(sums)).clip(1))
    closeness = (products(choices, sums, tfidf) - own) / lengths
    closeness += _CENTROID_TOPICS * products(choices, unit_rows(members @ topics), topics)
    closeness += _NEIGHBOUR_VOTE * (choices.data - own) / graph.sum(0).clip(1e-9)[choices.indices]
    best = strongest(csr_array(with_data(choices, 2 + closeness).T), 1)  # which keeps only positive entries
    return np.unique(best.indices, return_inverse=True)[1]
