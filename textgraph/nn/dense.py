"""The linear layer that every other layer starts with."""

import torch
from torch import Tensor, nn

from textgraph.nn.batch import Inputs
from textgraph.nn.csr import Csr
from textgraph.nn.dropout import dropout
from textgraph.nn.products import multiply


class Dense(nn.Module):
    """dropout(X) W + b: rows x inputs -> rows x outputs. X may come in blocks, and a sparse block stays sparse."""

    def __init__(self, inputs: int, outputs: int, dropout: float = 0.0, bias: bool = True) -> None:
        super().__init__()
        self.weight = glorot(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs)) if bias else None
        self.dropout = dropout

    def forward(self, x: Tensor | Inputs) -> Tensor:
        blocks = x if isinstance(x, list) else [x]
        # A split would copy the whole gradient, which for a wide vocabulary costs as much as the product.
        weights = self.weight.split([block.shape[1] for block in blocks]) if len(blocks) > 1 else [self.weight]
        first, *others = (self._project(block, weight) for block, weight in zip(blocks, weights, strict=True))
        out = sum(others, first)
        return out if self.bias is None else out + self.bias

    def _project(self, block: Tensor | Csr, weight: Tensor) -> Tensor:
        rate = self.dropout * self.training
        if isinstance(block, Csr):
            return multiply(block, weight, dropout(block.weights, rate))
        return dropout(block, rate) @ weight


class NearIdentity(nn.Module):
    """X W, with W held as I + V / 10: rows x width -> rows x width.

    Weight decay then draws a layer towards passing messages on unchanged. Drawn towards zero, deep layers fall
    silent, and a residual network overfits on each node's own features.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Parameter(torch.zeros(width, width))
        self.identity: Tensor
        self.register_buffer("identity", torch.eye(width), persistent=False)

    @property
    def weight(self) -> Tensor:
        return self.identity.add(self.change, alpha=0.1)

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight


def glorot(*shape: int) -> nn.Parameter:
    """Glorot's uniform initialisation, scaled by the last two dimensions."""
    bound = (6 / (shape[-2] + shape[-1])) ** 0.5
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
