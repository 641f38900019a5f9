"""Graphs that join each row to the rows most like it in one feature source."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from textgraph.graphs.base import Context
from textgraph.graphs.neighbours import nearest, undirected
from textgraph.nodes import Matrix, Nodes
from textgraph.store import stored


@dataclass(frozen=True)
class Settings:
    source: str = "words"
    neighbours: int = 15


@stored("similar-rows")
@dataclass
class SimilarRows:
    source: str
    neighbours: int
    keys: Matrix

    def connect(self, new: Nodes) -> csr_array:
        return nearest(new.features[self.source], self.keys, self.neighbours)


def needs(settings: Settings) -> tuple[str, ...]:
    return (settings.source,)


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[SimilarRows, csr_array]:
    keys, k = corpus.features[settings.source], settings.neighbours
    return SimilarRows(settings.source, k, keys), undirected(nearest(keys, keys, k, skip_self=True), 2 * k)
