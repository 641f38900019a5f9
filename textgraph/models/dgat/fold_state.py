"""The corpus as each fold sees it, with that fold's labels hidden."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import block_diag, csr_array

from textgraph.core.jit import spans
from textgraph.core.linalg import each_entry, floats, probabilities
from textgraph.core.nodes import Matrix, Nodes, Supervision
from textgraph.core.ragged import offsets_of
from textgraph.core.tails import flat_chances
from textgraph.models.dgat.fusion import Evidence, Fusion, certainty_of
from textgraph.models.dgat.scorer import LinkedTopics
from textgraph.models.folds import Fold

_BLOCK_ROWS, _BLOCK_SCORES = 8_000, 500_000
_HALF_PRECISION_SCORES = 2_000_000  # rows x classes, past which every fold's are much of the memory


@dataclass
class FoldState:
    fold: Fold
    predictors: dict[str, Callable[[Nodes], Matrix]] = field(default_factory=dict)  # by channel
    outputs: dict[str, Matrix] = field(default_factory=dict)  # each one's, for every row
    logits: np.ndarray = field(init=False)
    beliefs: np.ndarray = field(init=False)

    def adopt(self, predictors: dict[str, Callable[[Nodes], Matrix]], corpus: Nodes) -> None:
        for name, predictor in predictors.items():
            if predictor is not self.predictors.get(name):
                self.predictors[name], output = predictor, predictor(corpus)
                is_large = isinstance(output, np.ndarray) and output.size > _HALF_PRECISION_SCORES
                self.outputs[name] = output.astype(np.float16) if is_large else output

    def drop(self, name: str) -> None:
        del self.predictors[name], self.outputs[name]

    @property
    def classifiers(self) -> list[str]:
        """The channels that give class scores. The others are graphs."""
        return [name for name, output in self.outputs.items() if isinstance(output, np.ndarray)]

    def believe(self, logits: np.ndarray, labels: Supervision) -> None:
        train, logits = labels.known[self.fold.train], floats(logits)
        self.logits, self.beliefs = logits, flat_chances(probabilities(logits, labels.multi))
        self.beliefs[train] = labels.targets[train]

    def propagate(self, fusion: Fusion, corpus: Nodes, labels: Supervision, hops: int) -> None:
        for _ in range(hops):
            self.believe(self.fuse(fusion, corpus)[0], labels)

    def fuse(self, fusion: Fusion, corpus: Nodes) -> tuple[np.ndarray, dict[str, float]]:
        """Every row's logits, and each channel's mean share of the say. Cues are made for a block of rows at a time."""
        certainty, logits = certainty_of(self.beliefs), np.empty_like(self.beliefs)
        shares = dict.fromkeys(self.outputs, 0.0)
        for rows in spans(len(corpus), min(_BLOCK_ROWS, _BLOCK_SCORES // logits.shape[1])):
            scores = {name: floats(self.outputs[name][rows]) for name in self.classifiers}
            edges = {name: output[rows] for name, output in self.outputs.items() if name not in scores}
            fused = fusion(Evidence(scores, edges, self.beliefs, certainty))
            logits[rows], total = fused.logits, sum(fused.gates.values()) * len(corpus)
            shares = {name: share + float((fused.gates[name] / total).sum()) for name, share in shares.items()}
        return logits, shares


def held_out_evidence(
    states: list[FoldState], corpus: Nodes, groups: np.ndarray, linked: LinkedTopics | None
) -> Evidence:
    """Stack the folds' held-out rows as if they were new: each hears its own fold's beliefs, and no repeat of itself.

    If the corpus has links, they are followed by copies that have lost their links.
    """
    parts = [(state, as_new(corpus, state.fold.held_out, groups)) for state in states]
    if "links" in corpus.edges:
        parts += [(state, without_links(rows, linked)) for state, rows in parts]
    outputs: dict[str, list[Any]] = {
        name: [state.predictors[name](rows) for state, rows in parts] for name in states[0].predictors
    }
    scores = {name: np.vstack(outputs.pop(name)) for name in states[0].classifiers}
    heard = [
        np.unique(np.hstack([np.arange(0), *(graphs[part].indices for graphs in outputs.values())]))
        for part in range(len(parts))
    ]
    edges = {
        name: csr_array(block_diag([graph[:, some] for graph, some in zip(graphs, heard, strict=True)], "csr"))
        for name, graphs in outputs.items()
    }
    beliefs, ends = (
        np.empty((sum(map(len, heard)), scores["text"].shape[1]), np.float32),
        offsets_of(list(map(len, heard))),
    )
    for (state, _), some, start, end in zip(parts, heard, ends, ends[1:], strict=False):
        beliefs[start:end] = state.beliefs[some]
    return Evidence(scores, edges, beliefs, certainty_of(beliefs))


def as_new(corpus: Nodes, rows: np.ndarray, groups: np.ndarray) -> Nodes:
    nodes = corpus.take(rows)
    for graph in nodes.edges.values():
        graph.data *= groups[graph.indices] != each_entry(graph, groups[rows])
        graph.eliminate_zeros()
    return nodes


def without_links(rows: Nodes, linked: LinkedTopics | None) -> Nodes:
    alone = replace(rows, edges=rows.edges | {"links": csr_array(rows.edges["links"].shape, dtype=np.float32)})
    return linked.add_to(alone) if linked else alone
