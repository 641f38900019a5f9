"""The graph attention network of Veličković et al. (2018), as a baseline."""

from dataclasses import dataclass

from torch import Tensor

from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.gat import AttentionChannel, GraphAttention
from textgraph.nn.network import Depth, Network, Rate, Size, Task


@dataclass(frozen=True)
class AttentionSettings:
    width: Size = 8  # of each head
    heads: Size = 8
    layers: Depth = 1  # of concatenated heads, before the output layer
    dropout: Rate = 0.6

    def channel(self, graph: str, inputs: int) -> AttentionChannel:
        return AttentionChannel(graph, inputs, self.width, self.heads, self.layers, self.dropout)


class Gat(Network):
    """logits = GAT(ELU(GAT(X))), over the union of the recipe's graphs. The output layer averages its heads."""

    @dataclass(frozen=True)
    class Settings(AttentionSettings):
        output_heads: Size = 1

    def __init__(self, settings: Settings, task: Task) -> None:
        super().__init__()
        self.graphs, self.hops = (task.union,), settings.layers + 1
        self.hidden = settings.channel(task.union, task.inputs)
        width = settings.heads * settings.width
        self.output = GraphAttention(width, task.classes, settings.output_heads, settings.dropout, average=True)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        return self.output(self.hidden(x, batch), batch, *self.graphs)
