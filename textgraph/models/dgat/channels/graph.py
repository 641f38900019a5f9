"""A graph of the corpus, along which rows take their neighbours' beliefs."""

from collections.abc import Sequence

from textgraph.models.dgat.channels.base import Predictor, Role, Round
from textgraph.models.dgat.fold_state import FoldState


class GraphChannel:
    role = Role.FUSED

    def __init__(self, name: str) -> None:
        self.name = name

    def fit(self, folds: Sequence[FoldState], current: Round) -> list[Predictor]:
        """The edges are fixed. The fusion learns the attention over them."""
        return [lambda nodes: nodes.edges[self.name]] * len(folds)
