"""The default model, as saved: linear classifiers, the corpus's frozen beliefs, their fusion, and consultants."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from textgraph.core.linalg import floats, product, unit_rows
from textgraph.core.nodes import Nodes
from textgraph.models.base import TEXT, Attribution, Scorer
from textgraph.models.dgat.centroids import Centroids
from textgraph.models.dgat.constants import OWN_TOPIC_SHARE, TOPIC_HOPS, TOPIC_RESTART
from textgraph.models.dgat.consulting import Consultant
from textgraph.models.dgat.fusion import Evidence, Fused, Fusion, certainty_of
from textgraph.models.svm import LinearScores


@dataclass
class LinkedTopics:
    """One more feature source: the mean topic of the rows that a row links to, with a little of its own."""

    corpus_topics: np.ndarray  # float16
    own_share: float = OWN_TOPIC_SHARE

    @classmethod
    def fit(cls, corpus: Nodes) -> "LinkedTopics":
        """Topics first spread along the links, with restarts, so that a row with few links hears rows further off."""
        spread = own = floats(corpus.features["topics"])
        for _ in range(TOPIC_HOPS):
            spread = unit_rows(TOPIC_RESTART * own + unit_rows(product(corpus.edges["links"], spread)))
        return cls(spread.astype(np.float16))

    def add_to(self, nodes: Nodes) -> Nodes:
        linked = self.own_share * nodes.features["topics"]
        if "links" in nodes.edges:
            linked += unit_rows(product(nodes.edges["links"], self._topics))
        return replace(nodes, features=nodes.features | {"linked": unit_rows(linked)})

    @cached_property
    def _topics(self) -> np.ndarray:
        return floats(self.corpus_topics)


@dataclass
class Dgat(Scorer):
    readers: dict[str, LinearScores | Centroids]
    beliefs: np.ndarray  # corpus rows x classes: the label where there is one, else the predicted probabilities
    fusion: Fusion
    linked: LinkedTopics | None
    consultants: dict[str, Consultant] = field(default_factory=dict)  # in the order in which they are asked

    def fuse(self, new: Nodes) -> Fused:
        new = self.linked.add_to(new) if self.linked else new
        scores = {name: reader(new) for name, reader in self.readers.items()}
        edges = {name: new.edges[name] for name in self.fusion.attention}
        return self.fusion(Evidence(scores, edges, self.beliefs, self._certainty))

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        logits = self.fuse(new).logits
        for consultant in self.consultants.values():
            logits = consultant.join(logits, new, device)
        return logits

    def attribute(self, node: Nodes, slope: np.ndarray) -> Attribution:
        """Each neighbour's own term in the logits, and each channel's gate.

        Occlusion would credit none of many neighbours that agree, since attention moves to those that are left.
        Each consultant has a share, but no neighbour sends it a label, so none is credited for that.
        """
        fused, found = self.fuse(node), Attribution({}, {TEXT: 0.0})
        logits, total = fused.logits, sum(float(gates[0]) for gates in fused.gates.values())
        for name, consultant in self.consultants.items():
            share, blend = float(consultant.share(logits, node)[0, 0]), consultant.blend
            kept = 1 + share * (blend.linear - 1)
            found.channels[name], slope = share * blend.network / kept * total, kept * slope
            logits, total = consultant.join(logits, node, "auto"), total + found.channels[name]
        for name, gates in fused.gates.items():
            if name not in fused.attention:
                found.channels[TEXT] += float(gates[0])
                continue
            found.channels[name], attention = found.channels.get(name, 0) + float(gates[0]), fused.attention[name]
            terms = gates[0] * attention.data * ((self.beliefs[attention.indices] - 0.5) @ slope)
            for row, term in zip(attention.indices.tolist(), terms.tolist(), strict=True):
                found.neighbours[row] = found.neighbours.get(row, 0.0) + term
        return found

    @cached_property
    def _certainty(self) -> np.ndarray:
        return certainty_of(self.beliefs)
