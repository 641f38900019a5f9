"""Single matters: texts that use the same words, on the same topic, about the same place."""

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.analysis.discover.clusters import Clusters, membership, neighbour_graph
from textgraph.analysis.discover.louvain import louvain
from textgraph.analysis.discover.openings import Openings
from textgraph.core.linalg import each_entry, unit_rows, with_data
from textgraph.text import Kind

_HEADLINE_WEIGHT = 3  # on top of the 1 that every term of the opening has
_SURE_PLACE, _BELONGS = 0.95, 0.5  # a row below both is a stray
# Each round's least likeness for an edge, and resolution. Modularity cuts up a matter that fills much of a corpus, so
# the last round joins all that are close.
_ROUNDS = (0.34, 8), (0.34, 2), (0.5, 0)
_USUAL_ROWS = 10_000
_ENOUGH_NAMES = 0.5  # the share of their names that two texts on one matter have in common: addresses vary
_NAME_PRIOR = 0.3  # a name of this weight counts as much as having none
_NAMELESS_COST = 0.8  # times the share of the corpus's headlines that name a place


def find_incidents(
    openings: Openings, name_shares: np.ndarray, topics: np.ndarray, graph: csr_array, seed: int
) -> np.ndarray:
    """Return each row's cluster: a community of the graph, once the edges between different matters are cut.

    Later rounds compare clusters, whose centroids are surer than single texts, and so rejoin a matter's parts.
    """
    rows, random = len(topics), np.random.default_rng(seed)
    rarity = np.log((rows + 1) / openings.counts.clip(1))
    numbers = openings.holding(openings.tokens.kinds[openings.owners] == Kind.NUMBER).sum(0)
    rarity[(numbers > 0) & (openings.counts == 1)] = 0  # a ticket's number must not part it from its copies
    terms = csr_array(openings.mentions + _HEADLINE_WEIGHT * openings.headlines)
    features = {
        "topics": topics,
        "problem": unit_rows(_weighted(terms, rarity * (1 - name_shares))),
        "names": _weighted(openings.headlines, name_shares * rarity / np.log(rows + 1)),
        "mentions": _weighted(openings.mentions, name_shares > 0),
    }
    # Where most texts say where they are, two that don't are less likely to be about one thing.
    nameless = 1 - _NAMELESS_COST * float(np.mean(features["names"].sum(1) > _NAME_PRIOR))
    singles, groups = Clusters(np.ones(rows, np.float32), features), np.arange(rows)
    wording = unit_rows(_weighted(terms, rarity))
    graph = neighbour_graph(wording, topics, graph, lambda edges: _same_place(singles, edges, nameless))
    for least, resolution in _ROUNDS:
        members = membership(groups)
        clusters, edges = singles.merged(members), csr_array(members @ graph @ members.T)
        inner = each_entry(edges, np.arange(edges.shape[0])) == edges.indices
        kept = inner | (_same_problem(clusters, edges) * _same_place(clusters, edges, nameless) >= least)
        # A matter is no larger in a larger corpus, though a community would be.
        scaled = resolution * max(1, rows / _USUAL_ROWS)
        groups = louvain(with_data(edges, edges.data * kept), scaled, random)[groups]
        groups = _without_strays(singles, groups, nameless)
    return groups


def _without_strays(singles: Clusters, groups: np.ndarray, nameless: float) -> np.ndarray:
    """Part from its cluster each row that only a chain of neighbours ties to the cluster's place."""
    members, rows = membership(groups), np.arange(len(groups))
    both = singles.merged(csr_array(vstack([members, membership(rows)])))  # the clusters, and then the rows
    edges = csr_array((members.data, members.indices + members.shape[0], members.indptr))
    edges.resize(len(both.sizes), len(both.sizes))
    place = _same_place(both, edges, nameless)
    strays = members.indices[(place < _SURE_PLACE) & (place * _same_problem(both, edges) < _BELONGS)]
    return np.unique(np.where(np.isin(rows, strays), len(rows) + rows, groups), return_inverse=True)[1]


def _same_problem(clusters: Clusters, edges: csr_array) -> np.ndarray:
    """The geometric mean of the likeness in wording, names apart, and in topic."""
    return np.sqrt(clusters.cosine(edges, "problem") * clusters.mean(edges, "topics", "topics").clip(0))


def _same_place(clusters: Clusters, edges: csr_array, nameless: float) -> np.ndarray:
    """From 0 to 1: how far each end mentions what the other's headlines name. It is `nameless` if they name nothing."""
    shared = clusters.mean(edges, "names", "mentions") + clusters.mean(edges, "mentions", "names")
    named = clusters.features["names"].sum(1) / clusters.sizes
    stated = each_entry(edges, named) + named[edges.indices]
    return ((shared / _ENOUGH_NAMES + _NAME_PRIOR * nameless) / (stated + _NAME_PRIOR)).clip(max=1)


def _weighted(matrix: csr_array, by_column: np.ndarray) -> csr_array:
    weighted = with_data(matrix, (matrix.data * by_column[matrix.indices]).astype(np.float32)).copy()
    weighted.eliminate_zeros()
    return weighted
