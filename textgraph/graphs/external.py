"""ENode-GAT's graph: the given edges, and more between rows whose keywords meet at an external, similar word."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from textgraph.core.errors import TextGraphError
from textgraph.core.linalg import unit_rows
from textgraph.core.nodes import Nodes
from textgraph.features.tfidf import inverse_frequency
from textgraph.graphs.base import Context
from textgraph.graphs.neighbours import Index, index_of, nearest, search, strongest, undirected


@dataclass(frozen=True)
class Settings:
    source: str = "structure"
    keywords: int = 100  # of each row
    similar_words: int = 3  # external nodes for each keyword
    neighbours: int = 1  # edges that each row adds

    def __post_init__(self) -> None:
        if not (self.keywords >= 1 and 0 <= self.similar_words <= 100 and 1 <= self.neighbours <= 100):
            raise TextGraphError(
                "keywords must be at least 1, similar_words from 0 to 100, and neighbours from 1 to 100"
            )


@dataclass
class ExternalWords:
    """Takes a row's words to its keywords, and on to the external nodes that those reach."""

    keywords: int
    rarity: np.ndarray  # each word's IDF
    similar: csr_array  # words x words, with 1 on the diagonal

    def reach(self, rows: Nodes) -> csr_array:
        return unit_rows(_keywords(rows, self.rarity, self.keywords) @ self.similar)


@dataclass
class ExternalNodes:
    source: str
    neighbours: int
    words: ExternalWords
    index: Index  # of the corpus's reach

    def connect(self, new: Nodes) -> csr_array:
        return new.edges[self.source].maximum(search(self.index, self.words.reach(new), self.neighbours))


def needs(settings: Settings) -> tuple[str, ...]:
    return "words", settings.source


def fit(corpus: Nodes, settings: Settings, context: Context) -> tuple[ExternalNodes, csr_array]:
    """The external nodes end up as edges between rows: each row joins those whose reach is most like its own."""
    features, given = csr_array(corpus.features["words"]), corpus.edges[settings.source]
    uses = np.bincount(features.indices, minlength=features.shape[1])
    rarity = inverse_frequency(uses, len(corpus))
    used = np.unique(_keywords(corpus, rarity, settings.keywords).indices)
    words = ExternalWords(settings.keywords, rarity, _similar_words(features, used, settings.similar_words, context))
    index = index_of(reach := words.reach(corpus))
    edges = given.maximum(
        undirected(search(index, reach, settings.neighbours, skip_self=True), 8 * settings.neighbours)
    )
    before, after = (int((np.diff(graph.indptr) == 0).sum()) for graph in (given, edges))
    context.note(
        f"External nodes: {given.nnz:,} edges became {edges.nnz:,}, and {before:,} isolated nodes became {after:,}."
    )
    return ExternalNodes(settings.source, settings.neighbours, words, index), edges


def _keywords(rows: Nodes, rarity: np.ndarray, count: int) -> csr_array:
    weighted = csr_array(csr_array(rows.features["words"]) @ diags_array(rarity))
    weighted.sort_indices()  # so that ties fall the same way in every batch
    return strongest(weighted, count)


def _similar_words(features: csr_array, used: np.ndarray, count: int, context: Context) -> csr_array:
    """Compare the `used` words by their vectors or, where there is no text, by the rows that they occur in."""
    size = features.shape[1]
    vectors = csr_array(features.T) if context.word_vectors is None else context.word_vectors
    pairs = [(word, other) for group in context.synonyms for word in group for other in group]
    rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
    similar = csr_array(
        csr_array((np.ones(len(pairs)), (rows, columns)), (size, size)) + eye_array(size) > 0, dtype=np.float32
    )
    if not (count and len(used)):
        return similar
    vectors = unit_rows(vectors[used])
    found = nearest(vectors, vectors, count, skip_self=True).tocoo()
    return similar.maximum(csr_array((found.data, (used[found.row], used[found.col])), (size, size)))
