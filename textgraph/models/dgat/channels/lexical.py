"""The plain TF-IDF SVM. It stays in the model for the corpora on which nothing else helps."""

from collections.abc import Sequence

from textgraph.core.jit import in_threads
from textgraph.models import linear
from textgraph.models.dgat.channels.base import Predictor, Role, Round
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.svm import DesignMatrix


class LexicalChannel:
    name, role = "lexical", Role.FUSED

    def __init__(self, data: TrainingSet) -> None:
        self._data = data

    def fit(self, folds: Sequence[FoldState], current: Round) -> list[Predictor]:
        """It learns from labels alone, so later rounds keep the first one's."""
        if current.number:
            return [state.predictors[self.name] for state in folds]
        data = self._data
        design = DesignMatrix([(data.corpus, data.labels.known)], data.sparse, {}, bias=1)
        return in_threads(lambda state: linear.fit_svm(design, data.labels, state.fold, data.run.seed), folds)
