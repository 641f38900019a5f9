"""The attention-weighted sum over a graph's edges."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from textgraph.core.jit import in_threads
from textgraph.nn import attention_kernels as kernels
from textgraph.nn.csr import Csr, checked
from textgraph.nn.dropout import draw_seed, dropout


def attend(graph: Csr, values: Tensor, vectors: Tensor, slope: float = 0.2, rate: float = 0.0) -> Tensor:
    """out_i = sum_j dropout(alpha_ij) v_j, where alpha_i = softmax_j LeakyReLU(a_0 . v_j + a_1 . v_i), for each head.

    graph: rows x nodes, whose weights are ignored. The rows are the first of the nodes.
    values: nodes x heads x width. vectors: 2 x heads x width. Returns rows x heads x width.
    """
    if not graph.shape[0] <= graph.shape[1] == len(values):
        raise ValueError(f"a graph of shape {graph.shape} can't join {len(values)} nodes")
    if values.is_cuda:
        return attend_in_torch(graph, values, vectors, slope, rate)
    return _FusedAttention.apply(graph, values, vectors, slope, rate)


def attend_in_torch(graph: Csr, values: Tensor, vectors: Tensor, slope: float, rate: float) -> Tensor:
    """The same on any device, at the cost of a message for each edge."""
    rows, columns = graph.rows, graph.columns
    sent, received = (values * vectors[:, None]).sum(-1)
    scores = torch.nn.functional.leaky_relu(sent.index_select(0, columns) + received.index_select(0, rows), slope)
    zeros = scores.new_zeros(graph.shape[0], scores.shape[1])
    peaks = zeros.scatter_reduce(0, rows[:, None].expand_as(scores), scores.detach(), "amax", include_self=False)
    weights = (scores - peaks.index_select(0, rows)).exp()
    weights = dropout(weights / zeros.index_add(0, rows, weights).index_select(0, rows), rate)
    messages = weights[..., None] * values.index_select(0, columns)
    return values.new_zeros(graph.shape[0], *values.shape[1:]).index_add_(0, rows, messages)


class _FusedAttention(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, graph: Csr, values: Tensor, vectors: Tensor, slope: float, rate: float) -> Tensor:
        (rows, nodes), (_, heads, width) = graph.shape, values.shape
        value_array, vector_array = checked(values, nodes, heads, width), checked(vectors, 2, heads, width)
        sent = kernels.node_scores(value_array, vector_array[0])
        received = kernels.node_scores(value_array[:rows], vector_array[1])
        out, log_totals = torch.zeros(rows, heads, width), np.empty((rows, heads), np.float32)
        options = np.float32(slope), float(rate), draw_seed() if rate else 0
        arguments = (graph.indptr, graph.indices), (value_array, sent, received), options, out.numpy(), log_totals
        in_threads(lambda share: kernels.forward(share, *arguments), graph.shares(heads * width))
        ctx.graph, ctx.options, ctx.scores = graph, options, (sent, received, log_totals)
        ctx.save_for_backward(values, vectors, out)
        return out

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor, None, None]:
        values, vectors, out = (checked(tensor, *tensor.shape) for tensor in ctx.saved_tensors)
        (sent, received, log_totals), graph = ctx.scores, ctx.graph.transposed
        to_out = checked(gradient, *out.shape)
        to_values, to_vectors, to_sent = torch.zeros(values.shape), torch.zeros(vectors.shape), np.zeros_like(sent)
        inputs = values, sent, kernels.row_facts(received, log_totals, out, to_out), to_out
        arguments = (graph.indptr, graph.indices), inputs, ctx.options, to_values.numpy(), to_sent
        to_received = sum(in_threads(lambda share: kernels.backward(share, *arguments), graph.shares(vectors[0].size)))
        for vector, to_scores, to_vector in zip(vectors, (to_sent, to_received), to_vectors.numpy(), strict=True):
            kernels.node_scores_backward(values, vector, to_scores, to_values.numpy(), to_vector)
        return None, to_values, to_vectors, None, None
