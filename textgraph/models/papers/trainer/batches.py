"""Batches of corpus rows: the whole corpus, the exact surroundings of some rows, or a sample of those."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from textgraph.core.nodes import Nodes, Supervision
from textgraph.models.papers.trainer.network_spec import NetworkSpec
from textgraph.models.papers.trainer.settings import Training
from textgraph.models.papers.trainer.subgraphs import as_graph, draw_neighbours, surroundings, unweighted
from textgraph.nn.batch import Batch
from textgraph.nn.network import Network

_SAMPLED_STEPS = 8  # in an epoch, however many labels there are
_SAMPLED_HOPS = 2  # deeper layers make do with the edges among the nodes that these reach


@dataclass
class Part:
    """A batch whose first rows are the ones that were asked for."""

    batch: Batch
    nodes: np.ndarray
    targets: torch.Tensor  # of the rows that were asked for
    weights: torch.Tensor  # of those rows' labels

    @property
    def rows(self) -> np.ndarray:
        return self.nodes[: len(self.targets)]


class Batches:
    def __init__(
        self,
        corpus: Nodes,
        labels: Supervision,
        spec: NetworkSpec,
        network: Network,
        settings: Training,
        device: torch.device,
    ) -> None:
        self.corpus, self.labels, self.spec, self.settings = corpus, labels, spec, settings
        self.hops, self.reads_labels, self.device = network.hops, network.reads_labels, device
        self.edges = unweighted(corpus, network.graphs, len(corpus))

    def whole(self) -> Part:
        return self._part([np.arange(len(self.corpus))])

    def around(self, rows: np.ndarray, random: np.random.Generator) -> Callable[[], Iterable[Part]]:
        """Return a source of one epoch's batches for these rows.

        While it is small enough, there is one batch: every node that can affect the rows, and no other. With few
        labels that is a sliver of the corpus. Otherwise each batch samples some of the rows and their neighbours.
        """
        if self.hops is None:
            rings = [rows, np.setdiff1d(np.arange(len(self.corpus)), rows)]
        else:
            rings = surroundings(self.edges, rows, self.hops)
        if sum(map(len, rings)) > self.settings.sample_above:
            steps = min(_SAMPLED_STEPS, -(-len(rows) // self.settings.batch_size))
            return lambda: (self._sample(rows, random) for _ in range(steps))
        exact = self._part(rings, deaf=0 if self.hops is None else len(rings[-1]))
        return lambda: [exact]

    def showing(self, part: Part, shown: np.ndarray) -> Batch:
        """Let the network read the labels of `shown`, and no others."""
        if not self.reads_labels:
            return part.batch
        labels = part.targets.new_full((len(part.nodes), self.spec.classes), -1)
        visible = np.flatnonzero(np.isin(part.nodes, shown))
        labels[visible] = labels.new_tensor(self.labels.targets[part.nodes[visible]])
        return replace(part.batch, labels=labels)

    def _sample(self, rows: np.ndarray, random: np.random.Generator) -> Part:
        chosen = random.choice(rows, min(len(rows), self.settings.batch_size), replace=False)
        pick = partial(draw_neighbours, count=self.settings.fan_out, random=random)
        return self._part(surroundings(self.edges, chosen, min(self.hops or _SAMPLED_HOPS, _SAMPLED_HOPS), pick))

    def _part(self, rings: list[np.ndarray], deaf: int = 0) -> Part:
        """The last `deaf` nodes receive no edges: they are too far out for what they hear to matter."""
        nodes, graphs = np.concatenate(rings), {}
        for name, edges in self.edges.items():
            inside = edges[nodes[: len(nodes) - deaf]][:, nodes]
            inside.resize(len(nodes), len(nodes))
            graphs[name] = as_graph(inside, np.diff(edges.indptr)[nodes], self.device)
        features, steps = self.spec.inputs(self.corpus, nodes, self.device)
        targets = torch.tensor(self.labels.targets[rings[0]], dtype=torch.float32, device=self.device)
        weights = torch.tensor(self.labels.weights_of(rings[0])[:, 0], device=self.device)
        return Part(Batch(features, graphs, steps), nodes, targets, weights)
