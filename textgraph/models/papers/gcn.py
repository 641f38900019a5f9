"""The two-layer graph convolutional network of Kipf and Welling (2017), as a baseline."""

from dataclasses import dataclass

from torch import Tensor

from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.gcn import GraphConvolution
from textgraph.nn.network import Network, Rate, Size, Task


class Gcn(Network):
    """logits = GCN(ReLU(GCN(X))), over the union of the recipe's graphs."""

    @dataclass(frozen=True)
    class Settings:
        width: Size = 64
        dropout: Rate = 0.5

    def __init__(self, settings: Settings, task: Task) -> None:
        super().__init__()
        self.graphs, self.hops = (task.union,), 2
        self.hidden = GraphConvolution(task.inputs, settings.width, settings.dropout)
        self.output = GraphConvolution(settings.width, task.classes, settings.dropout)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        return self.output(self.hidden(x, batch, *self.graphs).relu(), batch, *self.graphs)
