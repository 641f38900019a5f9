"""Attention over the categories of a node's neighbours."""

import torch
from torch import Tensor, nn

from textgraph.nn.batch import Batch
from textgraph.nn.dense import NearIdentity, glorot
from textgraph.nn.products import edge_dots, multiply


class TypeAttention(nn.Module):
    """h_i = sum_c alpha_ic W h_ic, where alpha_i = softmax_c LeakyReLU(mu . [W x_i, W h_ic]).

    c runs over the categories among i's neighbours. h_ic adds up those in c, and is divided by i's number of
    neighbours so that deep stacks stay bounded. A node is not its own neighbour here, so its category never counts.

    x: rows x width. categories: rows x classes, 0 or 1. Returns rows x width.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.vectors = NearIdentity(width), glorot(width, 2)

    def forward(self, x: Tensor, categories: Tensor, batch: Batch, graph: str) -> Tensor:
        edges, degrees = batch.graphs[graph].edges, batch.graphs[graph].degrees
        values, members = batch.sources(self.project(x)), batch.sources(categories)
        shares = edges.weights * (edges.rows != edges.columns) / (degrees[edges.rows, 0] - 1).clamp(min=1)
        # mu . W h_ic is a sum of one number for each neighbour, so no rows x classes x width tensor is needed.
        own, sent = (values @ self.vectors).split(1, dim=1)
        scores = nn.functional.leaky_relu(own[: len(x)] + multiply(edges, sent * members, shares), 0.2)
        absent = multiply(edges, members, shares) == 0
        alpha = scores.masked_fill(absent, torch.finfo(scores.dtype).min).softmax(1)
        return multiply(edges, values, shares * edge_dots(edges, alpha, members))
