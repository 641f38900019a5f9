"""The paper's network: word vectors, a BiLSTM, a GAT on each graph, and semantic attention.

    t_i      = [max_s BiLSTM(v)_s, max_s v_s, sum_s v_s / sqrt(words)]      v_s: the vector of row i's word s
    x_i      = W t_i + summary_i,  and x_j = summary_j for each neighbour j
    logits_i = U t_i + V SemanticAttention(x_i, GAT_g(x)_i for each graph g)

A neighbour sends a frozen summary of its text, and no label. So a step runs the BiLSTM on its own rows alone.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from textgraph.core.linalg import product
from textgraph.core.nodes import Sequences
from textgraph.nn.batch import Batch, Graph
from textgraph.nn.bilstm import BiLstm, Steps
from textgraph.nn.csr import Csr
from textgraph.nn.dense import Dense
from textgraph.nn.dropout import dropout
from textgraph.nn.gat import AttentionChannel
from textgraph.nn.semantic import SemanticAttention


@dataclass
class Rows:
    """Some rows as the network reads them."""

    words: Sequences  # whose `vectors` are spellings: words x terms
    summaries: np.ndarray
    edges: list[csr_array]  # for each graph, rows x corpus

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(self.words.take(rows), self.summaries[rows], [graph[rows] for graph in self.edges])


class Inputs:
    """Those rows on a device. `spellings` has a row for each of `steps.vectors`."""

    def __init__(self, rows: Rows, table: np.ndarray, corpus: np.ndarray, steps: int, device: torch.device) -> None:
        (used, ids), offsets = np.unique(rows.words.ids, return_inverse=True), rows.words.offsets
        self.spellings, own = csr_array(rows.words.vectors)[used], np.arange(len(rows.summaries))
        self.steps = Steps(Sequences(ids, offsets, product(self.spellings, table)), own, device, (steps,))
        self.ids, self.offsets = torch.tensor(ids, device=device), torch.tensor(offsets, device=device)
        self.summaries = torch.tensor(rows.summaries, device=device)
        self.senders = [torch.tensor(corpus[graph.indices], device=device).float() for graph in rows.edges]
        self.graphs = [Batch([], {"": _after_self_loops(graph, device)}) for graph in rows.edges]


def _after_self_loops(edges: csr_array, device: torch.device) -> Graph:
    """The columns are the rows themselves, then the sender of each edge."""
    rows = edges.shape[0]
    columns = np.insert(rows + np.arange(edges.nnz), edges.indptr[:-1], np.arange(rows))
    looped = csr_array((np.ones(len(columns)), columns, edges.indptr + np.arange(rows + 1)), (rows, len(columns)))
    return Graph(Csr(looped, device), torch.tensor(np.diff(looped.indptr)[:, None], device=device))


class Network(nn.Module):
    def __init__(
        self, dimensions: int, lstm_width: int, width: int, heads: int, graphs: int, classes: int, dropout: float = 0.0
    ) -> None:
        super().__init__()
        text, self.dropout = 2 * (lstm_width + dimensions), dropout
        self.lstm, self.node = BiLstm(dimensions, lstm_width, peaks=True), Dense(text, width, bias=False)
        self.channels = nn.ModuleList(
            AttentionChannel("", width, width // heads, heads, 1, dropout) for _ in range(graphs)
        )
        self.fuse, self.output = SemanticAttention(width), Dense(text + width, classes)
        nn.init.zeros_(self.output.weight)

    def forward(self, rows: Inputs) -> Tensor:
        rate = self.dropout * self.training
        peaks, sums = (
            nn.functional.embedding_bag(rows.ids, rows.steps.vectors, rows.offsets, mode=mode, include_last_offset=True)
            for mode in ("max", "sum")
        )
        bag = torch.cat([peaks, sums / rows.offsets.diff().clamp(min=1).sqrt()[:, None]], 1)
        text = dropout(torch.cat([2 * self.lstm(rows.steps), bag / 2], 1), rate)  # each at a like scale
        own = self.node(text) + rows.summaries
        heard = (
            channel(torch.cat([own, senders]), graph)
            for channel, senders, graph in zip(self.channels, rows.senders, rows.graphs, strict=True)
        )
        fused = self.fuse(torch.stack([nn.functional.elu(own), *heard]))
        return self.output(torch.cat([text, dropout(fused, rate) / 2], 1))
