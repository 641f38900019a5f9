"""DGAT for community topics, as its paper describes it."""

import torch
from torch import Tensor, nn

from textgraph.models.papers.gat import AttentionSettings
from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.dense import Dense
from textgraph.nn.network import Network, Task
from textgraph.nn.semantic import SemanticAttention


class DgatPaper(Network):
    """A GAT on each of the recipe's graphs; semantic attention fuses them for each node; a linear layer classifies."""

    Settings = AttentionSettings

    def __init__(self, settings: AttentionSettings, task: Task) -> None:
        super().__init__()
        self.graphs, self.hops = task.graphs or (task.union,), settings.layers
        self.channels = nn.ModuleList(settings.channel(graph, task.inputs) for graph in self.graphs)
        self.fuse = SemanticAttention(settings.heads * settings.width)
        self.output = Dense(settings.heads * settings.width, task.classes, settings.dropout)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        return self.output(self.fuse(torch.stack([channel(x, batch) for channel in self.channels])))
