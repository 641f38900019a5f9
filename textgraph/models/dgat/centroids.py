"""The cosine to each class's mean embedding. Only models of format 2 have it."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.linalg import row_dots
from textgraph.core.nodes import Nodes


@dataclass
class Centroids:
    means: np.ndarray  # classes x width, each of length 1

    def __call__(self, nodes: Nodes) -> np.ndarray:
        return row_dots(nodes.features["encoder"], self.means)
