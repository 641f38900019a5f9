"""What every channel is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

import numpy as np

from textgraph.core.nodes import Matrix, Nodes
from textgraph.models.dgat.fold_state import FoldState

# For any rows: their class scores or, from a graph, their edges to the corpus rows whose beliefs they take.
type Predictor = Callable[[Nodes], Matrix]


class Role(Enum):
    FUSED = auto()  # the fusion weighs it for every row
    TEACHER = auto()  # fused only while pseudo-labels are made, so new rows never wait for it
    CONSULTED = auto()  # slow, so it is fitted last and asked only about unsure rows; see `consulting.Consultant`


@dataclass(frozen=True)
class Round:
    """One round of fitting. The first learns from labels alone, and later ones from pseudo-labels too."""

    number: int
    is_last: bool
    class_prior: np.ndarray | None  # each class's share of the corpus; None if there are no pseudo-labels yet


class Channel(Protocol):
    name: str
    role: Role

    def fit(self, folds: Sequence[FoldState], current: Round) -> Iterable[Predictor]:
        """A predictor for each fold, in order, that has not seen that fold's held-out labels. The last sees all."""
