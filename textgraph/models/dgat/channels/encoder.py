"""A linear classifier on a pretrained encoder's embeddings.

It teaches the other channels through their pseudo-labels, for which the build's embeddings cost nothing. Embedding a
new text is slow, so there it is only consulted.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from textgraph.core.jit import in_threads
from textgraph.core.linalg import floats
from textgraph.models import linear
from textgraph.models.blend import Blend
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.channels.base import Predictor, Role, Round
from textgraph.models.dgat.encoder_scorer import EncoderScorer, EncoderScores
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.svm import Samples


class EncoderTeacher:
    name, role = "pretrained", Role.TEACHER

    def __init__(self, data: TrainingSet) -> None:
        self._data = data

    def fit(self, folds: Sequence[FoldState], current: Round) -> list[Predictor]:
        return in_threads(
            lambda state: _discriminant(self._data, self._data.samples(state, current.class_prior)), folds
        )


class EncoderChannel:
    name, role = "encoder", Role.CONSULTED

    def __init__(self, data: TrainingSet) -> None:
        self._data = data

    def fit(self, folds: Sequence[FoldState], current: Round) -> Iterator[EncoderScorer]:
        data = self._data
        samples = [data.samples(state, current.class_prior) for state in folds]
        blend, share = Blend(*tuned.ENCODER_BLEND_MEANS), data.settings.encoder_share
        if share is None:
            share = data.corpus.texts.encoder.affordable_share if data.corpus.texts else 1
        frozen = (
            EncoderScorer(_as_logits(_discriminant(data, some)), data.labels.multi, blend, share) for some in samples
        )
        if not data.settings.fine_tune:
            return frozen
        from textgraph.models.dgat.channels.fine_tuning import fine_tuned

        return fine_tuned(data, list(frozen), samples)


def _discriminant(data: TrainingSet, samples: Samples) -> EncoderScores:
    """Linear discriminant analysis with shrinkage, scaled so that a row's own class scores about 1 and others 0."""
    rows = floats(np.asarray(data.corpus.features["encoder"])[samples.rows])
    weights = floats(np.asarray(samples.sample_weight)[:, :1] / tuned.LABEL_WEIGHT)
    memberships = weights * samples.targets / np.maximum(samples.targets.sum(1, keepdims=True), 1)
    centre = (weights * rows).sum(0) / weights.sum()
    rows, sizes = rows - centre, memberships.sum(0)
    means = memberships.T @ rows / np.maximum(sizes, 1e-6)[:, None]
    shrinkage = tuned.ENCODER_SHRINKAGE * max(1, weights.sum() / tuned.SHRINKAGE_ROWS)
    scatter = (weights * rows).T @ rows - (means.T * sizes) @ means + shrinkage * np.eye(len(centre))
    directions = np.linalg.solve(scatter, means.T).T
    distances = (directions * means).sum(1)  # each mean's squared distance from the centre
    usual = max(distances[sizes > 0].mean(), 1e-9)
    bias = np.where(sizes > 0, 0.5 - distances / usual / 2, 0) - directions @ centre / usual
    return EncoderScores(floats(directions / usual), floats(bias))


def _as_logits(scores: EncoderScores) -> EncoderScores:
    return EncoderScores(linear.SHARPNESS * scores.weights, linear.as_logits(scores.bias))
