"""Each row's strongest dot products with a set of keys, without forming the matrix of all of them."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.jit import in_threads, kernel, spans
from textgraph.nodes import Matrix

_BLOCK = 256


def nearest(queries: Matrix, keys: Matrix, k: int, skip_self: bool = False) -> csr_array:
    """Return queries x keys, holding each row's k largest positive products. Ties go to the earlier key."""
    columns = keys.T.tocsr() if isinstance(keys, csr_array) else keys.T

    def block(rows: slice) -> csr_array:
        products = csr_array(queries[rows] @ columns)
        if skip_self:
            products.setdiag(0, rows.start)
        products.sort_indices()
        return strongest(products, k)

    from scipy.sparse import vstack

    return csr_array(vstack(in_threads(block, spans(queries.shape[0], _BLOCK))))


def strongest(matrix: csr_array, k: int) -> csr_array:
    """Keep each row's k largest positive entries."""
    columns = np.zeros((matrix.shape[0], k), np.int32)
    values = np.zeros((matrix.shape[0], k), np.float32)
    _strongest(matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False), columns, values)
    return from_lists(columns, values, matrix.shape[1])


def undirected(edges: csr_array, max_degree: int) -> csr_array:
    """Add each edge's reverse. A hub then keeps only its strongest incoming edges."""
    return strongest(csr_array(edges.maximum(edges.T)), max_degree)


def from_lists(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    kept = values > 0
    offsets = np.concatenate([[0], np.cumsum(kept.sum(1))]).astype(np.int32)
    return csr_array((values[kept], columns[kept], offsets), shape=(len(columns), width))


@kernel
def offer(columns: np.ndarray, values: np.ndarray, column: int, value: float) -> None:
    """Insert into a list that is sorted by falling value, dropping its last entry."""
    place = len(values) - 1
    while place > 0 and values[place - 1] < value:
        values[place], columns[place] = values[place - 1], columns[place - 1]
        place -= 1
    values[place], columns[place] = value, column


@kernel
def _strongest(offsets: np.ndarray, indices: np.ndarray, data: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(columns)):
        for at in range(offsets[row], offsets[row + 1]):
            if data[at] > values[row, -1]:
                offer(columns[row], values[row], indices[at], data[at])
