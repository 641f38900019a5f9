"""Multilayer DGAT: attention over a node's neighbours, and over their categories."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.dense import Dense, NearIdentity
from textgraph.nn.gat import GraphAttention
from textgraph.nn.network import Depth, Network, Rate, Share, Size, Task
from textgraph.nn.type_attention import TypeAttention


class NodeAttention(GraphAttention):
    """One head, whose score has no LeakyReLU: rows x width -> rows x width."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width, slope=1.0)
        self.project = NearIdentity(width)


class Mdgat(Network):
    """H_0 = X W; H' = (ReLU(type attention(H)) + ReLU(node attention(H))) / 2 + residual H_0; logits = H W + b.

    A node's category is its label if the batch shows it, and otherwise what the output layer makes of its H so far.
    """

    @dataclass(frozen=True)
    class Settings:
        width: Size = 64
        layers: Depth = 3
        dropout: Rate = 0.5  # on X and before the output; inside the layers it compounds, and ruins deep stacks
        residual: Share = 1.0

    reads_labels = True

    def __init__(self, settings: Settings, task: Task) -> None:
        super().__init__()
        width, dropout, depths = settings.width, settings.dropout, range(settings.layers)
        self.graphs, self.hops = (task.union,), settings.layers
        self.residual, self.multi = settings.residual, task.multi
        self.embed, self.output = Dense(task.inputs, width, dropout), Dense(width, task.classes, dropout)
        self.types = nn.ModuleList(TypeAttention(width) for _ in depths)
        self.nodes = nn.ModuleList(NodeAttention(width) for _ in depths)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        states = first = self.embed(x)
        for types, nodes in zip(self.types, self.nodes, strict=True):
            by_type = types(states, self._categories(states, batch.labels), batch, *self.graphs)
            states = (by_type.relu() + nodes(states, batch, *self.graphs).relu()) / 2 + self.residual * first
        return self.output(states)

    @torch.no_grad()
    def _categories(self, states: Tensor, labels: Tensor | None) -> Tensor:
        logits = nn.functional.linear(states, self.output.weight.T, self.output.bias)
        guesses = ((logits > 0) * float(self.multi)).scatter_(1, logits.argmax(1, keepdim=True), 1.0)
        return guesses if labels is None else torch.where(labels < 0, guesses, labels)
