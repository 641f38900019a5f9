"""Everything that fixes a network's shape, and the network that it describes."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Matrix, Nodes, Supervision
from textgraph.core.recipe import Recipe, settings
from textgraph.models import architecture
from textgraph.models.papers.trainer.settings import Training
from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.bilstm import BiLstm, Steps
from textgraph.nn.csr import Csr
from textgraph.nn.network import Network, Task


@dataclass
class NetworkSpec:
    architecture: str
    model: dict[str, Any]  # every setting, so that a later change of defaults can't alter a saved model
    columns: dict[str, np.ndarray]  # the columns that are read of each feature source
    lstm: tuple[int, int] | None  # the word vectors' dimensions, and the width in each direction
    graphs: tuple[str, ...]
    classes: int
    multi: bool

    def inputs(self, nodes: Nodes, rows: np.ndarray, device: torch.device) -> tuple[Inputs, Steps | None]:
        """Put some rows' features and words on a device."""
        blocks = (nodes.features[source][rows][:, columns] for source, columns in self.columns.items())
        features = [
            Csr(block, device) if isinstance(block, csr_array) else torch.tensor(block, device=device).float()
            for block in blocks
        ]
        return features, Steps(nodes.sequences, rows, device) if self.lstm and nodes.sequences else None


class Classifier(nn.Module):
    """An architecture, behind the BiLSTM if the recipe lists it."""

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__()
        self.lstm = BiLstm(*spec.lstm) if spec.lstm else None
        inputs = sum(map(len, spec.columns.values())) + (2 * self.lstm.width if self.lstm else 0)
        task = Task(inputs, spec.classes, spec.graphs, spec.multi)
        self.network = build_network(spec.architecture, spec.model, task)

    def forward(self, batch: Batch) -> Tensor:
        return self.network([*batch.features, self.lstm(batch.steps)] if self.lstm else batch.features, batch)


def build_network(name: str, model: dict[str, Any], task: Task) -> Network:
    return architecture(name).network_class(model_settings(name, model), task)


def model_settings(name: str, model: dict[str, Any]) -> Any:
    return settings(architecture(name).network_class.Settings, model, "[model]")


def specify_network(recipe: Recipe, training: Training, corpus: Nodes, labels: Supervision) -> NetworkSpec:
    """Fit a recipe to a corpus, skipping the sources and graphs that the corpus lacks."""
    present = [source for source in recipe.features if source in corpus.features]
    columns = {source: _commonest(corpus.features[source], training.max_features) for source in present}
    sequences = corpus.sequences if "bilstm" in recipe.features else None
    if not (columns or sequences):
        raise TextGraphError(
            f"{recipe.name} reads {', '.join(recipe.features) or 'no features'}, "
            f"but this corpus has only {', '.join(corpus.features)}. Change the recipe's features."
        )
    return NetworkSpec(
        recipe.architecture,
        asdict(model_settings(recipe.architecture, recipe.model)),
        columns,
        (sequences.vectors.shape[1], training.lstm_width) if sequences else None,
        tuple(graph for graph in recipe.graphs if graph in corpus.edges),
        labels.targets.shape[1],
        labels.multi,
    )


def _commonest(features: Matrix, limit: int) -> np.ndarray:
    if not isinstance(features, csr_array):
        return np.arange(features.shape[1])
    uses = np.bincount(features.indices, minlength=features.shape[1])
    return np.sort(np.argsort(-uses, kind="stable")[:limit])
