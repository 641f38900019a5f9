"""ENode-GAT: a convolution, then attention, over a graph that external similar-word nodes have thickened."""

from dataclasses import dataclass

from torch import Tensor

from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.gat import GraphAttention
from textgraph.nn.gcn import GraphConvolution
from textgraph.nn.network import Network, Rate, Size, Task


class EnodeGat(Network):
    """logits = GAT(ReLU(GCN(X))), over the union of the recipe's graphs. The attention heads are averaged."""

    @dataclass(frozen=True)
    class Settings:
        width: Size = 64
        heads: Size = 1
        dropout: Rate = 0.5

    def __init__(self, settings: Settings, task: Task) -> None:
        super().__init__()
        self.graphs, self.hops = (task.union,), 2
        self.hidden = GraphConvolution(task.inputs, settings.width, settings.dropout)
        self.output = GraphAttention(settings.width, task.classes, settings.heads, settings.dropout, average=True)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        return self.output(self.hidden(x, batch, *self.graphs).relu(), batch, *self.graphs)
