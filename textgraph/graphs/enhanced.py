"""TCC_GAT's enhanced graph: the given edges, and one more from each row to the row that behaves most like it."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from textgraph.core.nodes import Nodes
from textgraph.graphs import behaviour
from textgraph.graphs.base import Context
from textgraph.graphs.behaviour import SimilarBehaviour, needs

__all__ = ["Settings", "fit", "needs"]


@dataclass(frozen=True)
class Settings(behaviour.Settings):
    neighbours: int = 1


@dataclass
class Enhanced:
    added: SimilarBehaviour

    def connect(self, new: Nodes) -> csr_array:
        return new.edges[self.added.source].maximum(self.added.connect(new))


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[Enhanced, csr_array]:
    linker, added = behaviour.fit(corpus, settings, context)
    return Enhanced(linker), corpus.edges[settings.source].maximum(added)
