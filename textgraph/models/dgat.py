"""The default model, as saved: linear readers of the text, the corpus's frozen beliefs, and their fusion."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textgraph.models.fusion import Evidence, Fused, Fusion, certainty_of
from textgraph.nodes import Nodes
from textgraph.store import stored
from textgraph.training.svm import LinearScores


@stored("dgat")
@dataclass
class Dgat:
    readers: dict[str, LinearScores]
    beliefs: np.ndarray  # corpus rows x classes: the label where there is one, else the predicted probabilities
    fusion: Fusion

    def fuse(self, new: Nodes) -> Fused:
        scores = {name: reader(new) for name, reader in self.readers.items()}
        edges = {name: new.edges[name] for name in self.fusion.attention}
        return self.fusion(Evidence(scores, edges, self.beliefs, self._certainty))

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        return self.fuse(new).logits

    @cached_property
    def _certainty(self) -> np.ndarray:
        return certainty_of(self.beliefs)
