"""The keyword-topic network: the classes' leading keywords, each joined to texts that have it."""

from dataclasses import dataclass
from itertools import zip_longest

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from textgraph.report.keywords import Keyword
from textgraph.report.quotes import Quote
from textgraph.report.sample import Sample
from textgraph.text.spelling import spell

_MOST_KEYWORDS, _TEXTS_A_KEYWORD = 50, 6
_FARTHEST_HOPS = 8


@dataclass
class Network:
    words: list[str]
    word_places: list[list[float]]  # x and y
    quotes: list[Quote]
    places: list[list[float]]
    edges: list[list[int]]  # a position in `quotes`, and one in `words`


def keyword_network(sample: Sample, keywords: list[list[Keyword]]) -> Network | None:
    words = _leading_words(keywords, sample.classes.sum(0))
    if not words:
        return None
    columns = sample.build.analysis.stages.featuriser.vocabulary.columns(spell(words))
    holds = csr_array(sample.nodes.features["words"][:, columns]).toarray() > 0
    rows = np.unique(np.concatenate([np.flatnonzero(holders)[:_TEXTS_A_KEYWORD] for holders in holds.T]))
    edges = np.argwhere(holds[rows])
    places = _lay_out(edges + [0, len(rows)], len(rows) + len(words)).tolist()
    return Network(words, places[len(rows) :], [sample.quote(row) for row in rows], places[: len(rows)], edges.tolist())


def _leading_words(keywords: list[list[Keyword]], sizes: np.ndarray) -> list[str]:
    """Every class's first keyword, larger classes first, then every class's second. One in a lone text joins none."""
    ranks = zip_longest(*(keywords[label] for label in np.argsort(-sizes, kind="stable")))
    words = (keyword.word for rank in ranks for keyword in rank if keyword and keyword.all_texts > 1)
    return list(dict.fromkeys(words))[:_MOST_KEYWORDS]


def _lay_out(edges: np.ndarray, nodes: int) -> np.ndarray:
    """Distances are capped, so that parts with no path between them lie side by side and do not fly apart."""
    graph = nx.empty_graph(nodes)
    graph.add_edges_from(edges.tolist())
    hops = np.minimum(nx.floyd_warshall_numpy(graph), _FARTHEST_HOPS)
    distances = {node: dict(enumerate(row)) for node, row in enumerate(hops.tolist())}
    places = nx.kamada_kawai_layout(graph, distances, pos=nx.spring_layout(graph, seed=0, scale=_FARTHEST_HOPS / 2))
    return np.array([places[node] for node in graph])
