"""TCC_GAT's similar-behaviour graph: rows are alike when they link to the same rows."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from textgraph.core.errors import TextGraphError
from textgraph.core.linalg import unit_rows
from textgraph.core.nodes import Nodes
from textgraph.graphs.base import Context
from textgraph.graphs.neighbours import Index, index_of, search, undirected

_MAX_DEGREE = 64


@dataclass(frozen=True)
class Settings:
    source: str = "structure"
    neighbours: int = 3

    def __post_init__(self) -> None:
        if not 1 <= self.neighbours <= 100:
            raise TextGraphError("neighbours must be from 1 to 100")


@dataclass
class SimilarBehaviour:
    source: str
    neighbours: int
    index: Index  # of the rows of A + I, at length 1

    def connect(self, new: Nodes) -> csr_array:
        """A new row's vector is its edges into the corpus."""
        edges = csr_array(new.edges[self.source] > 0, dtype=np.float32)
        return search(self.index, unit_rows(edges), self.neighbours)


def needs(settings: Settings) -> tuple[str, ...]:
    return (settings.source,)


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[SimilarBehaviour, csr_array]:
    """Join each row to those with the largest cosine between rows of A + I. A cosine of zero makes no edge."""
    looped = csr_array(corpus.edges[settings.source] + eye_array(len(corpus)) > 0, dtype=np.float32)
    index = index_of(rows := unit_rows(looped))
    edges = undirected(
        search(index, rows, settings.neighbours, skip_self=True), max(_MAX_DEGREE, 2 * settings.neighbours)
    )
    return SimilarBehaviour(settings.source, settings.neighbours, index), edges
