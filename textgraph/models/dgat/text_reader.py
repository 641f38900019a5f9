"""The text reader: a linear model on every feature source, which learns from labels, names and pseudo-labels."""

import numpy as np

from textgraph.core.labels import LabelSource
from textgraph.core.nodes import Nodes, Supervision
from textgraph.models import linear
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.constants import Settings
from textgraph.models.dgat.encoder_scale import encoder_scale
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.self_training import pseudo_labels
from textgraph.models.dgat.term_variances import label_variances, shared_variances
from textgraph.models.folds import Fold
from textgraph.models.review import MOST_NOVELTY
from textgraph.models.svm import DesignMatrix, LinearScores, Samples


class TextReader:
    """Fits it for any fold. The design matrix has the labelled and unlabelled rows, then the classes' names."""

    def __init__(
        self,
        corpus: Nodes,
        labels: Supervision,
        sparse: str,
        dense: list[str],
        folds: list[Fold],
        settings: Settings,
        seed: int,
    ) -> None:
        self.labels, self.settings, self.seed = labels, settings, seed
        self.label_sets = bool((labels.targets[labels.known].sum(1) > 1).mean() >= tuned.MULTI_LABEL_SHARE)
        most = 0 if self.label_sets else tuned.MAX_PSEUDO_LABELS  # a pseudo-label is of one class
        unlabelled = np.setdiff1d(corpus.nonempty(sparse), labels.known)
        # A row of no labelled class gets no pseudo-label, unless classes' names are there to give it one.
        novel = np.zeros(len(corpus), bool)
        if labels.uncovered is not None and LabelSource.NAME not in labels.sources_of(labels.known):
            novel = labels.uncovered >= MOST_NOVELTY
        sample = np.sort(np.random.default_rng(seed).permutation(unlabelled)[:most])
        self.unlabelled, self.covered = sample[~novel[sample]], int((~novel).sum())
        self.named, parts = np.arange(0), [(corpus, self.rows)]
        if labels.class_names and settings.hint_cost:
            self.named = labels.class_names.nonempty("words")
            parts.append((labels.class_names, self.named))
        damping = tuned.MULTI_LABEL_SCALE if self.label_sets else 1
        scales = {source: tuned.FEATURE_SCALES[source] * damping for source in dense}
        if "encoder" in scales:
            scales["encoder"] = encoder_scale(corpus, labels, folds, sparse, scales, settings.label_cost, seed)
        self.design = DesignMatrix(parts, sparse, scales, tuned.BIAS_SCALE)

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([self.labels.known, self.unlabelled])

    @property
    def notes(self) -> list[str]:
        scale = self.design.scales.get("encoder")
        return [f"The encoder's vectors weigh {scale:.2g} beside the words' 1."] if scale else []

    def fit(self, state: FoldState, last: bool) -> LinearScores:
        """From the labels alone. Term variances from so few rows would mislead any self-training that follows."""
        samples = Samples.joined([self._labelled(state, balance=1), self._class_names(state)])
        return self._fit(samples, linear.passes(len(samples.rows)), weigh_terms=last)

    def refit(self, state: FoldState, class_prior: np.ndarray) -> LinearScores:
        """From the labels and the fold's pseudo-labels."""
        rows = np.setdiff1d(np.arange(len(self.rows)), state.fold.train)
        labelled = self._labelled(state, tuned.SELF_TRAINING_BALANCE)
        targets, weights = self._pseudo_labels(state, self.rows[rows], class_prior)
        pseudo = Samples(rows, targets, self.settings.guess_cost * weights, hinge=False)
        samples = Samples.joined([labelled, self._class_names(state), pseudo])
        return self._fit(samples, tuned.SELF_TRAINING_PASSES, weigh_terms=True)

    def corpus_samples(self, state: FoldState, class_prior: np.ndarray | None) -> Samples:
        """A fold's labels and pseudo-labels by corpus row, for other learners. Its held-out rows are left out."""
        known = self.labels.known[state.fold.train]
        parts = [
            Samples(known, self.labels.targets[known], tuned.LABEL_WEIGHT * self.labels.weights_of(known), hinge=False)
        ]
        rows = np.setdiff1d(self.unlabelled, state.fold.held_out)
        if class_prior is not None and self.settings.rounds and len(rows):
            parts.append(Samples(rows, *self._pseudo_labels(state, rows, class_prior), hinge=False))
        return Samples.joined(parts)

    def _pseudo_labels(self, state: FoldState, rows: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts = self.labels.targets[self.labels.known[state.fold.train]].sum(0)
        return pseudo_labels(state.logits[rows] * self.settings.sharpen, prior * self.covered, counts)

    def _fit(self, samples: Samples, passes: int, weigh_terms: bool) -> LinearScores:
        variances_of = label_variances if self.label_sets else shared_variances
        variances = variances_of(self.design.sparse[samples.rows], samples.targets) if weigh_terms else None
        origin = min(1 / samples.targets.shape[1], 0.5)
        return self.design.pruned(self.design.fit(samples, origin, passes, self.seed, variances))

    def _labelled(self, state: FoldState, balance: float) -> Samples:
        """The more of the corpus is unlabelled, the less the labels' counts say, and the more classes weigh alike."""
        targets = self.labels.targets[self.labels.known[state.fold.train]]
        if self.label_sets:
            weights = np.sqrt(linear.rarity(targets))
        else:
            weights = (targets @ targets.sum(0))[:, None] ** -(balance * len(self.unlabelled) / len(self.rows))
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
