"""Graph convolution (Kipf and Welling 2017)."""

import torch
from torch import Tensor, nn

from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.dense import Dense, NearIdentity
from textgraph.nn.products import multiply


class GraphConvolution(nn.Module):
    """H = D^-1/2 (A + I) D^-1/2 X W + b: rows x inputs -> rows x outputs.

    A corpus row's degree travels inside its recorded state, so a new row's edges never change it.
    """

    def __init__(self, inputs: int, outputs: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.project: nn.Module = Dense(inputs, outputs, dropout, bias=False)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor | Inputs, batch: Batch, graph: str) -> Tensor:
        edges, scale = batch.graphs[graph].edges, batch.graphs[graph].degrees.rsqrt()
        return torch.addcmul(self.bias, scale, multiply(edges, batch.sources(scale * self.project(x))))


class InnerConvolution(GraphConvolution):
    """A convolution past the first, whose W starts as the identity: rows x width -> rows x width."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width)
        self.project = NearIdentity(width)
