"""How alike rows are, and clusters of them, measured only along a graph's edges."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import kernel
from textgraph.core.linalg import each_entry, edge_dots, floats, squared_lengths, with_data
from textgraph.core.nodes import Matrix
from textgraph.graphs.neighbours import index_of, search, strongest

_CANDIDATES, _DEPTH = 20, 50
_NEIGHBOURS = 10
_TOPIC_WEIGHT = 3  # in an edge, beside 1 for the wording


@dataclass
class Clusters:
    sizes: np.ndarray
    features: dict[str, Matrix]  # clusters x width: sums over the members

    def merged(self, members: csr_array) -> "Clusters":
        return Clusters(members @ self.sizes, {name: members @ sums for name, sums in self.features.items()})

    def mean(self, edges: csr_array, left: str, right: str) -> np.ndarray:
        """For each edge, the mean product of a row at one end and a row at the other."""
        pairs = each_entry(edges, self.sizes) * self.sizes[edges.indices]
        return products(edges, self.features[left], self.features[right]) / pairs

    def cosine(self, edges: csr_array, name: str) -> np.ndarray:
        """For each edge, the cosine of the two centroids."""
        sums = self.features[name]
        lengths = np.sqrt(squared_lengths(sums)).clip(1e-9)
        return products(edges, sums, sums) / (each_entry(edges, lengths) * lengths[edges.indices])


def neighbour_graph(
    wording: csr_array,
    topics: np.ndarray,
    candidates: csr_array,
    weigh: Callable[[csr_array], np.ndarray] | None = None,
) -> csr_array:
    """Join each row to the rows most like it, among the candidates and those that share its rarer terms."""
    graph = csr_array(candidates + search(index_of(wording, _DEPTH), wording, _CANDIDATES, skip_self=True))
    shared = products(graph, wording, wording)
    alike = (shared + _TOPIC_WEIGHT * products(graph, topics, topics)) * (shared > 0)
    graph = strongest(with_data(graph, alike * weigh(graph) if weigh else alike), _NEIGHBOURS)
    return csr_array(graph + graph.T)


def membership(groups: np.ndarray) -> csr_array:
    """Groups x rows, with a 1 for each member. A row of group -1 is in none."""
    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    entries = np.ones(len(rows), np.float32), (groups[rows].astype(np.int32), rows)
    return csr_array(entries, (groups.max(initial=-1) + 1, len(groups)))


def products(edges: csr_array, left: Matrix, right: Matrix) -> np.ndarray:
    """left[i] . right[j] for each entry (i, j). With sparse rows it is quicker to have the longer ones on the left."""
    if isinstance(left, np.ndarray):
        return edge_dots(edges, left, right)
    arrays = ((matrix.indptr, matrix.indices, floats(matrix.data)) for matrix in (left, csr_array(right)))
    return _sparse_dots(edges.indptr, edges.indices, *arrays, left.shape[1])


@kernel
def _sparse_dots(indptr: np.ndarray, indices: np.ndarray, left: tuple, right: tuple, width: int) -> np.ndarray:
    (left_indptr, left_indices, left_data), (right_indptr, right_indices, right_data) = left, right
    out, spread = np.zeros(len(indices), np.float32), np.zeros(width, np.float32)
    for row in range(len(indptr) - 1):
        for at in range(left_indptr[row], left_indptr[row + 1]):
            spread[left_indices[at]] = left_data[at]
        for edge in range(indptr[row], indptr[row + 1]):
            for at in range(right_indptr[indices[edge]], right_indptr[indices[edge] + 1]):
                out[edge] += spread[right_indices[at]] * right_data[at]
        for at in range(left_indptr[row], left_indptr[row + 1]):
            spread[left_indices[at]] = 0
    return out
