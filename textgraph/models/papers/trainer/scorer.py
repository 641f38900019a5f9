"""A trained torch network, as arrays that load on any device."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array, hstack

from textgraph.core.devices import choose_device
from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Nodes
from textgraph.models.base import Scorer
from textgraph.models.papers.trainer.network_spec import Classifier, NetworkSpec
from textgraph.models.papers.trainer.subgraphs import as_graph, unweighted
from textgraph.nn.batch import Batch, NewBatch
from textgraph.nn.network import restored


@dataclass
class NeuralScorer(Scorer):
    spec: NetworkSpec
    weights: dict[str, np.ndarray]
    states: list[np.ndarray]  # what the corpus's rows sent in each layer, in the order in which layers ask for it
    corpus_size: int

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        if not len(new):
            return np.zeros((0, self.spec.classes), np.float32)
        place = choose_device(device)
        try:
            with torch.no_grad():
                return self._model(place)(self._batch(new, place)).cpu().numpy()
        except (ValueError, LookupError, RuntimeError, TypeError, StopIteration) as error:
            raise TextGraphError(
                f"The model could not score these rows ({error}). If it is damaged, train it again."
            ) from error

    @torch.no_grad()
    def logits_apart(self, nodes: Nodes, device: str = "auto") -> np.ndarray:
        """Score a separate graph, whose edges join its own rows: an inductive benchmark's test graphs."""
        place = choose_device(device)
        edges = unweighted(nodes, self._model(place).network.graphs, len(nodes))
        graphs = {name: as_graph(graph, np.diff(graph.indptr), place) for name, graph in edges.items()}
        features, steps = self.spec.inputs(nodes, np.arange(len(nodes)), place)
        return self._model(place)(Batch(features, graphs, steps)).cpu().numpy()

    @cached_property
    def _models(self) -> dict[torch.device, Classifier]:
        return {}

    def _model(self, device: torch.device) -> Classifier:
        if device not in self._models:
            self._models[device] = restored(lambda: Classifier(self.spec), self.weights, device)
        return self._models[device]

    def _batch(self, new: Nodes, device: torch.device) -> NewBatch:
        """Only the corpus rows that these rows touch take part, so a batch's cost doesn't grow with the corpus."""
        edges = unweighted(new, self._model(device).network.graphs, self.corpus_size)
        neighbours = np.unique(np.concatenate([graph.indices for graph in edges.values()]))
        own = csr_array((len(new), len(new)), dtype=np.float32)
        graphs = {
            name: as_graph(csr_array(hstack([own, graph[:, neighbours]], "csr")), np.diff(graph.indptr), device)
            for name, graph in edges.items()
        }
        features, steps = self.spec.inputs(new, np.arange(len(new)), device)
        return NewBatch(features, graphs, steps, recorded=iter(self.states), neighbours=neighbours)
