"""The nodes of one forward pass, on a device."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from textgraph.nn.bilstm import Steps
from textgraph.nn.csr import Csr

Inputs = list[Tensor | Csr]  # blocks of columns, read as if side by side


@dataclass
class Graph:
    """The edges that a batch's rows receive. The rows are the first columns, and each has a self-loop."""

    edges: Csr  # a weight is 1, or more where the edge stands in for others that sampling left out
    degrees: Tensor  # rows x 1: each row's edges in the whole graph, and its self-loop


@dataclass
class Batch:
    """Corpus rows, which send messages to each other. A layer reads other rows only through `sources` and `overall`."""

    features: Inputs
    graphs: dict[str, Graph]
    steps: Steps | None = None
    labels: Tensor | None = None  # rows x classes: 1 or 0 where a label may be read, and -1 where it may not
    record: list[np.ndarray] | None = None  # if a list, it collects what new rows will need

    def sources(self, states: Tensor) -> Tensor:
        """Given the rows' states, return the states of the graphs' columns."""
        return self.overall(states)

    def overall(self, value: Tensor) -> Tensor:
        """Given a value computed from all of the rows, return the corpus's."""
        if self.record is not None:
            self.record.append(value.detach().cpu().numpy())
        return value


@dataclass(kw_only=True)
class NewBatch(Batch):
    """New rows. They hear what the corpus recorded, in the same order, and so never hear each other."""

    recorded: Iterator[np.ndarray]
    neighbours: np.ndarray  # the corpus rows that make up the graphs' remaining columns

    def sources(self, states: Tensor) -> Tensor:
        return torch.cat([states, states.new_tensor(next(self.recorded)[self.neighbours])])

    def overall(self, value: Tensor) -> Tensor:
        return value.new_tensor(next(self.recorded))
