"""TCC_GAT's similar-behaviour graph: rows are alike when they link to the same rows."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from textgraph.graphs.base import Context
from textgraph.graphs.neighbours import nearest, undirected
from textgraph.nodes import Nodes
from textgraph.store import stored

_MAX_DEGREE = 64


@dataclass(frozen=True)
class Settings:
    source: str = "structure"
    neighbours: int = 3


@stored("similar-behaviour")
@dataclass
class SimilarBehaviour:
    source: str
    neighbours: int
    keys: csr_array  # the rows of A + I, at length 1

    def connect(self, new: Nodes) -> csr_array:
        """A new row's vector is its edges into the corpus."""
        edges = csr_array(new.edges[self.source] > 0, dtype=np.float32)
        return nearest(_shrink(edges, np.diff(edges.indptr) + 1), self.keys, self.neighbours)


def needs(settings: Settings) -> tuple[str, ...]:
    return (settings.source,)


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[SimilarBehaviour, csr_array]:
    """Join each row to those with the largest cosine between rows of A + I. A cosine of zero makes no edge."""
    looped = csr_array(corpus.edges[settings.source] + eye_array(len(corpus)) > 0, dtype=np.float32)
    keys = _shrink(looped, np.diff(looped.indptr))
    edges = undirected(
        nearest(keys, keys, settings.neighbours, skip_self=True), max(_MAX_DEGREE, 2 * settings.neighbours)
    )
    return SimilarBehaviour(settings.source, settings.neighbours, keys), edges


def _shrink(rows: csr_array, squared_lengths: np.ndarray) -> csr_array:
    return csr_array(diags_array(squared_lengths**-0.5) @ rows, dtype=np.float32)
