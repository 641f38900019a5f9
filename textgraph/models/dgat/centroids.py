"""A reader of a pretrained encoder alone: the cosine to each class's mean vector, as in a prototypical network.

A good encoder already gathers each class in one place, and with many classes a mean is steadier than a hyperplane.
"""

from dataclasses import dataclass

import numpy as np

from textgraph.core.linalg import row_dots, unit_rows
from textgraph.core.nodes import Nodes
from textgraph.models.svm import Samples


@dataclass
class Centroids:
    means: np.ndarray  # classes x width, each of length 1

    @classmethod
    def fit(cls, corpus: Nodes, samples: Samples) -> "Centroids":
        return cls(unit_rows((samples.targets * samples.sample_weight).T @ corpus.features["encoder"][samples.rows]))

    def __call__(self, nodes: Nodes) -> np.ndarray:
        return row_dots(nodes.features["encoder"], self.means)
