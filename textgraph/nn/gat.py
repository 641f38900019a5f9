"""Graph attention (Veličković et al. 2018)."""

import torch
from torch import Tensor, nn

from textgraph.nn.attend import attend
from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.dense import Dense, glorot


class GraphAttention(nn.Module):
    """h_i = b + sum_j alpha_ij W x_j, where alpha_i = softmax_j LeakyReLU(a . [W x_j, W x_i]) and j includes i.

    rows x inputs -> rows x (heads * width), or rows x width if the heads are averaged.
    Dropout falls on the inputs and on alpha.
    """

    def __init__(
        self, inputs: int, width: int, heads: int = 1, dropout: float = 0.0, average: bool = False, slope: float = 0.2
    ) -> None:
        super().__init__()
        self.project: nn.Module = Dense(inputs, heads * width, dropout, bias=False)
        self.vectors = glorot(2, heads, width)
        self.bias = nn.Parameter(torch.zeros(width if average else heads * width))
        self.dropout, self.average, self.slope = dropout, average and heads > 1, slope

    def forward(self, x: Tensor | Inputs, batch: Batch, graph: str) -> Tensor:
        values = batch.sources(self.project(x)).unflatten(1, self.vectors.shape[1:])
        out = attend(batch.graphs[graph].edges, values, self.vectors, self.slope, self.dropout * self.training)
        return (out.mean(1) if self.average else out.flatten(1)) + self.bias


class AttentionChannel(nn.Module):
    """Layers of ELU(GraphAttention) over one graph: rows x inputs -> rows x (heads * width)."""

    def __init__(self, graph: str, inputs: int, width: int, heads: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [inputs, *[heads * width] * (layers - 1)]
        self.graph, self.layers = graph, nn.ModuleList(GraphAttention(size, width, heads, dropout) for size in sizes)

    def forward(self, x: Tensor | Inputs, batch: Batch) -> Tensor | Inputs:
        for layer in self.layers:
            x = nn.functional.elu(layer(x, batch, self.graph))
        return x
