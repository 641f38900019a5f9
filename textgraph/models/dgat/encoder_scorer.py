"""The encoder's channel, as saved."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from textgraph.core.linalg import row_dots
from textgraph.core.nodes import Nodes
from textgraph.models.blend import Blend
from textgraph.models.dgat.constants import ENCODER_FADE
from textgraph.models.dgat.consulting import Consultant, sureness_of


@dataclass
class EncoderScores:
    """A linear function of the encoder's features."""

    weights: np.ndarray  # classes x width
    bias: np.ndarray

    def __call__(self, nodes: Nodes) -> np.ndarray:
        return self.of(np.asarray(nodes.features["encoder"]))

    def of(self, features: np.ndarray) -> np.ndarray:
        return row_dots(features, self.weights) + self.bias


@dataclass
class EncoderScorer(Consultant):
    logits: EncoderScores
    multi: bool
    blend: Blend
    asked_share: float  # of new rows, as far as the held-out ones show
    sureness: tuple[float, float] = (1, 2)
    tuned_weights: dict[str, np.ndarray] = field(default_factory=dict)  # the encoder's own, if it was fine-tuned

    def __call__(self, nodes: Nodes, device: str = "auto") -> np.ndarray:
        if "encoder" in nodes.features and not self.tuned_weights:
            return self.logits(nodes)
        if nodes.texts is None:
            raise ValueError("the encoder needs the rows' texts")
        return self.logits.of(nodes.texts.encoded(device, self.tuned_weights))

    def share(self, earlier: np.ndarray, nodes: Nodes) -> np.ndarray:
        """A caller that gives neither texts nor embeddings gets the model without the encoder."""
        return super().share(earlier, nodes) * (nodes.texts is not None or "encoder" in nodes.features)

    def limited_by(self, earlier: np.ndarray) -> Self:
        if self.asked_share == 1:
            return self
        shares = [ENCODER_FADE * self.asked_share, self.asked_share]
        whole, last = np.quantile(sureness_of(earlier, self.multi), shares).tolist()
        return replace(self, sureness=(min(whole, last - 1e-3), last))
