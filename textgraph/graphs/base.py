"""What every graph builder is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.nodes import Nodes


class Linker(Protocol):
    """A fitted graph, as a stored dataclass."""

    def connect(self, new: Nodes) -> csr_array:
        """Return new rows x corpus: the edges that each new row receives."""


@dataclass
class Context:
    word_vectors: np.ndarray | None = None  # one for each column of features["words"]
    synonyms: list[list[int]] = field(default_factory=list)  # the user's groups, as those columns
    note: Callable[[str], None] = lambda text: None  # shows the user a line


@dataclass
class Alias:
    """Another graph, under a second name."""

    origin: str

    def connect(self, new: Nodes) -> csr_array:
        return new.edges[self.origin]
