"""Semantic attention (Wang et al. 2019), with a weight for each node."""

import torch
from torch import Tensor, nn

from textgraph.nn.dense import Dense


class SemanticAttention(nn.Module):
    """z_i = sum_g theta_ig z_ig, where theta_i = softmax_g q . tanh(W z_ig + b).

    channels x rows x width -> rows x width.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.query = Dense(width, width), Dense(width, 1, bias=False)

    def forward(self, channels: Tensor) -> Tensor:
        return (self.query(torch.tanh(self.project(channels))).softmax(0) * channels).sum(0)
