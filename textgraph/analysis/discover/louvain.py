"""Communities of a graph by the Louvain method (Blondel et al. 2008), at a cost that grows with its edges."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.analysis.discover.clusters import membership
from textgraph.core.jit import kernel

_MAX_SWEEPS = 20
_LEAST_GAIN = 1e-9  # so that rounding can't move a node back and forth


def louvain(graph: csr_array, resolution: float, random: np.random.Generator) -> np.ndarray:
    """Return each node's community in a symmetric graph. A higher resolution gives smaller communities."""
    graph = csr_array(graph, dtype=np.float64)
    penalty = resolution / max(graph.sum(), _LEAST_GAIN)
    communities = np.arange(graph.shape[0])
    while True:
        order = random.permutation(graph.shape[0])
        moved = _move_nodes(graph.indptr, graph.indices, graph.data, graph.sum(1), penalty, order)
        kept, moved = np.unique(moved, return_inverse=True)
        if len(kept) == len(moved):
            return communities
        members = membership(moved)
        graph, communities = csr_array(members @ graph @ members.T), moved[communities]


@kernel
def _move_nodes(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, degrees: np.ndarray, penalty: float, order: np.ndarray
) -> np.ndarray:
    """Move each node in turn to the neighbouring community that raises modularity most, until none moves."""
    communities, volumes, pull = np.arange(len(order)), degrees.copy(), np.zeros(len(order))
    for _ in range(_MAX_SWEEPS):
        moves = 0
        for node in order:
            best = home = communities[node]
            volumes[home] -= degrees[node]
            for at in range(indptr[node], indptr[node + 1]):
                if indices[at] != node:
                    pull[communities[indices[at]]] += data[at]
            best_gain = pull[home] - penalty * degrees[node] * volumes[home]
            for at in range(indptr[node], indptr[node + 1]):
                other = communities[indices[at]]
                gain = pull[other] - penalty * degrees[node] * volumes[other]
                if pull[other] > 0 and gain > best_gain + _LEAST_GAIN:
                    best, best_gain = other, gain
                pull[other] = 0
            communities[node] = best
            volumes[best] += degrees[node]
            moves += best != home
        if not moves:
            break
    return communities
