"""The user's own links, as edges."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import with_data
from textgraph.graphs.neighbours import strongest

MAX_LINKS = 1_000  # that one row receives
_HUB_SHARE, _SMALLEST_HUB = 0.1, 50


def link_edges(receivers: np.ndarray, senders: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """A repeated link counts once."""
    counted = csr_array(
        (np.ones(len(receivers), np.float32), (receivers.astype(np.int32), senders.astype(np.int32))), shape
    )
    counted.data[:] = 1
    return counted if np.diff(counted.indptr).max(initial=0) <= MAX_LINKS else strongest(counted, MAX_LINKS)


def corpus_links(pairs: np.ndarray, rows: int) -> tuple[csr_array, np.ndarray]:
    """Links run both ways, and one from a row to itself is dropped. Also return the hubs, which send nothing.

    A hub would tell a large part of the corpus the same thing, and draw all their topics together.
    """
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    edges = link_edges(pairs.ravel(), pairs[:, ::-1].ravel(), (rows, rows))
    heard = np.bincount(edges.indices, minlength=rows)
    hubs = np.flatnonzero(heard > largest_sender(rows))
    return without_senders(edges, hubs), hubs


def largest_sender(rows: int) -> float:
    """How many of a corpus's rows may hear from one node."""
    return float(np.clip(_HUB_SHARE * rows, _SMALLEST_HUB, MAX_LINKS))


def without_senders(edges: csr_array, senders: np.ndarray) -> csr_array:
    kept = with_data(edges, edges.data * ~np.isin(edges.indices, senders)).copy()
    kept.eliminate_zeros()
    return kept
