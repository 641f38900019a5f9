"""Differentiable sparse products."""

from typing import Any

import torch
from torch import Tensor

from textgraph.core.jit import in_threads
from textgraph.core.linalg import dots, gather, scatter
from textgraph.nn.csr import Csr, checked


def multiply(matrix: Csr, values: Tensor, weights: Tensor | None = None) -> Tensor:
    """out_i = sum_j w_ij values_j. `weights`, one for each entry, replace the matrix's own."""
    weights = matrix.weights if weights is None else weights
    if values.is_cuda:
        if len(values) != matrix.shape[1]:  # a GPU's bounds check would end the process
            raise ValueError(f"expected {matrix.shape[1]} rows, found {len(values)}")
        bag = torch.nn.functional.embedding_bag
        return bag(matrix.columns, values, matrix.starts, mode="sum", per_sample_weights=weights)
    return _Multiply.apply(matrix, values, weights)


def edge_dots(matrix: Csr, left: Tensor, right: Tensor) -> Tensor:
    """left_i . right_j for each entry (i, j). `right` is a constant."""
    if left.is_cuda:
        return (left.index_select(0, matrix.rows) * right.detach().index_select(0, matrix.columns)).sum(1)
    return _EdgeDots.apply(matrix, left, right.detach())


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Csr, values: Tensor, weights: Tensor) -> Tensor:
        ctx.matrix = matrix
        ctx.save_for_backward(values, weights)
        (rows, columns), width = matrix.shape, values.shape[1]
        out = torch.zeros(rows, width)
        arrays = checked(weights, len(matrix.indices)), checked(values, columns, width), out.numpy()
        in_threads(lambda share: gather(*share, matrix.indptr, matrix.indices, *arrays), matrix.shares(width))
        return out

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor | None]:
        matrix, (values, weights) = ctx.matrix, ctx.saved_tensors
        to_values = torch.zeros(values.shape)
        arrays = checked(weights, len(matrix.indices)), checked(gradient, matrix.shape[0], values.shape[1])
        scatter(matrix.indptr, matrix.indices, *arrays, to_values.numpy())
        return None, to_values, edge_dots(matrix, gradient, values) if ctx.needs_input_grad[2] else None


class _EdgeDots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Csr, left: Tensor, right: Tensor) -> Tensor:
        ctx.matrix, ctx.right = matrix, right
        (rows, columns), width = matrix.shape, left.shape[1]
        out = torch.empty(len(matrix.indices))
        dots(matrix.indptr, matrix.indices, checked(left, rows, width), checked(right, columns, width), out.numpy())
        return out

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, None]:
        return None, multiply(ctx.matrix, ctx.right, gradient), None
