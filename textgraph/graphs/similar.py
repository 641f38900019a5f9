"""Graphs that join each row to the rows most like it in one feature source."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Matrix, Nodes
from textgraph.graphs.base import Context
from textgraph.graphs.neighbours import Index, index_of, search, undirected

# A larger corpus has longer lists of rows for its words, so a search reads more of them and scores more candidates.
_ROWS_A_VISIT, _DEPTHS = 2_000, (200, 500)
_ROWS_A_CANDIDATE, _SHORTLISTS = 10_000, (2, 24)


@dataclass(frozen=True)
class Settings:
    source: str = "words"
    neighbours: int = 15
    depth: int | None = None  # corpus rows visited for each of a row's words; by default, by the corpus's size

    def __post_init__(self) -> None:
        if not (1 <= self.neighbours <= 1_000 and (self.depth is None or 1 <= self.depth <= 100_000)):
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


def index_for(keys: Matrix, settings: Settings) -> Index:
    rows = keys.shape[0]
    depth = settings.depth or int(np.clip(rows // _ROWS_A_VISIT, *_DEPTHS))
    return index_of(keys, depth, int(np.clip(rows // _ROWS_A_CANDIDATE, *_SHORTLISTS)))


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[SimilarRows, csr_array]:
    keys, k = corpus.features[settings.source], settings.neighbours
    index = index_for(keys, settings)
    return SimilarRows(settings.source, k, index), undirected(search(index, keys, k, skip_self=True), 2 * k)
