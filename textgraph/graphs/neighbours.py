"""Each row's strongest dot products with a set of keys, at a bounded cost a row."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import in_threads, spans
from textgraph.core.linalg import floats
from textgraph.core.nodes import Matrix
from textgraph.graphs.cells import Cells
from textgraph.graphs.postings import THOROUGH, Postings
from textgraph.graphs.ranking import from_lists, keep_strongest, new_lists

_ROWS_A_TASK = 25_000
Index = Postings | Cells


def index_of(keys: Matrix, depth: int = THOROUGH, shortlist: int = Postings.shortlist) -> Index:
    """`depth` and `shortlist` are for sparse rows: see `Postings`."""
    # Sorted, since a row's entries may come in the order of its words.
    return Postings(keys.sorted_indices(), depth, shortlist) if isinstance(keys, csr_array) else Cells.fit(floats(keys))


def search(index: Index, queries: Matrix, k: int, skip_self: bool = False) -> csr_array:
    """Return queries x keys, holding each row's k largest positive products."""
    if queries.shape[1] != index.keys.shape[1] or k < 1:
        raise ValueError(f"cannot find {k} neighbours of {queries.shape} in {index.keys.shape}")

    count = queries.shape[0]
    skipped, (columns, values) = np.arange(count) if skip_self else np.full(count, -1), new_lists(count, k)

    def fill(rows: slice) -> None:
        index.fill(queries if count <= size else queries[rows], skipped[rows], columns[rows], values[rows])

    size = min(_ROWS_A_TASK, max(count // 4, 250)) if skip_self else _ROWS_A_TASK  # new rows already come in threads
    in_threads(fill, spans(count, size))
    return from_lists(columns, values, index.keys.shape[0])


def nearest(queries: Matrix, keys: Matrix, k: int, skip_self: bool = False) -> csr_array:
    return search(index_of(keys), queries, k, skip_self)


def strongest(matrix: csr_array, k: int) -> csr_array:
    """Keep each row's k largest positive entries, largest first."""
    lists = new_lists(matrix.shape[0], max(1, min(k, np.diff(matrix.indptr).max(initial=0))))
    keep_strongest(matrix.indptr, matrix.indices, floats(matrix.data), *lists)
    return from_lists(*lists, matrix.shape[1])


def undirected(edges: csr_array, max_degree: int) -> csr_array:
    """Add each edge's reverse. A hub then keeps only its strongest incoming edges."""
    return strongest(csr_array(edges.maximum(edges.T)), max_degree)
