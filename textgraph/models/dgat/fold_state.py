"""The corpus as each fold sees it, with that fold's labels hidden."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import block_diag, csr_array

from textgraph.core.linalg import each_entry, probabilities
from textgraph.core.nodes import Labels, Nodes
from textgraph.models.dgat.fusion import Evidence, certainty_of
from textgraph.models.dgat.scorer import LinkedTopics
from textgraph.models.folds import Fold
from textgraph.models.svm import LinearScores


@dataclass
class View:
    fold: Fold
    readers: dict[str, LinearScores] = field(default_factory=dict)
    scores: dict[str, np.ndarray] = field(default_factory=dict)  # each reader's, for every row
    logits: np.ndarray = field(init=False)
    beliefs: np.ndarray = field(init=False)

    def believe(self, logits: np.ndarray, labels: Labels) -> None:
        taught = labels.known[self.fold.taught]
        self.logits, self.beliefs = logits, probabilities(logits, labels.multi)
        self.beliefs[taught] = labels.targets[taught]

    def evidence(self, corpus: Nodes) -> Evidence:
        return Evidence(self.scores, corpus.edges, self.beliefs, certainty_of(self.beliefs))


def held_out_evidence(
    views: list[View], corpus: Nodes, groups: np.ndarray, linked: LinkedTopics | None, unlinked_too: bool = False
) -> Evidence:
    """Stack the folds' held-out rows as if they were new: each hears its own fold's beliefs, and no repeat of itself.

    With `unlinked_too`, they are followed by copies that have lost their links.
    """
    parts = [(view, _as_new(corpus, view.fold.held_out, groups)) for view in views]
    if unlinked_too:
        parts += [(view, _without_links(rows, linked)) for view, rows in parts]
    heard = [
        np.unique(np.hstack([np.arange(0), *(graph.indices for graph in rows.edges.values())])) for _, rows in parts
    ]
    edges = {
        name: csr_array(
            block_diag([rows.edges[name][:, some] for (_, rows), some in zip(parts, heard, strict=True)], "csr")
        )
        for name in corpus.edges
    }
    scores = {name: np.vstack([view.readers[name](rows) for view, rows in parts]) for name in views[0].readers}
    beliefs = np.vstack([view.beliefs[some] for (view, _), some in zip(parts, heard, strict=True)])
    return Evidence(scores, edges, beliefs, certainty_of(beliefs))


def _as_new(corpus: Nodes, rows: np.ndarray, groups: np.ndarray) -> Nodes:
    nodes = corpus.take(rows)
    for graph in nodes.edges.values():
        graph.data *= groups[graph.indices] != each_entry(graph, groups[rows])
        graph.eliminate_zeros()
    return nodes


def _without_links(rows: Nodes, linked: LinkedTopics | None) -> Nodes:
    alone = replace(rows, edges=rows.edges | {"links": csr_array(rows.edges["links"].shape, dtype=np.float32)})
    return linked.add_to(alone) if linked else alone
