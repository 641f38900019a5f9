"""Graph attention over neighbours' class beliefs, and semantic attention over the channels.

    message_i^g = sum_j softmax_j(attention_g . edge cues_ij) belief_j      for each graph g
    message_i^r = the scores of linear reader r
    logits_i    = sum_c exp(sharpness + gates_c . node cues_i^c) (message_i^c - 1/2) + bias

Edge cues are the edge's weight, the sender's confidence and its agreement with the receiver's own scores.
Node cues are 1, the receiver's own confidence, the log of the channel's total edge weight, and whether it has links.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import kernel
from textgraph.core.linalg import each_entry, edge_dots, floats, product, row_sums, with_data

EDGE_CUES, NODE_CUES = 3, 4


class Evidence:
    """All that the fusion reads about some rows. `edges[graph]` is rows x senders, and `beliefs` senders x classes."""

    def __init__(
        self, scores: dict[str, np.ndarray], edges: dict[str, csr_array], beliefs: np.ndarray, certainty: np.ndarray
    ) -> None:
        self.scores, self.edges, self.beliefs, self.certainty = scores, edges, beliefs, certainty
        own = scores["text"].clip(0, 1)
        self.edge_cues = {
            name: (floats(graph.data), certainty[graph.indices], edge_dots(graph, own, beliefs).clip(0, 1))
            for name, graph in edges.items()
        }
        none = np.zeros(len(own), np.float32)
        linked = floats(np.diff(edges["links"].indptr) > 0) if "links" in edges else none
        support = dict.fromkeys(scores, none) | {name: np.log1p(row_sums(graph)) - 1 for name, graph in edges.items()}
        confidence = own.max(1) - 0.5
        self.node_cues = {name: (none + 1, confidence, cue, linked) for name, cue in support.items()}

    def take(self, rows: np.ndarray) -> "Evidence":
        scores, edges = ({name: part[rows] for name, part in some.items()} for some in (self.scores, self.edges))
        return Evidence(scores, edges, self.beliefs, self.certainty)


def certainty_of(beliefs: np.ndarray) -> np.ndarray:
    return beliefs.max(1)


@dataclass
class Fused:
    logits: np.ndarray
    gates: dict[str, np.ndarray]  # each row's weight on each channel; 0 where it has no edges there
    messages: dict[str, np.ndarray]
    attention: dict[str, csr_array]


@dataclass
class Fusion:
    sharpness: float
    gates: dict[str, np.ndarray]  # for each channel, a weight for each node cue
    attention: dict[str, np.ndarray]  # for each graph, a weight for each edge cue
    bias: np.ndarray

    def __call__(self, evidence: Evidence) -> Fused:
        gates = {
            name: np.exp(self.sharpness + _mix(self.gates[name], cues)) for name, cues in evidence.node_cues.items()
        }
        messages, attention = dict(evidence.scores), {}
        for name, graph in evidence.edges.items():
            powers = np.exp(_mix(self.attention[name], evidence.edge_cues[name]))
            totals = row_sums(with_data(graph, powers))
            attention[name] = with_data(graph, powers / each_entry(graph, totals))
            messages[name] = product(attention[name], evidence.beliefs)
            gates[name] *= totals > 0
        logits = np.tile(floats(self.bias), (len(messages["text"]), 1))
        for name, message in messages.items():
            _add_gated(logits, floats(gates[name]), floats(np.broadcast_to(message, logits.shape)))
        return Fused(logits, gates, messages, attention)


@kernel
def _add_gated(logits: np.ndarray, gates: np.ndarray, message: np.ndarray) -> None:
    for row in range(len(logits)):
        gate = gates[row]
        for label in range(logits.shape[1]):
            logits[row, label] += gate * (message[row, label] - np.float32(0.5))


def _mix(weights: np.ndarray, cues: tuple[np.ndarray, ...]) -> np.ndarray:
    return np.asarray(sum(weight * cue for weight, cue in zip(weights.tolist(), cues, strict=True)))
