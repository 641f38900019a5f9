"""The user's own links, as edges."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.graphs.neighbours import strongest

MAX_LINKS = 1_000  # that one row receives


def link_edges(receivers: np.ndarray, senders: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """A repeated link counts once."""
    counted = csr_array(
        (np.ones(len(receivers), np.float32), (receivers.astype(np.int32), senders.astype(np.int32))), shape
    )
    counted.data[:] = 1
    return counted if np.diff(counted.indptr).max(initial=0) <= MAX_LINKS else strongest(counted, MAX_LINKS)


def corpus_links(pairs: np.ndarray, rows: int) -> csr_array:
    """Links run both ways, and one from a row to itself is dropped."""
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    return link_edges(pairs.ravel(), pairs[:, ::-1].ravel(), (rows, rows))
