"""A linear classifier on the corpus's own features, which learns from labels, class names and pseudo-labels."""

from collections.abc import Sequence

import numpy as np

from textgraph.core.jit import in_threads
from textgraph.models import linear
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.channels.base import Predictor, Role, Round
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.term_variances import label_variances, shared_variances
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.svm import DesignMatrix, LinearScores, Samples


class TextChannel:
    """Its design matrix has the labelled rows, then the unlabelled ones, then the classes' names."""

    name, role = "text", Role.FUSED

    def __init__(self, data: TrainingSet) -> None:
        self.data, self.labels, self.settings, self.label_sets = data, data.labels, data.settings, data.label_sets
        self.rows = np.concatenate([data.labels.known, data.unlabelled])
        self.named, parts = np.arange(0), [(data.corpus, self.rows)]
        if (names := data.labels.class_names) and data.settings.hint_cost:
            self.named = names.nonempty("words")
            parts.append((names, self.named))
        damping = tuned.MULTI_LABEL_SCALE if data.label_sets else 1
        scales = {source: tuned.FEATURE_SCALES[source] * damping for source in data.dense}
        self.design = DesignMatrix(parts, data.sparse, scales, tuned.BIAS_SCALE)

    def fit(self, folds: Sequence[FoldState], current: Round) -> list[Predictor]:
        if (prior := current.class_prior) is None:
            return in_threads(lambda state: self._from_labels(state, current.is_last), folds)
        return in_threads(lambda state: self._with_pseudo_labels(state, prior), folds)

    def _from_labels(self, state: FoldState, is_last: bool) -> LinearScores:
        """Term variances from so few rows would mislead any self-training that follows."""
        samples = Samples.joined([self._labelled(state, balance=1), self._class_names(state)])
        return self._fit(samples, linear.passes(len(samples.rows)), weigh_terms=is_last)

    def _with_pseudo_labels(self, state: FoldState, class_prior: np.ndarray) -> LinearScores:
        rows = np.setdiff1d(np.arange(len(self.rows)), state.fold.train)
        if self.data.has_teacher:  # it never sees a new row, so it must not tell the held-out rows' classes either
            rows = rows[~np.isin(self.rows[rows], state.fold.held_out)]
        labelled = self._labelled(state, tuned.SELF_TRAINING_BALANCE)
        targets, weights = self.data.pseudo_labels(state, self.rows[rows], class_prior)
        pseudo = Samples(rows, targets, self.settings.guess_cost * weights, hinge=False)
        samples = Samples.joined([labelled, self._class_names(state), pseudo])
        return self._fit(samples, tuned.SELF_TRAINING_PASSES, weigh_terms=True)

    def _fit(self, samples: Samples, passes: int, weigh_terms: bool) -> LinearScores:
        variances_of = label_variances if self.label_sets else shared_variances
        variances = variances_of(self.design.sparse[samples.rows], samples.targets) if weigh_terms else None
        origin = min(1 / samples.targets.shape[1], 0.5)
        return self.design.pruned(self.design.fit(samples, origin, passes, self.data.run.seed, variances))

    def _labelled(self, state: FoldState, balance: float) -> Samples:
        """The more of the corpus is unlabelled, the less the labels' counts say, and the more classes weigh alike."""
        targets = self.labels.targets[self.labels.known[state.fold.train]]
        if self.label_sets:
            weights = np.sqrt(linear.rarity(targets))
        else:
            weights = (targets @ targets.sum(0))[:, None] ** -(balance * len(self.data.unlabelled) / len(self.rows))
            weights /= weights.mean()
        weights = weights * self.labels.weights_of(self.labels.known[state.fold.train])
        return Samples(state.fold.train, targets, self.settings.label_cost * weights, hinge=True)

    def _class_names(self, state: FoldState) -> Samples:
        """A fold that hides all of a class's labels hides its name too, since only those labels made it known."""
        targets, known = self.labels.targets, self.labels.known
        is_hidden = targets[known].any(0) & ~targets[known[state.fold.train]].any(0)
        shown = np.flatnonzero(~is_hidden[self.named])
        names = np.eye(targets.shape[1])[self.named[shown]]
        return Samples(len(self.rows) + shown, names, self.settings.hint_cost, hinge=True)
