"""The paper's network: word vectors, a BiLSTM, a GAT on each graph, and semantic attention.

    b_i      = [max_s v_s, sum_s v_s / sqrt(words)]      v_s: the vector of row i's word s
    t_i      = max_s BiLSTM(v)_s
    x_i      = W [t_i, b_i] + summary_i,  and x_j = summary_j for each neighbour j
    logits_i = U [b_i, t_i, SemanticAttention(x_i, GAT_g(x)_i for each graph g)]

The bag of words, b, is a classifier by itself, and far quicker than the whole. A neighbour sends a frozen summary of
its text, and no label. So a step runs the BiLSTM on its own rows alone.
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


class Words:
    """Some rows' words on a device. `spellings` and `vectors` have a row for each distinct word."""

    def __init__(self, words: Sequences, table: np.ndarray, device: torch.device) -> None:
        used, ids = np.unique(words.ids, return_inverse=True)
        self.spellings = csr_array(words.vectors)[used]
        self.sequences = Sequences(ids, words.offsets, product(self.spellings, table))
        self.ids, self.offsets, self.vectors = (
            torch.as_tensor(part, device=device) for part in (ids, words.offsets, self.sequences.vectors)
        )


class Context:
    """What the whole network reads beyond a bag of words: their order, and the rows' neighbours.

    The BiLSTM's copy of the word vectors takes no gradient, or it would learn rare words' rows by heart.
    """

    def __init__(self, rows: Rows, words: Words, corpus: np.ndarray, steps: int) -> None:
        device = words.ids.device
        self.steps = Steps(words.sequences, np.arange(len(rows.summaries)), device, (steps,))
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
        bag, order, self.dropout = 2 * dimensions, 2 * lstm_width, dropout
        self.lstm, self.node = BiLstm(dimensions, lstm_width, peaks=True), Dense(order + bag, width, bias=False)
        self.channels = nn.ModuleList(
            AttentionChannel("", width, width // heads, heads, 1, dropout) for _ in range(graphs)
        )
        self.fuse, self.output = SemanticAttention(width), Dense(bag + order + width, classes)
        self.features = bag + order + width
        nn.init.zeros_(self.output.weight)

    def forward(self, words: Words, context: Context | None = None) -> Tensor:
        return self.output(self.encode(words, context))

    def encode(self, words: Words, context: Context | None = None) -> Tensor:
        """What the output layer reads, each part at a like scale. Without a context, all but the bag is zeros."""
        rate = self.dropout * self.training
        peaks, sums = (
            nn.functional.embedding_bag(words.ids, words.vectors, words.offsets, mode=mode, include_last_offset=True)
            for mode in ("max", "sum")
        )
        bag = dropout(torch.cat([peaks, sums / words.offsets.diff().clamp(min=1).sqrt()[:, None]], 1) / 2, rate)
        if context is None:
            return nn.functional.pad(bag, (0, self.features - bag.shape[1]))
        text = torch.cat([bag, dropout(2 * self.lstm(context.steps), rate)], 1)
        own = self.node(text) + context.summaries
        heard = (
            channel(torch.cat([own, senders]), graph)
            for channel, senders, graph in zip(self.channels, context.senders, context.graphs, strict=True)
        )
        fused = self.fuse(torch.stack([nn.functional.elu(own), *heard]))
        return torch.cat([text, dropout(nn.functional.layer_norm(fused, fused.shape[1:]), rate) / 4], 1)
