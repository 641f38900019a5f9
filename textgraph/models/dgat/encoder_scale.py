"""How far a pretrained encoder counts beside the corpus's own features. That depends on both, so the labels decide."""

import numpy as np

from textgraph.core.jit import in_threads
from textgraph.core.linalg import log_losses
from textgraph.core.nodes import Nodes, Supervision
from textgraph.models.dgat import constants as tuned
from textgraph.models.folds import Fold
from textgraph.models.svm import DesignMatrix, Samples


def encoder_scale(
    corpus: Nodes, labels: Supervision, folds: list[Fold], sparse: str, scales: dict[str, float], cost: float, seed: int
) -> float:
    """The scale under which a reader of the labels alone loses least on held-out rows."""
    if not (folds := [fold for fold in folds if len(fold.held_out)]):
        return scales["encoder"]
    truth = labels.targets[np.concatenate([fold.held_out for fold in folds])]

    def loss(multiple: float) -> float:
        tried = scales | {"encoder": multiple * scales["encoder"]}
        design, scores = DesignMatrix([(corpus, labels.known)], sparse, tried, tuned.BIAS_SCALE), []
        for fold in folds:
            rows = labels.known[fold.train]
            samples = Samples(fold.train, labels.targets[rows], cost * labels.weights_of(rows), hinge=True)
            reader = design.fit(samples, 1 / truth.shape[1], tuned.SELF_TRAINING_PASSES, seed)
            scores.append(reader(corpus.take(fold.held_out)) - 0.5)
        least = min(log_losses(factor * np.vstack(scores), truth, labels.multi).sum() for factor in tuned.SHARPNESSES)
        return float(least + (np.log(multiple) / tuned.ENCODER_SPREAD) ** 2 / 2)

    return tuned.ENCODER_MULTIPLES[np.argmin(in_threads(loss, tuned.ENCODER_MULTIPLES))] * scales["encoder"]
