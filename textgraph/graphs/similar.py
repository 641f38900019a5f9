"""Graphs that join each row to the rows most like it in one feature source."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Nodes
from textgraph.graphs.base import Context
from textgraph.graphs.neighbours import Index, index_of, search, undirected

# The larger the corpus, the less of a common word's list is read, so the more candidates must be scored in full.
_ROWS_A_CANDIDATE, _SHORTLISTS = 10_000, (2, 40)


@dataclass(frozen=True)
class Settings:
    source: str = "words"
    neighbours: int = 15
    depth: int = 200  # corpus rows visited for each of a row's words

    def __post_init__(self) -> None:
        if not (1 <= self.neighbours <= 1_000 and 1 <= self.depth <= 100_000):
            raise TextGraphError("neighbours must be from 1 to 1,000, and depth from 1 to 100,000")


@dataclass
class SimilarRows:
    source: str
    neighbours: int
    index: Index

    def connect(self, new: Nodes) -> csr_array:
        return search(self.index, new.features[self.source], self.neighbours)


def needs(settings: Settings) -> tuple[str, ...]:
    return (settings.source,)


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[SimilarRows, csr_array]:
    keys, k = corpus.features[settings.source], settings.neighbours
    index = index_of(keys, settings.depth, int(np.clip(len(corpus) // _ROWS_A_CANDIDATE, *_SHORTLISTS)))
    return SimilarRows(settings.source, k, index), undirected(search(index, keys, k, skip_self=True), 2 * k)
