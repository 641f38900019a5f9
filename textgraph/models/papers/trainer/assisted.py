"""What a network needs on a user's own texts, for which the papers' settings were never meant.

With few labels, most words of a new text are in no labelled one, so the network also reads `topics`. With many, a
graph blurs what the words alone make plain, so its logits are blended with the linear model's.
"""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe
from textgraph.models import linear
from textgraph.models.base import Fitted, Scorer
from textgraph.models.blend import Blend
from textgraph.models.folds import Fold
from textgraph.models.svm import DesignMatrix

_BLEND_MEANS, _BLEND_SPREAD = (1.0, 0.6), 0.7  # the prior: the linear model's weight, then the network's


@dataclass
class Assisted(Scorer):
    network: Scorer
    linear: Scorer
    blend: Blend

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        return self.blend(self.linear.logits(new), self.network.logits(new, device))


def with_topics(recipe: Recipe) -> Recipe:
    return replace(recipe, features=tuple(dict.fromkeys([*recipe.features, "topics"])))


def beside_linear(network: Fitted, corpus: Nodes, labels: Supervision, seed: int) -> Fitted:
    """Weigh the two on the rows that the network held out."""
    rows, blend = network.held_out, Blend(*_BLEND_MEANS)
    baseline = linear.baseline_logits(corpus, labels, rows, seed)
    blend = blend.fitted(_BLEND_SPREAD, (baseline, network.held_out_logits, 1.0), labels.targets[rows], labels.multi)
    design = DesignMatrix([(corpus, labels.known)], "tfidf", {}, bias=1)
    plain = linear.Linear(linear.fit_svm(design, labels, Fold(np.arange(len(labels.known)), rows[:0]), seed))
    return Fitted(
        Assisted(network.scorer, plain, blend),
        blend(plain.logits(corpus), network.corpus_logits),
        rows,
        blend(baseline, network.held_out_logits),
        notes=[*network.notes, f"The network has {blend.network_share:.0%} of the say, and a linear model the rest."],
        baseline_logits=baseline,
    )
