"""A bidirectional LSTM over word vectors, whose cost for a text is bounded."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from textgraph.core.jit import spans
from textgraph.core.nodes import Sequences
from textgraph.nn.csr import Csr
from textgraph.nn.products import multiply

# Texts are grouped by the next of these lengths. A longer text is cut into 64 runs of words, and each run's mean
# vector is one step, so every word counts.
_LENGTHS = 8, 12, 16, 32, 64
_BUCKET_ROWS = 4096


@dataclass
class _Bucket:
    rows: Tensor
    words: Csr  # (steps * rows) x vocabulary: each step's words
    mirror: Tensor  # steps * rows: reverses each text and leaves its padding at the end
    shares: Tensor  # steps x rows x 1: 1 / length, and 0 on padding


class Steps:
    """Some rows' words, in buckets of like length. Dense padded batches run far faster than packed ones on a CPU."""

    def __init__(
        self, sequences: Sequences, rows: np.ndarray, device: torch.device, lengths: tuple[int, ...] = _LENGTHS
    ) -> None:
        ones = np.ones(len(sequences.ids), np.float32)
        shape = len(sequences.offsets) - 1, len(sequences.vectors)
        texts = csr_array((ones, sequences.ids, sequences.offsets), shape)[rows]
        used, ids = np.unique(texts.indices, return_inverse=True)
        texts = csr_array((texts.data, ids, texts.indptr), (len(rows), len(used)))
        self.count, self.vectors = len(rows), torch.tensor(sequences.vectors[used], dtype=torch.float32, device=device)
        sizes = np.diff(texts.indptr)
        padded = np.array(lengths)[np.searchsorted(lengths[:-1], sizes)] * (sizes > 0)
        groups = [(length, np.flatnonzero(padded == length)) for length in lengths]
        self.buckets = [
            _bucket(texts, group[span], min(length, sizes[group].max()), device)
            for length, group in groups
            if len(group)
            for span in spans(len(group), _BUCKET_ROWS)
        ]


class BiLstm(nn.Module):
    """The mean or the peak of [forward LSTM, backward LSTM] over a text's steps: rows x (2 * width).

    An empty text gives zeros.
    """

    def __init__(self, dimensions: int, width: int, peaks: bool = False) -> None:
        super().__init__()
        self.peaks = peaks
        self.narrow = nn.Linear(dimensions, width, bias=False)  # once for each distinct word, not each token
        self.onward, self.backward, self.width = nn.LSTM(width, width), nn.LSTM(width, width), width

    def forward(self, steps: Steps) -> Tensor:
        table = self.narrow(nn.functional.layer_norm(steps.vectors, steps.vectors.shape[1:]))
        out = table.new_zeros(steps.count, 2 * self.width)
        for bucket in steps.buckets:
            words = multiply(bucket.words, table)
            readings = (self.onward, words), (self.backward, words.index_select(0, bucket.mirror))
            states = [lstm(order.view(len(bucket.shares), -1, self.width))[0] for lstm, order in readings]
            out[bucket.rows] = torch.cat([self._pool(state, bucket.shares) for state in states], 1)
        return out

    def _pool(self, states: Tensor, shares: Tensor) -> Tensor:
        return (states - 2 * (shares == 0)).max(0).values if self.peaks else (states * shares).sum(0)  # |state| < 1


def _bucket(texts: csr_array, rows: np.ndarray, length: int, device: torch.device) -> _Bucket:
    texts, count = texts[rows], len(rows)
    sizes = np.diff(texts.indptr).astype(np.int64)
    lengths, owner = np.minimum(sizes, length), np.repeat(np.arange(count), sizes)
    slots = (np.arange(len(owner)) - texts.indptr[owner]) * lengths[owner] // sizes[owner] * count + owner
    words = csr_array((1 / np.bincount(slots)[slots], (slots, texts.indices)), (length * count, texts.shape[1]))
    step = np.arange(length)[:, None]
    mirror = np.where(step < lengths, lengths - 1 - step, step) * count + np.arange(count)
    shares = torch.tensor((step < lengths) / lengths, dtype=torch.float32, device=device)[..., None]
    return _Bucket(
        torch.tensor(rows, device=device), Csr(words, device), torch.tensor(mirror.ravel(), device=device), shares
    )
